"""The log store's server, and the operator's client of it. It runs apart, so that its faults are its own."""
