"""Rewrites the links that masters' pages have to their containers' logs.

A master links to the web page of a container's NodeManager, at http://HOST:PORT/node/containerlogs/. No browser could
reach a pod at that address, so the proxy points these links to itself.
"""

import re
from collections.abc import AsyncIterator

PATH = "/node/containerlogs/"
# These kinds of content can have such links. Spark's pages get theirs as JSON.
CONTENT_TYPES = "text/html", "application/json"
_LINK = re.compile(rb"https?://[\w.:\[\]-]{1,300}" + PATH.encode())
_LONGEST_LINK = len("https://") + 300 + len(PATH)


async def rewritten(chunks: AsyncIterator[bytes], prefix: str) -> AsyncIterator[bytes]:
    """Passes a page on, with `prefix` in place of the scheme and the host of each link to logs."""
    held = b""
    async for chunk in chunks:
        text = _LINK.sub((prefix + PATH).encode(), held + chunk)
        # The next chunk may complete a link that begins in this one.
        held = text[-_LONGEST_LINK:]
        yield text[: len(text) - len(held)]
    yield held
