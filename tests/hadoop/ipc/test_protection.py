"""Connections whose calls are signed or encrypted. tests/kerberos has them against Hadoop's own clients and servers."""

import asyncio
import contextlib
import functools
import subprocess
import sys

import pytest

from kubeyarn.hadoop import errors
from kubeyarn.hadoop.ipc import digest, frames, peers, protection, protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.ipc.connection import MAX_FRAME, PIECE
from kubeyarn.hadoop.ipc.digest_layers import CIPHERS, Integrity, Privacy
from kubeyarn.hadoop.ipc.login import Login
from kubeyarn.hadoop.ipc.protection import Protection
from kubeyarn.hadoop.ipc.server import Server
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto.rpc_pb2 import MethodHeader, ReplyHeader
from kubeyarn.hadoop.security import tokens

TOKEN = tokens.issue("KIND", b"key", calls.ProfileRequest(profile="caller"))
ECHO = protocols.Method(protocols.CLIENT, "echo", calls.ProfileRequest, calls.ProfileRequest)
METHOD = MethodHeader(method_name="echo", declaring_class_protocol_name=protocols.CLIENT, client_protocol_version=1)
LAYERS = [Integrity, *(functools.partial(Privacy, cipher=each) for each in CIPHERS)]


def call(number, text):
    return frames.frame(frames.call_header(number, bytes(16)), METHOD, calls.ProfileRequest(profile=text))


@contextlib.asynccontextmanager
async def served(*levels, **options):
    async def echo(identifier, request):
        return request

    server = Server(functools.partial(tokens.password, b"key"), protections=lambda: levels, **options)
    server.offer(ECHO, echo)
    async with server.listening("127.0.0.1", 0) as port:
        yield server, ("127.0.0.1", port)


@contextlib.asynccontextmanager
async def logged_in(address):
    """Gives the raw connection, its layer, and a function that reads the next answer's header."""
    reader, writer = await asyncio.open_connection(*address)
    layer = await Login(address, reader, writer, protection.ANY).run(TOKEN, protocols.CLIENT, bytes(16))

    async def contents():
        while True:
            yield protection.unwrapped(layer, await frames.read(reader, 2**20), ReplyHeader)

    async def answer():
        return (await frames.read(stream, 2**20)).read(ReplyHeader)

    stream = protection.Unwrapped(contents())
    with contextlib.closing(writer):
        yield writer, layer, answer


@pytest.mark.parametrize("kind", LAYERS)
def test_a_packet_that_is_changed_repeated_reflected_or_early_is_refused(kind):
    def refuses(*packets, is_client=False):
        receiver = kind(bytes(16), is_client=is_client)
        for each in packets[:-1]:
            receiver.unwrap(each)
        with pytest.raises(errors.SaslFailure):
            receiver.unwrap(packets[-1])

    sender, receiver = (kind(bytes(16), is_client=each) for each in (True, False))
    texts = [b"plain words"[:size] for size in range(11, -1, -1)]
    first, second, *_ = packets = [sender.wrap(each) for each in texts]
    assert [receiver.unwrap(each) for each in packets] == texts
    assert (b"plain" in first) == (kind is Integrity)
    for at in range(len(first)):
        refuses(first[:at] + bytes([first[at] ^ 1]) + first[at + 1 :])
        refuses(first[:at])
    refuses(first, first)
    refuses(second)
    refuses(first, is_client=True)


@pytest.mark.parametrize("level", Protection)
async def test_large_and_small_answers_do_not_mix_and_their_memory_is_given_back(level):
    texts = [letter * size for letter, size in zip("abcde", (MAX_FRAME - 1024, 1, PIECE, 3 * PIECE, 0), strict=True)]
    async with served(level) as (server, address), Channel(address, TOKEN) as channel:
        answers = await asyncio.gather(*(channel.call(ECHO, calls.ProfileRequest(profile=each)) for each in texts))
        assert [each.profile for each in answers] == texts
        await channel.call(ECHO, calls.ProfileRequest())
        assert server._peers.held < peers.LARGE


async def test_a_packet_may_hold_several_calls_or_a_part_of_one():
    async with served(Protection.PRIVACY) as (_, address), logged_in(address) as (writer, layer, answer):
        stream = b"".join(call(number, "text") for number in range(3))
        for part in (stream[:2], b"", stream[2:-5], stream[-5:]):
            writer.write(protection.from_client(layer, part))
        assert [(await answer()).call_id for _ in range(3)] == [0, 1, 2]


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        (lambda layer: call(0, "text"), "came unwrapped"),
        (lambda layer: protection.from_client(layer, call(0, "text")) * 2, "changed or repeated"),
        (lambda layer: protection.from_client(layer, (MAX_FRAME + 1).to_bytes(4)), "past the limit"),
        (lambda layer: (2 * MAX_FRAME).to_bytes(4), "past the limit"),
    ],
)
async def test_what_breaks_the_protection_ends_the_connection_with_a_protected_error(sent, words):
    async with served(Protection.INTEGRITY) as (_, address), logged_in(address) as (writer, layer, answer):
        writer.write(sent(layer))
        while (header := await answer()).status != ReplyHeader.STATUS_FATAL:
            assert header.call_id == 0
        assert words in header.error_msg


async def test_a_port_that_demands_privacy_takes_no_weaker_level_and_no_bare_name():
    async def vouch(address, name):
        return b"anyone"

    async with served(Protection.PRIVACY, vouch=vouch) as (_, address), Channel(address, "gateway") as channel:
        with pytest.raises(errors.AccessDenied, match=r"demands hadoop\.rpc\.protection=privacy"):
            await channel.call(ECHO, calls.ProfileRequest())
    for old, new, words in ((b"auth-conf", b"auth", "takes only privacy"), (b"3des,rc4", b"rc4-40", "must be 3des")):
        challenge = digest.Challenge([Protection.PRIVACY])
        with pytest.raises(errors.SaslFailure, match=words):
            response = digest.respond(challenge.text.replace(old, new), TOKEN.identifier, TOKEN.password)
            challenge.verify(response.text, lambda identifier: TOKEN.password)


def test_an_agent_loads_neither_kerberos_nor_a_cipher_to_start():
    program = "import sys, kubeyarn.agent.__main__, kubeyarn.client; print({'gssapi', 'cryptography'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
