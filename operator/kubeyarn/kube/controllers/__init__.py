"""The controllers. Start at handlers.py, which has kopf's handlers, and at wiring.py, which builds the rest.

Each controller has an event handler, which turns a change into the core's commands and never waits, and a `reconcile`,
which writes the core's state back. Every step of a reconcile can be repeated, or cut short, without harm.
"""
