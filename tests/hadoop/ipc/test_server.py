"""One server, a caller who behaves, and others who do not."""

import asyncio
import contextlib
import functools
import random
import time

import pytest

from kubeyarn.hadoop import errors
from kubeyarn.hadoop.ipc import frames, peers, protection, protocols, server
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.ipc.login import Login
from kubeyarn.hadoop.ipc.server import Server
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto.rpc_pb2 import ConnectionContext, MethodHeader, ReplyHeader, Sasl
from kubeyarn.hadoop.security import tokens

KEY = b"key"
TOKEN = tokens.issue("KIND", KEY, calls.ProfileRequest(profile="caller"))
ECHO = protocols.Method(protocols.CLIENT, "echo", calls.ProfileRequest, calls.ProfileRequest)
SASL = frames.preamble(frames.SASL)
NEGOTIATE = frames.frame(frames.call_header(frames.SASL_ID, b""), Sasl(state=Sasl.SASL_NEGOTIATE))
CONTEXT = frames.frame(frames.call_header(frames.CONTEXT_ID, b""), ConnectionContext())
METHOD = MethodHeader(method_name="echo", declaring_class_protocol_name=protocols.CLIENT, client_protocol_version=1)
CALL = frames.frame(frames.call_header(1, bytes(16)), METHOD, calls.ProfileRequest(profile="text"))


async def echo(identifier, request):
    if request.profile == "fault":
        raise KeyError("a secret")
    return request


@contextlib.asynccontextmanager
async def served():
    """Shows afterwards that a caller who was connected all along is still answered."""
    echoing = Server(functools.partial(tokens.password, KEY), "Get a token.")
    echoing.offer(ECHO, echo)
    async with echoing.listening("127.0.0.1", 0) as port, Channel(("127.0.0.1", port), TOKEN) as bystander:
        await bystander.call(ECHO, calls.ProfileRequest())
        connection = bystander._connection
        yield bystander.address
        assert (await bystander.call(ECHO, calls.ProfileRequest(profile="still"))).profile == "still"
        assert bystander._connection is connection


async def last_word(reader):
    header = None
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            header = (await frames.read(reader, 2**20)).read(ReplyHeader)
    return header


def initiate(token, method="TOKEN"):
    message = Sasl(state=Sasl.SASL_INITIATE, token=token, auths=[Sasl.Offer(method=method)])
    return SASL + NEGOTIATE + frames.frame(frames.call_header(frames.SASL_ID, b""), message)


@pytest.mark.parametrize(
    ("data", "error", "words"),
    [
        (b"GET / HTTP/1.1\r\n\r\n", errors.Malformed, "speaks Hadoop RPC"),
        (b"hrpc\x04\0\0", errors.VersionMismatch, "client version 4"),
        (SASL + b"\xff\xff\xff\xff", errors.Malformed, "past the limit"),
        (SASL + (server.MAX_ANONYMOUS_FRAME + 1).to_bytes(4), errors.Malformed, "past the limit"),
        (SASL + bytes(4), errors.Malformed, "ends before"),
        (SASL + b"\0\0\0\3\x7f\1\2", errors.Malformed, "cannot be read"),
        (SASL + b"\0\0\0\x0b" + b"\xff" * 11, errors.Malformed, "cannot be read"),
        (frames.preamble(frames.PLAIN) + CONTEXT, errors.AccessDenied, "Get a token."),
        (SASL + NEGOTIATE + CONTEXT, errors.AccessDenied, "Available:[TOKEN]"),
        (SASL + NEGOTIATE + NEGOTIATE, errors.SaslFailure, "then INITIATE"),
        (initiate(b"", "SIMPLE") + CONTEXT, errors.AccessDenied, "SIMPLE authentication is not enabled"),
        (initiate(b"", "KERBEROS"), errors.AccessDenied, "Available:[TOKEN]"),
        (initiate(b"a=" + b" " * 16_000 + b'"'), errors.SaslFailure, "longer than 4095"),
        (initiate(b"\xff="), errors.SaslFailure, "lacks username"),
        (initiate(b'username="\xe9",cnonce="c",digest-uri="/",response=0'), errors.SaslFailure, "not a token's"),
        (initiate(b'username="YQ==",cnonce="\xe9",digest-uri="/",response=\xe9'), errors.SaslFailure, "is wrong"),
    ],
)
async def test_a_bad_opening_gets_hadoops_error_and_a_closed_connection(data, error, words):
    async with served() as address:
        reader, writer = await asyncio.open_connection(*address)
        writer.write(data)
        header = await last_word(reader)
        writer.close()
    assert (header.status, header.exception_class_name) == (ReplyHeader.STATUS_FATAL, error.java_class)
    assert words in header.error_msg


async def test_a_forged_password_is_refused():
    async with served() as address, Channel(address, tokens.issue("KIND", b"other", calls.Empty())) as channel:
        with pytest.raises(errors.SaslFailure, match="forged"):
            await channel.call(ECHO, calls.ProfileRequest())


