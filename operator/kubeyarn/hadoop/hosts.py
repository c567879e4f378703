"""Looks up hosts' addresses. Hadoop's clients name a token's service by its IP address, so a name is not enough."""

import asyncio
import socket


async def ips_of(host: str) -> list[str]:
    """Gives the host's IP addresses. Raises OSError if it cannot be looked up."""
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(each[4][0]) for each in found]
