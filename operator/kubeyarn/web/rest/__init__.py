"""Serves the ResourceManager's REST API, with the same answers as Hadoop 3.5."""

BASE = "/ws/v1/cluster"
