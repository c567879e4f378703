"""What the RPC services and the web server ask of Kubernetes."""
