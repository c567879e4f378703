"""Serves port 8031, on which agents register and send their heartbeats, as NodeManagers do."""
