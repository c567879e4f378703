"""Hadoop's wire, as the operator, the agent and the client all speak it."""
