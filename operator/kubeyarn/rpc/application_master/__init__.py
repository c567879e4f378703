"""Serves ApplicationMasterProtocol, on port 8030: register, allocate and finish."""
