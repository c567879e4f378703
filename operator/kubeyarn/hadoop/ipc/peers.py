"""Limits what each calling address takes of a server, so that one that floods or stalls costs the others little."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from kubeyarn.hadoop.errors import Retriable

MAX_CONNECTIONS = 512
# These limit the memory of calls that are not answered yet, and of answers that are not fetched yet.
MAX_HELD_MIB, MAX_HELD_BY_ALL_MIB = 32, 128
# The shared limit applies only above this size. No heartbeat is this large, so other peers cannot keep one out.
LARGE = 64 * 2**10
# Once a peer's calls have had this much of one turn of the loop, the rest of them go one to a turn.
SLICE_SECONDS = 0.01


class Peer:
    """The connections, memory and time on the event loop that one address uses."""

    def __init__(self, address: str, peers: "Peers") -> None:
        self.address = address
        self.connections = 0
        self._held = 0
        self._peers = peers
        self._began: float | None = None
        self._turns = asyncio.Lock()

    def check_connections(self) -> None:
        if self.connections > MAX_CONNECTIONS:
            raise Retriable(f"{self.address} may have at most {MAX_CONNECTIONS} connections to this port; close some")

    def acquire(self, size: int) -> None:
        """Counts the memory of a call or an answer until `release`. Raises Retriable if a limit is reached."""
        if self._held >= MAX_HELD_MIB * 2**20:
            raise Retriable(f"{self.address} may have at most {MAX_HELD_MIB} MiB of calls and answers on their way")
        if size > LARGE and self._peers.held >= MAX_HELD_BY_ALL_MIB * 2**20:
            raise Retriable(f"this port has its limit of {MAX_HELD_BY_ALL_MIB} MiB of calls and answers on their way")
        self._held += size
        self._peers.held += size

    def release(self, size: int) -> None:
        self._held -= size
        self._peers.held -= size

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        self.acquire(size)
        try:
            yield
        finally:
            self.release(size)

    async def turn(self) -> None:
        """Lets other peers go first, if this one has used up its slice of the event loop's current turn."""
        if self._began is None:
            self._began = time.perf_counter()
            asyncio.get_running_loop().call_soon(self._end_slice)
        elif time.perf_counter() - self._began > SLICE_SECONDS:
            async with self._turns:
                await asyncio.sleep(0)

    def _end_slice(self) -> None:
        self._began = None


class Peers:
    """The addresses that are connected to one server, and the memory that they use together."""

    def __init__(self) -> None:
        self.held = 0
        self._by_address: dict[str, Peer] = {}

    @contextmanager
    def connected(self, address: str) -> Iterator[Peer]:
        peer = self._by_address.setdefault(address, Peer(address, self))
        peer.connections += 1
        try:
            yield peer
        finally:
            peer.connections -= 1
            if not peer.connections:
                del self._by_address[address]
