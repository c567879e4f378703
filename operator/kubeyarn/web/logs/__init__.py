"""Serves containers' logs to the pages, to `kubeyarn logs` and to `yarn logs`."""
