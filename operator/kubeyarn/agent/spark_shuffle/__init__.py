"""Spark's external shuffle service. Spark looks for it at each executor's host, which here is the executor's pod."""
