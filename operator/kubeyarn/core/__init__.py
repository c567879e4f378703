"""YARN's rules, with no I/O and no clock of their own. Start at cluster.py, which has the commands."""
