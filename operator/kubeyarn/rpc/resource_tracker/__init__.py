"""The port on which agents register and send their heartbeats, as NodeManagers do."""
