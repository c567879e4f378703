"""kopf's handlers for applications, containers and queues.

Each is an `on.event` handler, the one kind for which kopf writes nothing to the object. It gives the event to that
resource's informer and returns. The informer drops what it already knows, and passes the rest to the `on_change` of
the resource's controller, which sends commands to the core and queues a `reconcile`.
"""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

import aiohttp
import kopf

from kubeyarn.api import GROUP, VERSION
from kubeyarn.kube.cache.watches import Watches
from kubeyarn.kube.client.api import empty_list
from kubeyarn.kube.client.connection import Connection
from kubeyarn.together import first_to_end

log = logging.getLogger(__name__)

RESTART_SECONDS = 2
# kopf does not use this when it stands alone. Without it, it would look up our uid, which may have no name.
_IDENTITY: Any = "kubeyarn"

registry = kopf.OperatorRegistry()


@kopf.on.event(GROUP, VERSION, "yarnapplications", registry=registry)
async def on_application_event(event: kopf.RawEvent, memo: kopf.Memo, **_: Any) -> None:
    """The change goes on to ApplicationController, in applications/controller.py."""
    await memo.watches.applications.receive(event["type"], event["object"])


@kopf.on.event(GROUP, VERSION, "yarncontainers", registry=registry)
async def on_container_event(event: kopf.RawEvent, memo: kopf.Memo, **_: Any) -> None:
    """The change goes on to ContainerController, in containers/controller.py."""
    await memo.watches.containers.receive(event["type"], event["object"])


@kopf.on.event(GROUP, VERSION, "yarnqueues", registry=registry)
async def on_queue_event(event: kopf.RawEvent, memo: kopf.Memo, **_: Any) -> None:
    """The change goes on to QueueController, in queues.py."""
    await memo.watches.queues.receive(event["type"], event["object"])


@kopf.on.login(registry=registry)
async def login(memo: kopf.Memo, **_: Any) -> kopf.AiohttpSession:
    """Gives kopf the same credentials that the rest of the operator uses."""
    session = memo.connection.session(partial(_list_nothing, memo.watches))
    return kopf.AiohttpSession(server=memo.connection.server, aiohttp_session=session)


async def _list_nothing(
    watches: Watches, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Narrows each of kopf's lists to no objects, which still gives kopf a resourceVersion to watch from.

    kopf's lists do not show what was deleted, so the informers need lists of their own in any case. And kopf starts a
    task for each listed object, which for 100,000 containers takes longer than the list's token lasts.
    """
    listed = next((each for each in watches.by_kopf if request.url.path.endswith(each.path)), None)
    if listed is None or "watch" in request.url.query:
        return await send(request)
    path, query = empty_list(listed.informer.kind)
    request.url = request.url.with_path(request.url.path.replace(listed.path, path)).with_query(query)
    response = await send(request)
    if response.ok:
        listed.note_gap()
    return response


async def run_kopf(
    connection: Connection, watches: Watches, watch_seconds: int, catch_signals: Callable[[], None]
) -> None:
    """Runs kopf until it is cancelled. kopf takes over the signals as it starts, so `catch_signals` is called then."""
    settings = kopf.OperatorSettings()
    for watch in watches.by_kopf:
        if fields := watch.selectors.get("fieldSelector"):
            settings.watching.field_selectors[GROUP, VERSION, watch.informer.kind.plural] = fields
    settings.posting.enabled = False
    settings.scanning.disabled = True  # So the operator needs no right to watch namespaces or CRDs.
    settings.watching.server_timeout = watch_seconds
    settings.watching.client_timeout = watch_seconds * 1.5
    # kopf keeps a task for each object that has changed, until that has been idle for this long.
    settings.queueing.idle_timeout = 1
    # kopf takes the end of its tasks for an exit, and would kill the process ten minutes after we have restarted them.
    settings.process.ultimate_exiting_timeout = None

    # `kopf.operator` would keep the signals to itself, and on its way out would cancel our tasks as its own.
    memo = kopf.Memo(connection=connection, watches=watches)
    while True:
        tasks = await kopf.spawn_tasks(
            registry=registry, settings=settings, memo=memo, clusterwide=True, standalone=True, identity=_IDENTITY
        )
        catch_signals()
        try:
            return await first_to_end(*tasks)
        except Exception as error:
            # kopf ends on an error in a watch's stream. If the cause lasts, the liveness probe restarts the operator.
            log.warning("kopf's watches broke, and are opened again: %r", error)
        for task in asyncio.all_tasks():
            if task.get_name().startswith("watcher for "):  # kopf leaves the watches of the other resources running.
                task.cancel()
        await asyncio.sleep(RESTART_SECONDS)
