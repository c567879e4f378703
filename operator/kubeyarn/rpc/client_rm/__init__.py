"""Serves ApplicationClientProtocol, on port 8032: submissions, reports, kills, queues and nodes."""
