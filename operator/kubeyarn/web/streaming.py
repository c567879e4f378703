"""Sends a response piece by piece, so that a large one is never held in memory."""

from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing

from aiohttp import web


async def stream(
    request: web.Request,
    chunks: AsyncIterator[bytes],
    kind: str = "text/plain; charset=utf-8",
    length: int | None = None,
    headers: Mapping[str, str] | None = None,
) -> web.StreamResponse:
    """Sends the chunks. The headers wait for the first one, so that an early failure still gets its own status."""
    response = web.StreamResponse(headers={"Content-Type": kind, **(headers or {})})
    response.content_length = length
    async with aclosing(chunks):  # type: ignore[type-var]
        async for chunk in chunks:
            await response.prepare(request)
            await response.write(chunk)
    return response
