"""Implements `kubeyarn doctor`, which checks a cluster before and after the install."""
