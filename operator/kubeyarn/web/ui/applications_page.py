"""Serves the list of applications: those that have not ended, and then the ended ones with the history's among them."""

import heapq
import math
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Self

from aiohttp import web

from kubeyarn.core.model.application import Application
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.states import FinalStatus
from kubeyarn.hadoop.search import names_of
from kubeyarn.history import terms
from kubeyarn.history.calls import MAX_FOUND, Found, Search
from kubeyarn.logs.archive import Unavailable
from kubeyarn.slices import paced
from kubeyarn.web.authentication import AuthenticatedRequest, authenticate
from kubeyarn.web.backend import WebBackend
from kubeyarn.web.refusal import Refusal
from kubeyarn.web.ui import rendering
from kubeyarn.web.ui.paging import Page, page_number, page_of
from kubeyarn.web.ui.states import ENDED, NOT_ENDED, display_state

routes = web.RouteTableDef()

PAGE_SIZE, MAX_WORDS = 50, 20
DAY = 86400


def _day(request: web.Request, name: str) -> float | None:
    """Reads a day from the query, and gives the time at which it begins in UTC."""
    if not (text := request.query.get(name)):
        return None
    try:
        return datetime.strptime(text, "%Y-%m-%d").replace(tzinfo=UTC).timestamp()
    except ValueError:
        raise Refusal(HTTPStatus.BAD_REQUEST, f"{name} must be a day, such as 2031-05-30") from None


@dataclass(frozen=True)
class _Wanted:
    """What the page's form asks for. The times are those at which an application ended."""

    backend: WebBackend
    words: list[str]
    queue: str
    user: str
    state: str
    since: float | None
    until: float | None

    @classmethod
    def of(cls, request: web.Request, backend: WebBackend) -> Self:
        words, last = request.query.get("q", "").split()[:MAX_WORDS], _day(request, "until")
        queue, user, state = (request.query.get(name, "") for name in ("queue", "user", "state"))
        return cls(backend, words, queue, user, state, _day(request, "since"), None if last is None else last + DAY - 1)

    def takes(self, application: Application) -> bool:
        """Whether one that the operator has in memory matches, in whatever state."""
        profile, ended_at = application.profile, int(application.finished_at) if application.finished_at else math.inf
        queue = self.backend.cluster.tree.get(application.queue)
        queues = [
            application.queue,
            *(name for each in (queue.lineage if queue else ()) for name in (each.name, each.path)),
        ]
        is_in_queue = self.queue in queues or any(
            each.name in queues for each in self.backend.cluster.tree.named(self.queue)
        )
        if (self.queue and not is_in_queue) or (self.user and self.user not in names_of(profile.user)):
            return False
        if ended_at < (self.since or 0) or (self.until is not None and ended_at > self.until):
            return False
        resource = f"{profile.namespace}/{self.backend.kube.name_of(application)}"
        names = str(application.id), profile.name, profile.user, profile.type, resource, *queues, *profile.tags
        haystack = "\n".join(names).casefold() if self.words else ""
        return all(word.casefold() in haystack for word in self.words)

    def search(self, limit: int) -> Search:
        """Gives the same search for the history, which finds whole words only."""
        tree = self.backend.cluster.tree
        conditions = [each for word in self.words for each in terms.typed(word, tree.named(word))]
        conditions += [terms.in_queues([self.queue], tree.named(self.queue))] if self.queue else []
        conditions += [terms.any_of("user", [self.user])] if self.user else []
        statuses = [each for each in FinalStatus if ENDED.get(each, "failed") == self.state]
        conditions += [terms.any_of("final", statuses)] if self.state else []
        return Search(conditions, limit, self.since, self.until)


async def _in_order(present: list[Application], past: list[Found]) -> list[Application | Found]:
    """Puts those that have not ended first, and then the ended ones. Each part begins with its newest."""

    def time_of(each: Application | Found) -> float:
        return int(each.finished_at or 0)

    known = {each.key for each in present}
    live = sorted((each for each in present if not each.end_stored), key=lambda each: each.submitted_at)[::-1]
    ended: list[Application | Found] = [*sorted((each for each in present if each.end_stored), key=time_of)[::-1]]
    merged = heapq.merge(ended, [each for each in past if each.uid not in known], key=time_of, reverse=True)
    return [*live, *[each async for each in paced(merged)]]


async def _read(
    auth: AuthenticatedRequest, page: Page[Application | Found]
) -> tuple[list[Application], set[Application]]:
    """Gives a page's applications, and those of them that the caller may view."""
    found = [each for each in page.items if isinstance(each, Found)]
    past = {each.application.key: each.application async for each in auth.backend.past.read(found)}
    shown = [past.get(each.uid) if isinstance(each, Found) else each for each in page.items]
    present = [each for each in page.items if isinstance(each, Application) and await auth.may(Access.VIEW, each)]
    return [each for each in shown if each], {*present, *past.values()}


@routes.get("/cluster/apps")
async def _applications(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    wanted, present, counts = _Wanted.of(request, auth.backend), [], Counter[str]()
    async for each in paced(auth.applications()):
        if each.in_store.state and not each.removed and wanted.takes(each):
            counts[state := display_state(each)] += 1
            present += [each] if wanted.state in ("", state) else []
    # Asking for one more than the pages so far can show reveals whether there is a next page.
    limit = min(page_number(request) * PAGE_SIZE + 1, MAX_FOUND)
    past, trouble = [], ""
    try:
        past = [] if wanted.state in NOT_ENDED else await auth.backend.past.search(auth.caller, wanted.search(limit))
    except Unavailable as error:
        trouble = str(error)
    page = page_of(request, await _in_order(present, past), PAGE_SIZE, is_whole=len(past) < limit)
    shown, viewable = await _read(auth, page)
    return await rendering.page(
        request,
        "applications.html",
        title="Applications",
        section="apps",
        user=auth.caller.user,
        page=page,
        applications=shown,
        viewable=viewable,
        counts={state: counts[state] for state in NOT_ENDED},
        is_cut=len(past) == MAX_FOUND,
        message=trouble,
    )
