"""What the web needs from the layers beside it, which it may not import."""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

import aiohttp

from kubeyarn.core.acls import Access
from kubeyarn.core.application import Application, Terms
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.container import Container
from kubeyarn.hadoop.caller import Caller
from kubeyarn.hadoop.proto.calls_pb2 import KillAnswer, KillRequest
from kubeyarn.hadoop.proto.records_pb2 import NodeToken
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.tickets import Tickets
from kubeyarn.logs.archive import Archive


class Callers(Protocol):
    def shown(self, token: Token, *, for_logs: bool = False) -> Caller: ...

    async def vouched(self, peer: str, user: str) -> Caller: ...

    async def may(self, caller: Caller, access: Access, application: Application) -> bool: ...


class Store(Protocol):
    def name_of(self, application: Application) -> str:
        """That of its YarnApplication."""

    def terms_of(self, queue: str) -> Terms:
        """What a new application would have from it."""

    def containers_of(self, application: Application) -> list[Container]:
        """Those that were granted and still have a YarnContainer."""

    def has_console(self, container: Container) -> bool:
        """Whether it has started, and its pod is still there."""

    def console(
        self, container: Container, *, follow: bool, lines: int | None = None, since: float | None = None
    ) -> AsyncIterator[bytes]:
        """With `since`, it begins at that time, and each line has its timestamp."""


@dataclass(frozen=True)
class Desk:
    cluster: Cluster
    callers: Callers
    store: Store
    tickets: Tickets
    kill: Callable[[Caller, KillRequest], Awaitable[KillAnswer]]
    node_token: Callable[[Container], NodeToken]
    archive: Archive | None
    to_masters: aiohttp.ClientSession
    proxy_domain: str | None
