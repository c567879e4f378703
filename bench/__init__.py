"""The benchmarks. __main__.py lists every row with its target, and docs/design/performance.md explains each."""
