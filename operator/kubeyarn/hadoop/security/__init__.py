"""Tokens and signed links, and whom they stand for."""
