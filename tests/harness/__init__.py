"""The one way to start etcd, an API server, nodes and an operator, or to reach the kind cluster.

The tests, conformance, the soak and the benchmarks all use it.
"""
