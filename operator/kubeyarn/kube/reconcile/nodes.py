"""Reads the nodes that the core is about to give up."""

import asyncio
import logging
from collections.abc import Iterator

from kubeyarn.core.container import Container
from kubeyarn.kube.books import Books
from kubeyarn.kube.client import FAILURES

log = logging.getLogger(__name__)

PERIOD_SECONDS = 0.5
READERS = 8


async def read_suspects(books: Books) -> None:
    while True:
        await asyncio.sleep(PERIOD_SECONDS)
        busy_first = iter(sorted(books.cluster.membership.suspects.items(), key=lambda each: not each[1]))
        await asyncio.gather(*(_read(books, busy_first) for _ in range(READERS)))


async def _read(books: Books, suspects: Iterator[tuple[str, list[Container]]]) -> None:
    for name, containers in suspects:
        try:
            await books.mirrors.nodes.refresh((None, name))
        except FAILURES as error:
            log.warning("Could not read node %s: %r", name, error)
            return
        books.cluster.membership.was_read(name, containers)
