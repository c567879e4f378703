"""The work queues of the controllers, and whose turn each key takes."""

import asyncio
from collections.abc import Callable

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.states import Completion
from kubeyarn.kube.client.fair_queue import Flow
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import Key
from kubeyarn.kube.client.waiters import Waiters
from kubeyarn.kube.client.workqueue import WorkQueue


def _flow_of_key(key: Key) -> Flow:
    return Flow(key[0])


def _flow_of_application(application: Application) -> Flow:
    """Applications with a new state share one flow, which takes turns with the many whose counts alone have changed."""
    return Flow(application.profile.namespace, application.in_store.state is application.state, application.end_stored)


def _flow_of_container(container: Container) -> Flow:
    is_acknowledged = container.completion in (Completion.RETAINED, Completion.SURPLUS)
    return Flow(container.application.profile.namespace, container.application, is_tidying=is_acknowledged)


class WorkQueues:
    """Holds what has to be reconciled. wiring.py says which method serves each queue."""

    def __init__(self, containers: Informer) -> None:
        self.applications = WorkQueue(_flow_of_application)
        self.containers = WorkQueue(_flow_of_container)
        self.queues: WorkQueue[str] = WorkQueue()
        self.node_managers: WorkQueue[str] = WorkQueue()
        # These hold the keys of resources that the core does not know yet.
        self.new_applications = WorkQueue(_flow_of_key)
        self.new_containers: WorkQueue[Key] = WorkQueue(
            lambda key: Flow(key[0], containers.objects.get(key, {}).get("spec", {}).get("application"))
        )
        self.ended_applications = WorkQueue(_flow_of_key)
        self.ended_containers = WorkQueue(_flow_of_key)
        self.finalized_applications = WorkQueue(_flow_of_key)  # These may no longer need their finalizer.
        self.orphan_pods = WorkQueue(_flow_of_key)
        self.spent_secrets: WorkQueue[str] = WorkQueue()  # The UIDs of applications that need their Secret no more.
        self.schedule = asyncio.Event()  # It is set while the scheduler may have something to do.
        self.stored = Waiters()  # It is notified of a NodeManager's status, and of a container's ending.
        self.on_container: Callable[[Container], None] = lambda container: None

    def mark(self, changed: Application | Container | Queue) -> None:
        """The core calls this for each object that a command has changed."""
        if isinstance(changed, Container):
            self.containers.add(changed)
            self.on_container(changed)
            return
        if isinstance(changed, Application):
            self.applications.add(changed)
        else:
            self.queues.add(changed.name)
        self.schedule.set()
