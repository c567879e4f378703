"""Fetches and unpacks a container's local resources. It is a process of its own, whose entry point is fetch.py."""
