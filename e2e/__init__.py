"""Tests on kind, through helm and kubectl."""
