"""Settings, leadership, recovery and the loop that ties the parts together."""
