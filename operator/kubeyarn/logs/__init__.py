"""The log store's server, and the operator's client of it.

The server is a separate process, so that a slow or failing store does not affect the operator.
"""
