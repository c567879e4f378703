"""Serves the ResourceManager's REST API, with the same JSON as Hadoop 3.5."""
