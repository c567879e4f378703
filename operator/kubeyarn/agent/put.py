"""Uploads to the log store or to a shuffle server."""

import http.client
import os
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress

from kubeyarn.core.records.logs import OFFSET
from kubeyarn.hadoop.proto.records_pb2 import NodeId

CHUNK = 2**20


class Refused(Exception):
    """The server answered with an error."""

    def __init__(self, status: int, why: str) -> None:
        super().__init__(why)
        self.status = status


FAILURES = (OSError, http.client.HTTPException, Refused)


def put(
    server: NodeId,
    upload_token: str,
    path: str,
    body: Iterable[bytes],
    seconds: float,
    length: int,
    offset: int | None = None,
) -> None:
    """Sends a whole body, or with an offset appends it to a log. Raises one of FAILURES unless the server takes it."""
    headers = {"Authorization": f"Bearer {upload_token}", "Content-Length": str(length)}
    headers |= {} if offset is None else {OFFSET: str(offset)}
    with closing(http.client.HTTPConnection(server.host, server.port, timeout=seconds)) as connection:
        # A server that refuses says so at once, and may not wait for the rest.
        with suppress(BrokenPipeError, ConnectionResetError):
            connection.request("PUT" if offset is None else "PATCH", path, body, headers)
        answer = connection.getresponse()
        if answer.status != http.HTTPStatus.NO_CONTENT:
            raise Refused(answer.status, answer.read(1024).decode(errors="replace"))


def chunks(file: int, start: int, end: int) -> Iterator[bytes]:
    for offset in range(start, end, CHUNK):
        yield os.pread(file, min(CHUNK, end - offset), offset)
