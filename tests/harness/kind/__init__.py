"""The kind cluster, for the end-to-end tests, conformance, the soak and the benchmarks."""
