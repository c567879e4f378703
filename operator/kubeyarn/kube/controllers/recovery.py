"""Rebuilds the core's state from the resources, which are the only store."""

import asyncio
import heapq
import logging
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.records.acls import NAMESPACE_OWNER
from kubeyarn.core.records.ids import AttemptId, ContainerId
from kubeyarn.core.steps import Steps, for_each
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.policies import Policies
from kubeyarn.kube.cache.stubs import is_stub
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import patiently
from kubeyarn.kube.client.metadata import has_finalizer, id_label, is_deleting, key_of, owner_uid, uid_of
from kubeyarn.kube.controllers.applications.controller import ApplicationController
from kubeyarn.kube.controllers.containers.pod_reports import PodReports
from kubeyarn.kube.convert.application_status import restored_application
from kubeyarn.kube.convert.container_status import restore_grant, restored_container
from kubeyarn.kube.tracked import Index, TrackedContainer
from kubeyarn.slices import finished, sliced

log = logging.getLogger(__name__)

READS_AT_ONCE = 32


@dataclass(eq=False)
class ResourceRecovery:
    """Restores each application that has a status. One that has none is admitted like anything new.

    The stubs of what has ended are passed over, and ended.py takes them in once the operator serves.
    """

    cluster: Cluster
    informers: Informers
    index: Index
    policies: Policies
    applications: ApplicationController
    pods: PodReports

    async def run(self) -> None:
        containers: defaultdict[str | None, list[Json]] = defaultdict(list)
        async for body in sliced(list(self.informers.containers.objects.values())):
            if not is_stub(body):
                owner = body.get("status", {}).get("applicationUid") or owner_uid(body, kinds.APPLICATION)
                containers[owner].append(body)
        await self._read_needed_stubs(containers.keys())
        async for body in sliced(list(self.informers.applications.objects.values())):
            # One that was deleted before it was recorded is restored too, and then removed like any other.
            if "status" in body and (has_finalizer(body) or not is_deleting(body)) and not is_stub(body):
                try:
                    await finished(self._recover(body, containers.pop(uid_of(body), [])))
                except Exception:
                    # An exit would only bring the next operator back here, and keep every other tenant waiting.
                    log.exception("Could not recover application %s", key_of(body))

    async def _read_needed_stubs(self, with_containers: Collection[str | None]) -> None:
        """Reads the applications that have containers to recover, and the newest ended ones, which clients ask for."""
        informer, most = self.informers.applications, self.cluster.settings.max_completed_applications
        needed, ended = set(), defaultdict[bool, list[Json]](list)
        async for body in sliced(list(informer.objects.values())):
            if is_stub(body) and uid_of(body) in with_containers:
                needed.add(key_of(body))
            if "finishTime" in (status := body.get("status", {})):
                ended[status.get("user", "").startswith(NAMESPACE_OWNER)].append(body)
        for bodies in ended.values():
            newest = heapq.nlargest(most, bodies, key=lambda each: each["status"]["finishTime"])
            needed |= {key_of(each) for each in newest if is_stub(each)}
            await asyncio.sleep(0)

        async def read() -> None:
            while needed:
                key = needed.pop()
                if body := await patiently(partial(informer.read_whole, key)):
                    informer.put(body)
                elif key in informer.objects:
                    needed.add(key)

        await asyncio.gather(*(read() for _ in range(READS_AT_ONCE)))

    def _recover(self, body: Json, bodies: list[Json]) -> Steps[None]:
        defaults = self.policies.defaults_in(key_of(body)[0])
        owner, containers = restored_application(body, defaults), {}
        for each in bodies:
            if tracked := restored_container(each, owner, defaults):
                containers[uid_of(each)] = tracked
            yield
        self.index.applications[owner.uid] = owner
        taken = {tracked.container.id for tracked in containers.values()}
        for uid, tracked in containers.items():
            self.index.bind(tracked, uid)
            if not tracked.container.id and not tracked.container.ending:
                self._restore_id_from_label(tracked, taken)
            yield
        yield from self.cluster.restore(owner.application, [tracked.container for tracked in containers.values()])
        # The pods come first, so that what ended by itself while no operator ran is not taken to have been stopped.
        yield from for_each(containers.values(), self.pods.report)
        self.applications.apply_finish(owner)
        yield from self.cluster.resume(owner.application)

    def _restore_id_from_label(self, tracked: TrackedContainer, taken: set[ContainerId | None]) -> None:
        """Tenants can write labels, so an id that is only in a label is trusted if the pod carries the same label.

        Otherwise the container has never run, and it gets a new id.
        """
        body, pod = self.informers.body_of(tracked), self.informers.pods.objects.get(tracked.pod_key)
        if tracked.container.role is None or not body or not pod or id_label(body) != id_label(pod):
            return
        with suppress(ValueError):
            identity = ContainerId.parse(id_label(pod))
            attempt = AttemptId(tracked.owner.application.id, tracked.container.attempt)
            if identity.attempt == attempt and identity.epoch < self.cluster.epoch.number and identity not in taken:
                taken.add(identity)
                restore_grant(tracked, identity, pod)
