"""Holds Hadoop's tokens, our own signed links, and the caller that a token identifies."""
