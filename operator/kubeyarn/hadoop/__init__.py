"""Hadoop's wire and files, for the operator, the agent and the client alike, and the reports that the doors share."""
