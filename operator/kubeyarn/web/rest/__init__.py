"""The ResourceManager's REST API, in Hadoop 3.5's JSON."""
