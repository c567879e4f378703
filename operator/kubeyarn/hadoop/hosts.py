"""Looks up hosts' addresses. Hadoop's clients name a token's service by its IP address, so a name is not enough."""

import socket


def ips_of(host: str) -> list[str]:
    """Gives the host's IP addresses, or raises OSError. It blocks, so an event loop runs it in a thread."""
    return [str(each[4][0]) for each in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
