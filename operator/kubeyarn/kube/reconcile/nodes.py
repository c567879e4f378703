"""Ends the containers of nodes that are lost, unhealthy or decommissioned."""

import asyncio
import logging

from kubeyarn.kube.books import Books
from kubeyarn.kube.client import FAILURES
from kubeyarn.kube.intake import Intake

log = logging.getLogger(__name__)

PERIOD_SECONDS = 0.5


async def give_up_on_nodes(books: Books, intake: Intake) -> None:
    """Each node is read first: its watch may not have told us yet that it is back, and an ending cannot be undone."""
    membership = books.cluster.membership
    while True:
        await asyncio.sleep(PERIOD_SECONDS)
        for name, containers in membership.stranded().items():
            try:
                await books.mirrors.nodes.refresh((None, name))
            except FAILURES as error:
                log.warning("Could not read node %s: %r", name, error)
                break
            intake.follow_nodes()
            membership.give_up(name, containers)
