"""Serves the ResourceManager's RPC ports: for clients, for masters, for agents and for stock NodeManagers."""
