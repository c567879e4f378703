"""Serves the web UI, whose pages are rendered on the server."""
