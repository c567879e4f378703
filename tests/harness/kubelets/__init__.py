"""What stands in for nodes where there is only an API server."""
