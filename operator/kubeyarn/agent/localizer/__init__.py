"""Fetches and unpacks a container's local resources. It runs as a process of its own, which fetch.py starts in."""
