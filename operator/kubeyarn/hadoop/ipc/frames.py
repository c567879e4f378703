"""Hadoop RPC's framing. A frame is a 4-byte length, then messages that each begin with their length."""

import io
from typing import Protocol, TypeVar

from google.protobuf import proto
from google.protobuf.message import DecodeError, Message

from kubeyarn.hadoop.errors import Malformed, YarnError
from kubeyarn.hadoop.proto.rpc_pb2 import CallHeader, ReplyHeader

MAGIC, VERSION = b"hrpc", 9
PLAIN, SASL = 0, 0xDF
PREAMBLE_BYTES, LENGTH_BYTES = 7, 4
# Call ids below zero are not calls.
REFUSAL_ID, CONTEXT_ID, PING_ID, SASL_ID = -1, -3, -4, -33
_UINT32 = 0xFFFFFFFF

M = TypeVar("M", bound=Message)


def preamble(authentication: int) -> bytes:
    """Gives the bytes with which a client opens a connection. `authentication` is PLAIN or SASL."""
    return MAGIC + bytes([VERSION, 0, authentication])


def frame(*messages: Message) -> bytes:
    body = io.BytesIO()
    for message in messages:
        proto.serialize_length_prefixed(message, body)
    return body.tell().to_bytes(LENGTH_BYTES) + body.getvalue()


def length(prefix: bytes, most: int) -> int:
    """Reads a frame's length from its prefix, and refuses one that is over `most`."""
    if (size := int.from_bytes(prefix)) > most:
        raise Malformed(f"a frame of {size} bytes is past the limit of {most}")
    return size


def parse(kind: type[M], data: bytes) -> M:
    try:
        return kind.FromString(data)
    except DecodeError as error:
        raise Malformed(f"a {kind.__name__} cannot be read: {error}") from error


class Frame:
    """The messages of one frame, to be read in turn."""

    def __init__(self, body: bytes) -> None:
        self._body = io.BytesIO(body)

    def read(self, kind: type[M]) -> M:
        try:
            message = proto.parse_length_prefixed(kind, self._body)
        except (DecodeError, ValueError, OverflowError) as error:
            raise Malformed(f"a {kind.__name__} cannot be read: {error}") from error
        if message is None:
            raise Malformed(f"a frame ends before its {kind.__name__}")
        return message


class Stream(Protocol):
    """The bytes that come over a connection, as they are or unwrapped."""

    async def readexactly(self, size: int, /) -> bytes: ...


async def read_length(stream: Stream, most: int) -> int:
    return length(await stream.readexactly(LENGTH_BYTES), most)


async def read(stream: Stream, most: int) -> Frame:
    return Frame(await stream.readexactly(await read_length(stream, most)))


def call_header(call_id: int, client_id: bytes) -> CallHeader:
    return CallHeader(
        rpc_kind=CallHeader.KIND_PROTOCOL_BUFFER,
        rpc_op=CallHeader.OP_FINAL_PACKET,
        call_id=call_id,
        client_id=client_id,
        retry_count=0 if call_id >= 0 else -1,
    )


def is_sasl(header: CallHeader | ReplyHeader) -> bool:
    return header.call_id & _UINT32 == SASL_ID & _UINT32


def _reply_header(call: CallHeader, status: ReplyHeader.Status) -> ReplyHeader:
    return ReplyHeader(
        call_id=call.call_id & _UINT32,
        status=status,
        server_ipc_version_num=VERSION,
        client_id=call.client_id,
        retry_count=call.retry_count,
    )


def answer(call: CallHeader, message: Message) -> bytes:
    """Gives the frame that answers a call."""
    return frame(_reply_header(call, ReplyHeader.STATUS_SUCCESS), message)


def failure(call: CallHeader, error: YarnError, *, fatal: bool = False) -> bytes:
    """Gives the frame that fails a call. A fatal failure also tells the client that the connection ends."""
    header = _reply_header(call, ReplyHeader.STATUS_FATAL if fatal else ReplyHeader.STATUS_ERROR)
    header.exception_class_name, header.error_msg = error.java_class, str(error)
    unauthorized = fatal and error.detail == ReplyHeader.DETAIL_APPLICATION
    header.error_detail = ReplyHeader.DETAIL_UNAUTHORIZED if unauthorized else error.detail
    return frame(header)


def error_in(header: ReplyHeader) -> YarnError | None:
    if header.status == ReplyHeader.STATUS_SUCCESS:
        return None
    return YarnError.named(header.exception_class_name, header.error_msg)
