"""The protobuf messages. `make generate` writes the Python modules from the .proto files."""
