"""Runs a real etcd, API server and operator as local processes, with no kubelets."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import TypeVar

from kubeyarn.kube.client.api import Client
from kubeyarn.kube.client.connection import Connection
from tests.harness.control_plane import installed, write_kubeconfig
from tests.harness.web_site import WebSite

T = TypeVar("T")
AT_ONCE = 32


@contextmanager
def running(**settings: object) -> Iterator[WebSite]:
    with (
        tempfile.TemporaryDirectory() as top,
        installed(Path(top), is_durable=True) as plane,
        WebSite(plane, Path(top)).open() as site,
    ):
        # The operator talks straight to the API server, and not through the proxy that injects faults.
        write_kubeconfig(site.kubeconfig, plane.server, plane.token, plane.authority)
        site.operator.start(**settings)
        yield site


@asynccontextmanager
async def client_for(kubeconfig: Path | None) -> AsyncIterator[Client]:
    connection = Connection(kubeconfig, None)
    async with connection.session() as session:
        yield Client(session, connection.server)


async def for_each(items: Iterable[T], job: Callable[[T], Awaitable[object]]) -> None:
    """Runs the job on every item, a few at a time."""

    async def work() -> None:
        for item in shared:
            await job(item)

    shared = iter(items)
    await asyncio.gather(*(work() for _ in range(AT_ONCE)))
