"""Values that nothing owns: ids, amounts of resources, exit statuses, states and settings."""
