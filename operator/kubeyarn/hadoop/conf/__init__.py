"""Hadoop's configuration files, and the settings with which stock clients find kubeyarn."""
