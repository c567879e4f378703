"""Hadoop's own NodeManagers, which run containers without pods."""
