"""Authenticates and authorises callers, and derives the keys from which all tokens are made."""
