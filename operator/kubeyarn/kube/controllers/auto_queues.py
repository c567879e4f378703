"""Creates the YarnQueues that are made on demand, and deletes them once they have been idle for long enough."""

import asyncio
import logging
import time
from dataclasses import dataclass, field
from http import HTTPStatus

from kubeyarn.api.queue import AutoCreate, QueueSpec
from kubeyarn.api.queue_names import resource_name
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.queues import auto_creation, queue_placement
from kubeyarn.core.queues.auto_creation import MissingQueue
from kubeyarn.core.queues.configuration import ROOT
from kubeyarn.core.queues.queue import Queue
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.client.api import FAILURES, REQUEST_SECONDS, ApiError
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import has_finalizer, is_deleting
from kubeyarn.kube.client.workqueue import Later

log = logging.getLogger(__name__)

REVIEW_SECONDS, REMOVED_AT_ONCE = 2, 50


@dataclass(eq=False)
class AutoQueues:
    """Keeps each queue that is made on demand as an ordinary YarnQueue, so that it shows and outlives a restart."""

    cluster: Cluster
    informer: Informer
    queues: QueueSpecs
    # It keeps a queue from being deleted just as an application is sent there, and a parent from passing its limit.
    _writing: asyncio.Lock = field(default_factory=asyncio.Lock)
    _used_at: dict[str, float] = field(default_factory=dict)
    # A create that has failed here may still take effect. Each has its queue's owner, and the time until which it may.
    _unconfirmed: dict[str, tuple[str, float]] = field(default_factory=dict)

    async def ensure(self, target: Queue | MissingQueue) -> tuple[str, str]:
        """Gives the name of the queue for an application that is about to enter, and makes it if need be.

        If it cannot be made, this gives no name, and the reason. The caller checks the user's rights.
        """
        if isinstance(target, Queue) and not target.configuration.is_auto_created:
            return target.name, ""
        async with self._writing:
            self.queues.settle()
            wanted = auto_creation.missing(self.cluster.tree, target.path)
            if wanted and (why := await self._create(wanted)):
                return "", f"{target.path} cannot be made: {why}"
            if len(found := self.cluster.tree.named(target.path)) != 1:
                return "", f"{target.path} was removed, and is no longer made on demand"
            self._used_at[found[0].name] = time.monotonic()
            return found[0].name, ""

    async def _create(self, wanted: MissingQueue) -> str:
        parent = wanted.parent.name
        if why := queue_placement.closed_refusal(wanted.parent) or auto_creation.refusal(wanted):
            return why
        if wanted.parent.is_busy:
            return f"{wanted.parent} still has applications of its own, and so cannot have children"
        if auto_creation.refusal(wanted, self._coming(wanted.owner)):
            raise Later(1)
        for count, part in enumerate(wanted.names, 1):
            name, kind = resource_name(parent, part), "Leaf" if count == len(wanted.names) else "Parent"
            spec = QueueSpec.model_validate({"parent": parent, "yarnName": part, "autoCreated": kind})
            self._unconfirmed[name] = wanted.owner.name, time.monotonic() + REQUEST_SECONDS
            try:
                await self.informer.create({"metadata": {"name": name}, "spec": spec.to_json()})
                del self._unconfirmed[name]
            except ApiError as error:
                if error.is_refusal:
                    return f"Kubernetes refused its YarnQueue: {error.message}"
                if error.status != HTTPStatus.CONFLICT:  # After a conflict, an earlier try may have made it.
                    raise
            self.queues.settle()
            if (made := self.cluster.tree.get(name)) is None or made.configuration.yarn_name != part:
                return f'the YarnQueue "{name}" is another queue, or is not ready; see kubectl get yq {name} -o wide'
            parent = name
        return ""

    def _coming(self, owner: Queue) -> int:
        """Counts the queues that may yet appear below this one."""
        self._unconfirmed = {
            name: (parent, until)
            for name, (parent, until) in self._unconfirmed.items()
            if until > time.monotonic() and self.cluster.tree.get(name) is None
        }
        return sum(parent == owner.name for parent, _ in self._unconfirmed.values())

    async def keep_removing(self) -> None:
        while True:
            await asyncio.sleep(REVIEW_SECONDS)
            try:
                await self._remove_idle()
            except FAILURES as error:
                log.warning("Could not delete an idle queue: %r", error)

    async def _remove_idle(self) -> None:
        """Deletes many at once, since the whole tree is worked out again after each change.

        After a restart, each is kept for its whole idle time again.
        """
        async with self._writing:
            self.queues.settle()
            now, made = time.monotonic(), [each for each in self.cluster.tree if each.configuration.is_auto_created]
            parents = {each.name: each.configuration.parent for each in made} | self._never_in_force()
            in_use = {each.name for each in made if each.is_busy or each.children}
            self._used_at = {name: now if name in in_use else self._used_at.get(name, now) for name in parents}
            expired = (name for name in parents if now - self._used_at[name] >= self._idle_seconds(parents[name]))
            bodies = filter(None, (self.informer.objects.get((None, name)) for name in expired))
            # Once its finalizer has been lifted, a queue is gone as soon as it is deleted.
            ready = [each for each in bodies if not (has_finalizer(each) or is_deleting(each))]
            await asyncio.gather(*map(self.informer.delete, ready[:REMOVED_AT_ONCE]))

    def _never_in_force(self) -> dict[str, str]:
        """Gives each made queue that is not in the tree, and its parent. That may have gone as the queue was made."""
        bodies = (self.informer.objects.get((None, name)) for name in self.queues.faults.keys() - self.queues.specs)
        return {
            each["metadata"]["name"]: each["spec"].get("parent", ROOT)
            for each in bodies
            if each and "autoCreated" in each["spec"]
        }

    def _idle_seconds(self, parent: str) -> int:
        spec = self.queues.specs.get(parent)
        return ((spec and spec.auto_create) or AutoCreate()).idle_seconds
