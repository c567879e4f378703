"""Reads the nodes that the core is about to give up."""

import asyncio
import logging

from kubeyarn.kube.books import Books
from kubeyarn.kube.client import FAILURES

log = logging.getLogger(__name__)

PERIOD_SECONDS = 0.5


async def read_suspects(books: Books) -> None:
    membership = books.cluster.membership
    while True:
        await asyncio.sleep(PERIOD_SECONDS)
        for name, containers in membership.suspects.items():
            try:
                await books.mirrors.nodes.refresh((None, name))
            except FAILURES as error:
                log.warning("Could not read node %s: %r", name, error)
                break
            membership.was_read(name, containers)
