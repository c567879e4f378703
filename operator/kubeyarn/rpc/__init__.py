"""The ResourceManager's services, and its end of the agents' channel."""
