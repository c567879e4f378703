"""The benchmarks. __main__.py lists every row with its target, and docs/performance.md explains each."""
