"""Uploads to the log store or to a shuffle server."""

import http.client
import os
import ssl
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress

from kubeyarn import tls
from kubeyarn.core.records.logs import OFFSET
from kubeyarn.hadoop.proto.records_pb2 import NodeId

CHUNK = 2**20


class Refused(Exception):
    """The server answered with an error."""

    def __init__(self, status: int, why: str) -> None:
        super().__init__(why)
        self.status = status


FAILURES = (OSError, http.client.HTTPException, Refused)


def connect(
    host: str, port: int, seconds: float, context: ssl.SSLContext | None
) -> closing[http.client.HTTPConnection]:
    if context:
        return closing(http.client.HTTPSConnection(host, port, timeout=seconds, context=context))
    return closing(http.client.HTTPConnection(host, port, timeout=seconds))


def put(
    server: NodeId,
    upload_token: str,
    path: str,
    body: Iterable[bytes],
    seconds: float,
    length: int,
    offset: int | None = None,
    authority: str = "",
) -> None:
    """Sends a whole body, or with an offset appends it to a log. Raises one of FAILURES unless the server takes it.

    With an `authority`, it uses TLS and trusts those certificates.
    """
    headers = {"Authorization": f"Bearer {upload_token}", "Content-Length": str(length)}
    headers |= {} if offset is None else {OFFSET: str(offset)}
    with connect(server.host, server.port, seconds, tls.trusting(authority) if authority else None) as connection:
        # A server that refuses says so at once, and may not wait for the rest.
        with suppress(BrokenPipeError, ConnectionResetError, ssl.SSLEOFError):
            connection.request("PUT" if offset is None else "PATCH", path, body, headers)
        answer = connection.getresponse()
        if answer.status != http.HTTPStatus.NO_CONTENT:
            raise Refused(answer.status, answer.read(1024).decode(errors="replace"))


def chunks(file: int, start: int, end: int) -> Iterator[bytes]:
    for offset in range(start, end, CHUNK):
        yield os.pread(file, min(CHUNK, end - offset), offset)
