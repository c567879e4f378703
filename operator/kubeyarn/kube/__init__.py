"""The Kubernetes interface. It turns changed resources into the core's commands, and the core's state into writes."""
