"""The server's end of one connection: who is on it, and how its frames are read and sent within the peer's limits."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import nullcontext, suppress

from kubeyarn.hadoop.ipc import frames, protection
from kubeyarn.hadoop.ipc.frames import Frame, Stream
from kubeyarn.hadoop.ipc.peers import LARGE, Peer
from kubeyarn.hadoop.ipc.protection import Layer
from kubeyarn.hadoop.proto.rpc_pb2 import CallHeader
from kubeyarn.refusal_log import MAX_NAME

# An allocate with a row for each of 10,000 hosts is about 1 MiB.
MAX_FRAME = 4 * 2**20
# A large call has this long to arrive, and a large answer to be fetched.
TRANSFER_SECONDS = 60
# An answer is wrapped in pieces of this size, each of which takes about 3 ms to encrypt.
PIECE = LARGE - protection.OVERHEAD


class Connection:
    """Reads and sends frames, which are wrapped from the moment that `protect` is called."""

    def __init__(self, peer: Peer, port: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.peer, self.reader, self.writer = peer, reader, writer
        self.identifier = b""
        self.name = ""
        self.layer: Layer | None = None
        self._port = port
        self._stream: Stream = reader
        self._packets: AsyncGenerator[bytes, None] | None = None
        self._sending = asyncio.Lock()

    def __str__(self) -> str:
        return f"{self.peer.address}:{self._port}" + (f" ({self.name[:MAX_NAME]!r})" if self.name else "")

    def protect(self, layer: Layer) -> None:
        self.layer, self._packets = layer, self._unwrap(layer)
        self._stream = protection.Unwrapped(self._packets)

    async def close(self) -> None:
        self.writer.transport.abort()
        if self._packets:
            await self._packets.aclose()

    async def read(self, most: int) -> tuple[Frame, int]:
        """Gives the next frame and its size."""
        return await self._read(self._stream, most)

    async def _read(self, stream: Stream, most: int) -> tuple[Frame, int]:
        """A large frame counts against the peer's memory while it arrives, and has a deadline."""
        if (size := await frames.read_length(stream, most)) <= LARGE:
            return Frame(await stream.readexactly(size)), size
        with self.peer.holding(size):
            async with asyncio.timeout(TRANSFER_SECONDS):
                return Frame(await stream.readexactly(size)), size

    async def _unwrap(self, layer: Layer) -> AsyncGenerator[bytes, None]:
        """Yields the contents of each packet. A large one counts against the peer's memory until it is used up."""
        while True:
            packet, size = await self._read(self.reader, MAX_FRAME + protection.OVERHEAD)
            with self.peer.holding(size) if size > LARGE else nullcontext():
                await self.peer.turn()
                yield await self._contents(layer, packet, size)
            del packet  # The next may be long in coming.

    async def _contents(self, layer: Layer, packet: Frame, size: int) -> bytes:
        if size <= LARGE:
            return protection.unwrapped(layer, packet, CallHeader)
        async with self._sending:  # 3DES takes 50 ms for each MiB, and a layer is not for two threads at once.
            return await asyncio.to_thread(protection.unwrapped, layer, packet, CallHeader)

    async def send(self, reply: bytes) -> None:
        if self.layer is None:
            return self._write(reply)
        async with self._sending:  # No other answer may come between the pieces.
            for start in range(0, len(reply), PIECE):
                if start:
                    await asyncio.sleep(0)
                self._write(protection.from_server(self.layer, reply[start : start + PIECE]))
        return None

    async def send_large(self, reply: bytes) -> None:
        """Sends an answer that counts against the peer's memory until it is fetched, and has a deadline."""
        with self.peer.holding(len(reply)):
            try:
                async with asyncio.timeout(TRANSFER_SECONDS):
                    await self.send(reply)
                    await self.writer.drain()
            except OSError:
                self.writer.transport.abort()

    def _write(self, data: bytes) -> None:
        if not self.writer.is_closing():
            with suppress(RuntimeError):  # A fatal error has ended the stream meanwhile.
                self.writer.write(data)
