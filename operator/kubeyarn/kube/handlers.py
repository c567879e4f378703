"""kopf's part: it watches applications and queues, and its handlers hand each change over and return."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import kopf

from kubeyarn.api import GROUP, VERSION
from kubeyarn.api.model import Json
from kubeyarn.kube.connection import Connection
from kubeyarn.kube.feeds import Feed
from kubeyarn.kube.together import first_to_end


async def run_kopf(
    connection: Connection, feeds: Sequence[Feed], watch_seconds: int, catch_signals: Callable[[], None]
) -> None:
    """Runs until it is cancelled."""
    registry = kopf.OperatorRegistry()
    by_plural = {feed.mirror.kind.plural: feed for feed in feeds}

    @kopf.on.login(registry=registry)
    async def login(**_: Any) -> kopf.AiohttpSession:
        return kopf.AiohttpSession(server=connection.server, aiohttp_session=connection.session())

    # `on.event` is the one kind of handler for which kopf writes nothing to the object.
    async def changed(event: kopf.RawEvent, resource: kopf.Resource, **_: Any) -> None:
        by_plural[resource.plural].hear(event["type"], cast(Json, event["object"]))

    settings = kopf.OperatorSettings()
    for plural, feed in by_plural.items():
        kopf.on.event(GROUP, VERSION, plural, registry=registry)(changed)
        if fields := feed.selectors.get("fieldSelector"):
            settings.watching.field_selectors[GROUP, VERSION, plural] = fields
    settings.posting.enabled = False
    settings.scanning.disabled = True  # Needs no right to watch namespaces or CRDs.
    settings.watching.server_timeout = watch_seconds
    settings.watching.client_timeout = watch_seconds * 1.5
    # kopf starts a task for each object of a page, all in one turn of the loop, and each then idles for a while.
    settings.watching.chunk_size = 200
    settings.queueing.idle_timeout = 1
    # Not `kopf.operator`: it would keep the signals to itself, and on its way out cancel our tasks as its own.
    tasks = await kopf.spawn_tasks(registry=registry, settings=settings, clusterwide=True, standalone=True)
    catch_signals()
    await first_to_end(*tasks)
