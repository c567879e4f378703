"""The kubeyarn command."""
