"""Benchmarks on kind. Each row measures kubeyarn and a baseline in the same run."""
