"""Benchmarks. docs/performance.md explains each row."""
