"""Scripts for working on kubeyarn."""
