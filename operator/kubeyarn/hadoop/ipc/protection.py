"""The levels of `hadoop.rpc.protection`, and the packets in which a protected connection carries its frames.

After the login, each side wraps its bytes in SASL packets. A packet may hold several frames, or a part of one.
"""

from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from enum import StrEnum
from typing import Protocol

from kubeyarn.hadoop.errors import Misconfigured, SaslFailure
from kubeyarn.hadoop.ipc import frames
from kubeyarn.hadoop.ipc.frames import Frame
from kubeyarn.hadoop.proto.rpc_pb2 import CallHeader, ReplyHeader, Sasl

PROPERTY = "hadoop.rpc.protection"
# A packet is at most this much longer than the bytes that it wraps.
OVERHEAD = 1024
_HEADER = frames.call_header(frames.SASL_ID, b"")


class Protection(StrEnum):
    """What follows a login: nothing, a signature on each packet, or encryption too."""

    AUTHENTICATION = "authentication"
    INTEGRITY = "integrity"
    PRIVACY = "privacy"


ANY = tuple(Protection)


class Layer(Protocol):
    """SASL's security layer. Each side must unwrap packets in the order in which the other wrapped them."""

    def wrap(self, data: bytes) -> bytes: ...

    def unwrap(self, token: bytes) -> bytes:
        """Raises SaslFailure for a packet that was changed, repeated or not made by the peer."""


def listed(text: str) -> tuple[Protection, ...]:
    """Reads the value of `hadoop.rpc.protection`, which lists the preferred level first."""
    try:
        return tuple(Protection(each.strip().lower()) for each in text.split(",") if each.strip()) or ANY
    except ValueError as error:
        raise Misconfigured(f"{PROPERTY} is {text[:200]!r}, and may list only {', '.join(ANY)}") from error


def agreed(wanted: Sequence[Protection], offered: Collection[Protection]) -> Protection:
    """Gives the first level that the client wants and the server offers."""
    for protection in wanted:
        if protection in offered:
            return protection
    raise mismatch(wanted, offered)


def mismatch(wanted: Iterable[Protection], offered: Iterable[Protection]) -> SaslFailure:
    return SaslFailure(
        f"the client has {PROPERTY}={','.join(wanted)}, and the server takes only {','.join(offered) or 'others'}"
    )


def from_client(layer: Layer, data: bytes) -> bytes:
    """Gives the packet that carries these bytes to a server."""
    return frames.frame(_HEADER, Sasl(state=Sasl.SASL_WRAP, token=layer.wrap(data)))


def from_server(layer: Layer, data: bytes) -> bytes:
    """Gives the packet that carries these bytes to a client."""
    return frames.answer(_HEADER, Sasl(state=Sasl.SASL_WRAP, token=layer.wrap(data)))


def unwrapped(layer: Layer, packet: Frame, header: type[CallHeader | ReplyHeader]) -> bytes:
    """Gives the bytes in a packet. `header` is the kind of header that the peer sends."""
    is_sasl = frames.is_sasl(packet.read(header))
    if not is_sasl or (message := packet.read(Sasl)).state != Sasl.SASL_WRAP:
        raise SaslFailure("a frame came unwrapped on a protected connection")
    return layer.unwrap(message.token)


class Unwrapped:
    """Reads the contents of a connection's packets as one stream."""

    def __init__(self, contents: AsyncIterator[bytes]) -> None:
        self._contents = contents
        self._left = memoryview(b"")

    async def readexactly(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            left, wanted = self._left or memoryview(await anext(self._contents)), size - len(data)
            data += left[:wanted]
            # Even an empty view would keep its packet in memory.
            self._left = left[wanted:] or memoryview(b"")
        return bytes(data)


def strongest_first(levels: Iterable[Protection]) -> list[Protection]:
    """Orders levels for a call that carries secrets."""
    return sorted(levels, key=list(Protection).index, reverse=True)
