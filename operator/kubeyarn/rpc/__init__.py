"""Serves the ResourceManager's three RPC ports: for clients, for masters and for agents."""
