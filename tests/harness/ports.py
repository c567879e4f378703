"""Picks the loopback ports of the servers that tests start."""

import contextlib
import functools
import itertools
import socket
from collections.abc import Iterator


@functools.cache
def _own_ports() -> Iterator[int]:
    """A thousand ports that no other test process picks from, because this one keeps listening on the first.

    They are below those that the system gives to clients, which could take one before its server starts.
    """
    for first in range(31_000, 11_000, -1000):
        with contextlib.suppress(OSError):
            socket.create_server(("127.0.0.1", first)).detach()
            return itertools.cycle(range(first + 1, first + 1000))
    raise RuntimeError("twenty other test processes hold all the ports")


def free_port() -> int:
    ports = _own_ports()
    while True:
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", next(ports))) as server:
            return int(server.getsockname()[1])
