"""Runs the operator's process: its settings, leader election, recovery, and the wiring of all its parts."""
