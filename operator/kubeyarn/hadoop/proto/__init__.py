"""The messages. `make generate` writes the Python from the .proto files."""
