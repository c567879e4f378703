"""Finds past applications in the history. A caller finds only those that they may view."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Sequence
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.core.records.states import FINAL_STATES
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import ApplicationNotFound
from kubeyarn.hadoop.proto.calls_pb2 import ApplicationsRequest
from kubeyarn.hadoop.security.caller import Caller
from kubeyarn.history import calls, terms
from kubeyarn.history.calls import Answer, Call, Found, Request, Search
from kubeyarn.history.client import History
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.logs.archive import Unavailable
from kubeyarn.rpc.security.callers import Callers
from kubeyarn.slices import paced

# An answer over RPC lists at most this many past applications or containers.
MAX_LISTED = 1000
READ_AT_ONCE = 25
# Jobs' own clients look up ids and list applications, and they wait only this long for the history.
PROMPT_SECONDS = 3

T = TypeVar("T")


class Past(NamedTuple):
    """A past application, and the YarnApplication that the history has of it."""

    application: Application
    resource: Json


def search_for(request: ApplicationsRequest, cluster: Cluster, caller: Caller) -> Search | None:
    """Gives the search that matches as hadoop/search.py does, or None if the request is for no ended state."""
    asked = request.application_states
    states = [each for each in FINAL_STATES if convert.APPLICATION_STATES[each] in asked]
    if asked and not states:
        return None
    queues = [name.strip() for name in request.queues]
    conditions = [
        terms.any_of("name", [request.name] if request.HasField("name") else []),
        terms.any_of("tag", (each.lower() for each in request.application_tags)),
        terms.any_of("user", [caller.user] if request.scope == request.SCOPE_OWN else []),
        terms.any_of("user", request.users),
        terms.in_queues(queues, (queue for name in queues for queue in cluster.tree.named(name))),
        terms.any_of("type", (each.lower() for each in request.application_types)),
        terms.any_of("state", states),
    ]
    fields = "finish_begin", "finish_end", "start_begin", "start_end"
    times = (getattr(request, name) / 1000 if request.HasField(name) else None for name in fields)
    return Search([each for each in conditions if each], calls.MAX_FOUND, *times)


class PastApplications:
    """Reads the history for callers. With none, it finds nothing. If the store is away, it raises Unavailable."""

    def __init__(self, backend: Backend, callers: Callers, history: History | None) -> None:
        self.is_kept = history is not None
        self._backend = backend
        self._callers = callers
        self._history = history

    async def call(self, call: Call[Request, Answer], request: Request) -> Answer:
        """Makes a call whose access the caller of this method has checked."""
        if self._history is None:
            raise Unavailable("no history is kept, since the chart's logs.enabled is false")
        return await self._history.read(call, request)

    async def search(self, caller: Caller | None, wanted: Search) -> list[Found]:
        """Finds applications, the latest to end first. With no `caller`, no access is checked. A master finds none."""
        if not self.is_kept or (caller and caller.master_of):
            return []
        if caller and (viewer := await self._callers.viewer(caller)):
            wanted = replace(wanted, conditions=[*wanted.conditions, terms.visible_to(viewer)])
        if sum(map(len, wanted.conditions)) > calls.MAX_TERMS:
            raise Unavailable(f"a search of the history may name at most {calls.MAX_TERMS} things")
        return await self.call(calls.SEARCH, wanted)

    async def read(self, found: Sequence[Found]) -> AsyncIterator[Past]:
        for start in range(0, len(found), READ_AT_ONCE):
            uids = [each.uid for each in found[start : start + READ_AT_ONCE]]
            async for each in paced(await self._promptly(self.call(calls.READ, uids))):
                resource = msgspec.json.decode(each)
                yield Past(self._backend.past_application(resource), resource)

    async def find(self, caller: Caller | None, identity: ApplicationId) -> Past | None:
        """Finds the application with this id. If several users have had the id, the caller's own is preferred."""
        try:
            found = await self._promptly(self.search(caller, Search([terms.any_of("id", [identity])], READ_AT_ONCE)))
            every = [each async for each in self.read(found)]
        except Unavailable as error:
            # A client that is told to try again does so for 15 minutes. One that submits needs this very error.
            raise ApplicationNotFound(
                f"app with id: {identity} not found, and the history cannot be asked: {error}"
            ) from error
        return max(every, key=lambda each: bool(caller and each.application.profile.user == caller.user), default=None)

    async def beyond_memory(self, caller: Caller, wanted: Search, limit: int, cluster: Cluster) -> list[Application]:
        """Gives the latest matching applications that the operator no longer has in memory."""
        limit = min(limit, MAX_LISTED)
        found = await self._promptly(self.search(caller, replace(wanted, limit=limit + len(cluster.applications))))
        gone = [each for each in found if each.uid not in cluster.applications][:limit]
        return [each.application async for each in self.read(gone)]

    async def _promptly(self, work: Awaitable[T]) -> T:
        try:
            return await asyncio.wait_for(work, PROMPT_SECONDS)
        except TimeoutError:
            raise Unavailable(f"the history did not answer in {PROMPT_SECONDS} s") from None
