"""The rows that measure one component, with no cluster."""
