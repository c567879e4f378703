"""Renews the delegation tokens of running applications, and cancels them at the end, as YARN does."""
