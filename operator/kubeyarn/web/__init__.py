"""Serves HTTP: the probes, the metrics, the REST API, logs, the proxy to masters and the web UI."""
