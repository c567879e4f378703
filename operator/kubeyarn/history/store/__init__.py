"""Keeps the history in SQLite or PostgreSQL. Only the log server imports this."""
