"""Ranks applications by what they hold or wait for."""

import heapq
from collections.abc import Callable, Iterable
from typing import NamedTuple

from kubeyarn.core.model.application import Application
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.resources import Resource
from kubeyarn.slices import paced
from kubeyarn.web.authentication import AuthenticatedRequest


class Ranked(NamedTuple):
    """One application, with the amount by which it is ranked."""

    application: Application
    amount: Resource
    is_viewable: bool  # If not, the page shows only that it is there, as the list of applications does.


class Ranking(NamedTuple):
    """The first of some applications, and how many there are in all."""

    first: list[Ranked]
    total: int


def held(application: Application) -> Resource:
    return application.scheduling.used


async def ranking(
    auth: AuthenticatedRequest,
    applications: Iterable[Application],
    amount_of: Callable[[Application], Resource],
    most: int,
) -> Ranking:
    total, own = auth.backend.cluster.scheduler.tracker.total, auth.caller.master_of
    rows = [
        (amount.share_of(total), each, amount)
        async for each in paced(list(applications))
        if own in (None, each) and (amount := amount_of(each))
    ]
    first = heapq.nlargest(most, rows, key=lambda row: row[0])
    return Ranking([Ranked(each, amount, await auth.may(Access.VIEW, each)) for _, each, amount in first], len(rows))
