"""Hadoop RPC itself: framing, the handshake, a server, a client channel, and the methods that they carry."""
