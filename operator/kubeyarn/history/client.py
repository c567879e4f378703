"""Calls the history store."""

import asyncio
from collections.abc import Awaitable, Callable

import msgspec

from kubeyarn.history import calls
from kubeyarn.history.calls import Answer, Call, Request

# This sends a body to a path of the log server, and gives the answer's body.
Post = Callable[[str, bytes], Awaitable[bytes]]
READS_AT_ONCE = 8


class History:
    """Makes the calls of calls.py. Each raises what `post` raises if the store cannot serve it."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self._reading = asyncio.Semaphore(READS_AT_ONCE)

    async def read(self, call: Call[Request, Answer], request: Request) -> Answer:
        async with self._reading:
            answer = await self._post(calls.PATH + call.name, msgspec.json.encode(request))
        return msgspec.json.decode(answer, type=call.answer)

    async def write(self, records: list[bytes]) -> None:
        """Stores encoded records, all or none."""
        await self._post(calls.PATH + calls.WRITE.name, b"[%b]" % b",".join(records))
