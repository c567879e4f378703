"""Converts resources to the core's objects and back, and finds the Events that a change of status calls for."""
