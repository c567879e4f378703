"""Serves stock NodeManagers on a port of their own, launches masters on them, and copies their containers' logs."""
