"""Connections in memory, and a login that is the same each time, so that a recorded one can be played again."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from random import Random

from kubeyarn.hadoop.ipc import digest, frames
from kubeyarn.hadoop.ipc.handshake import BY_TOKEN
from kubeyarn.hadoop.proto.calls_pb2 import ProfileRequest
from kubeyarn.hadoop.proto.rpc_pb2 import ConnectionContext, Sasl
from kubeyarn.hadoop.security import tokens
from tests.fuzz import Damage

TOKEN = tokens.issue(tokens.CLIENT_KIND, b"key", ProfileRequest(profile="caller"))
password_of = partial(tokens.password, b"key")
SASL_HEADER = frames.call_header(frames.SASL_ID, b"")
NEGOTIATE = frames.frame(SASL_HEADER, Sasl(state=Sasl.SASL_NEGOTIATE))


@contextmanager
def fixed_nonces() -> Iterator[None]:
    real = secrets.token_urlsafe
    secrets.token_urlsafe = lambda nbytes=None: "nonce"
    try:
        yield
    finally:
        secrets.token_urlsafe = real


def login() -> tuple[bytes, bytes, bytes]:
    """The challenge, the response and the server's proof."""
    with fixed_nonces():
        challenge = digest.Challenge().text
        return challenge, *digest.respond(challenge, TOKEN.identifier, TOKEN.password)[:2]


def initiate(response: bytes, method: str = BY_TOKEN[0]) -> bytes:
    offer = Sasl.Offer(method=method, mechanism=BY_TOKEN[1])
    return frames.frame(SASL_HEADER, Sasl(state=Sasl.SASL_INITIATE, token=response, auths=[offer]))


def context(real_user: str = "") -> bytes:
    user = ConnectionContext.User(effective_user="alice", real_user=real_user)
    return frames.frame(frames.call_header(frames.CONTEXT_ID, bytes(16)), ConnectionContext(user_info=user))


def split(stream: bytes) -> list[bytes]:
    """The bodies of its frames. The last may be cut short."""
    found, at = [], 0
    while (start := at + frames.LENGTH_BYTES) <= len(stream):
        at = start + int.from_bytes(stream[at:start])
        found.append(stream[start:at])
    return found


def joined(bodies: list[bytes]) -> bytes:
    return b"".join(len(body).to_bytes(frames.LENGTH_BYTES) + body for body in bodies)


def reframed(stream: bytes, chance: Random, damage: Damage) -> bytes:
    """Gives the stream with one frame changed, dropped or repeated, and every length right."""
    bodies = split(stream) or [b""]
    at = chance.randrange(len(bodies))
    match chance.randrange(8):
        case 0:
            del bodies[at]
        case 1:
            bodies[at:at] = [chance.choice(bodies)] * chance.choice((1, 1, 20))
        case _:
            bodies[at] = damage(bodies[at])
    return joined(bodies)


class _Reader(asyncio.StreamReader):
    """It lets the calls that have been read finish before it reports the end of the stream."""

    async def readexactly(self, n: int) -> bytes:
        try:
            return await super().readexactly(n)
        except EOFError:
            # The end cancels calls that have not had their turn, and after a stall each takes two rounds of the loop.
            for _ in range(2 * len(asyncio.all_tasks())):
                await asyncio.sleep(0)
            raise


class Peer(asyncio.Transport):
    """The far end of a connection, which sends its bytes and hangs up. `received` is what was written to it."""

    def __init__(self, says: bytes) -> None:
        super().__init__()
        self.received = b""
        self._is_closing = False
        self.reader = _Reader()
        self.reader.feed_data(says)
        self.reader.feed_eof()
        protocol = asyncio.StreamReaderProtocol(self.reader)
        self.writer = asyncio.StreamWriter(self, protocol, self.reader, asyncio.get_running_loop())

    def write(self, data: bytes | bytearray | memoryview) -> None:
        self.received += data

    def can_write_eof(self) -> bool:
        return True

    def is_closing(self) -> bool:
        return self._is_closing

    def close(self) -> None:
        self._is_closing = True

    abort = write_eof = close
