"""kopf's handlers for the three resources.

Each is an `on.event` handler, the one kind for which kopf writes nothing to the object. It gives the event to that
resource's informer and returns. The informer drops what it already knows, and passes the rest to the `on_change` of
the resource's controller, which sends commands to the core and queues a `reconcile`.
"""

from collections.abc import Callable
from typing import Any

import kopf

from kubeyarn.api import GROUP, VERSION
from kubeyarn.kube.cache.watches import Watches
from kubeyarn.kube.client.connection import Connection
from kubeyarn.together import first_to_end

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
    return kopf.AiohttpSession(server=memo.connection.server, aiohttp_session=memo.connection.session())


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
    # kopf starts a task for each object of a page, all in one turn of the loop, and each then idles for a while.
    settings.watching.chunk_size = 200
    settings.queueing.idle_timeout = 1

    # `kopf.operator` would keep the signals to itself, and on its way out would cancel our tasks as its own.
    memo = kopf.Memo(connection=connection, watches=watches)
    tasks = await kopf.spawn_tasks(registry=registry, settings=settings, memo=memo, clusterwide=True, standalone=True)
    catch_signals()
    await first_to_end(*tasks)