@pytest.mark.parametrize(
    ("key", "text"),
    [(KEY, "text"), (KEY, "fault"), (KEY, "x" * 2**20), (b"newer key", "text")],
    ids=["answer", "error", "large answer", "refused token"],
)
async def test_a_server_that_may_not_answer_has_every_caller_try_again(key, text):
    echoing = Server(functools.partial(tokens.password, key))
    echoing.offer(ECHO, echo)
    echoing.may_answer = functools.partial(asyncio.sleep, 0, result=False)
    async with echoing.listening("127.0.0.1", 0) as port, Channel(("127.0.0.1", port), TOKEN) as channel:
        with pytest.raises(errors.Retriable):
            await channel.call(ECHO, calls.ProfileRequest(profile=text))


async def test_a_failed_call_leaves_the_connection_open(caplog):
    not_text = protocols.Method(protocols.CLIENT, "echo", type(TOKEN), calls.Empty)
    async with served() as address, Channel(address, TOKEN) as channel:
        for method, request, error, words in (
            (protocols.METRICS, calls.Empty(), errors.NoSuchMethod, "does not support the method getClusterMetrics"),
            (protocols.ALLOCATE, calls.AllocateRequest(), errors.NoSuchProtocol, "ApplicationMasterProtocolPB"),
            (not_text, type(TOKEN)(identifier=b"\xff"), errors.Malformed, "cannot be read"),
            (ECHO, calls.ProfileRequest(profile="fault"), errors.ServerFault, "^kubeyarn failed to answer; its log"),
        ):
            with pytest.raises(error, match=words):
                await channel.call(method, request)
        assert not channel._connection.writer.is_closing()
    assert "a secret" in caplog.text


async def test_a_large_call_is_answered_and_an_oversized_one_is_refused():
    async with served() as address, Channel(address, TOKEN) as channel:
        large = calls.ProfileRequest(profile="x" * (server.MAX_FRAME - 1024))
        assert await channel.call(ECHO, large) == large
        with pytest.raises(errors.Malformed, match="past the limit"):
            await channel.call(ECHO, calls.ProfileRequest(profile="x" * server.MAX_FRAME))


async def test_many_calls_at_once_each_get_their_own_answer():
    async with served() as address, Channel(address, TOKEN) as channel:
        requests = [calls.ProfileRequest(profile=str(number)) for number in range(5 * server.MAX_CALLS_IN_FLIGHT)]
        assert await asyncio.gather(*(channel.call(ECHO, each) for each in requests)) == requests


async def test_damaged_calls_never_fault_the_server(caplog):
    chance = random.Random(9)
    async with served() as address:
        for _ in range(200):
            async with Channel(address, TOKEN) as channel:
                await channel.call(ECHO, calls.ProfileRequest())
                at = chance.randrange(len(CALL))
                channel._connection.writer.write(CALL[:at] + chance.randbytes(2) + CALL[at + chance.randrange(3) :])
                await asyncio.sleep(0.001)
    assert [each for each in caplog.messages if not each.startswith("Refused ")] == []


async def test_a_flood_of_costly_calls_does_not_go_before_another_peers_one():
    """Each call takes more than a peer's slice, so the order of the answers does not depend on the machine's speed."""
    order, flooding = [], asyncio.Event()

    async def costly(identifier, request):
        order.append(request.profile)
        flooding.set()
        time.sleep(peers.SLICE_SECONDS * 1.1)  # noqa: ASYNC251 (it stands for work)
        return request

    serving = Server(functools.partial(tokens.password, KEY))
    serving.offer(ECHO, costly)
    async with serving.listening("127.0.0.1", 0) as port, contextlib.AsyncExitStack() as stack:
        bystander = await stack.enter_async_context(Channel(("127.0.0.1", port), TOKEN))
        await bystander._connect(protocols.CLIENT)
        writers = []
        for _ in range(20):
            reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=("127.0.0.2", 0))
            stack.callback(writer.transport.abort)
            await Login(bystander.address, reader, writer, protection.ANY).run(TOKEN, protocols.CLIENT, bytes(16))
            writers.append(writer)
        for writer in writers:
            writer.write(CALL * server.MAX_CALLS_IN_FLIGHT)
        await flooding.wait()
        await bystander.call(ECHO, calls.ProfileRequest(profile="bystander"))
    assert order.index("bystander") < 20  # Of 320.


async def test_answers_that_are_never_fetched_are_kept_only_up_to_the_limit():
    calls_taken = asyncio.Queue()

    async def large(identifier, request):
        calls_taken.put_nowait(request)
        return calls.ProfileRequest(profile="x" * 2**23)

    serving = Server(functools.partial(tokens.password, KEY))
    serving.offer(ECHO, large)
    async with serving.listening("127.0.0.1", 0) as port, contextlib.AsyncExitStack() as stack:
        channels = [await stack.enter_async_context(Channel(("127.0.0.1", port), TOKEN)) for _ in range(16)]
        transports = [(await each._connect(protocols.CLIENT)).writer.transport for each in channels]
        for transport in transports:
            transport.pause_reading()
        answers = asyncio.gather(*(each.call(ECHO, ECHO.request()) for each in channels), return_exceptions=True)
        for _ in range(peers.MAX_HELD_MIB // 8):
            await calls_taken.get()
        with pytest.raises(errors.Retriable, match="at most 32 MiB"):
            await (await stack.enter_async_context(Channel(("127.0.0.1", port), TOKEN))).call(ECHO, ECHO.request())
        for transport in transports:
            transport.resume_reading()
        assert any(isinstance(each, errors.Retriable) for each in await answers)
        assert (await channels[0].call(ECHO, ECHO.request())).profile
