"""The rows that run real pods on the kind cluster."""
