"""The rows that load the operator through a real etcd and API server. Nodes, if there are any, are simulated."""
