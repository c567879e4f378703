"""Applies each change of a YarnContainer to the core, stores the container's status, and only then acts on its pod.

The order of writes is what keeps anything from running twice. The id is stored before the pod is made, the cause of a
stop before the pod is deleted, and the ending before anything follows from it or a finalizer is lifted.
"""

import time
from dataclasses import dataclass
from http import HTTPStatus

from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import Container, Member, PodReport
from kubeyarn.core.records.endings import DELETED, STOPPED
from kubeyarn.core.records.states import ContainerState, Phase
from kubeyarn.kube.cache import stubs
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.warm_pools import WarmPools
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import ApiError
from kubeyarn.kube.client.event_recorder import EventRecorder
from kubeyarn.kube.client.metadata import (
    FINALIZER,
    Key,
    finalizers_with_ours,
    has_finalizer,
    id_label,
    is_deleting,
    key_of,
    labels_of,
    owner_uid,
    pod_name,
    reference,
    uid_of,
    without_version,
)
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.controllers.applications.history import HistoryRecorder
from kubeyarn.kube.controllers.containers.consoles import Consoles
from kubeyarn.kube.controllers.containers.events import post_event
from kubeyarn.kube.controllers.containers.node_manager_orders import NodeManagerOrders
from kubeyarn.kube.controllers.containers.pod_writes import PodWrites
from kubeyarn.kube.controllers.containers.resizes import PodResizes
from kubeyarn.kube.controllers.work_queues import WorkQueues
from kubeyarn.kube.convert import container_status
from kubeyarn.kube.convert.events import container_events
from kubeyarn.kube.pods.outcomes import quote
from kubeyarn.kube.tracked import Index, TrackedContainer

# A container in a reused pod is shown as running only after this long, since most of those end sooner.
SHORT_SECONDS = 1


@dataclass(eq=False)
class ContainerController:
    """Looks after the containers that the core knows. new.py admits those that someone has applied."""

    cluster: Cluster
    informers: Informers
    index: Index
    work: WorkQueues
    pools: WarmPools
    events: EventRecorder
    pods: PodWrites
    node_managers: NodeManagerOrders
    resizes: PodResizes
    consoles: Consoles
    history: HistoryRecorder

    # From the resource to the core

    def on_change(self, old: Json | None, new: Json | None) -> None:
        body = new or old or {}
        key, uid = key_of(body), uid_of(body)
        tracked = self.index.by_uid.get(uid) or (self._match_own_create(new) if new else None)
        is_unread = tracked is None and new is not None and stubs.is_complete(new) and not is_deleting(new)
        self._note_unread(key, body.get("status", {}).get("applicationUid"), is_unread=is_unread)
        if is_unread:
            self.work.ended_containers.add(key)
        elif tracked is None:
            self.work.new_containers.add(key)
            self.work.orphan_pods.add((key[0], body.get("status", {}).get("pod") or pod_name(key[1], uid)))
        # A status write of our own comes back too, and it changes nothing in the metadata but the version.
        elif old is None or new is None or without_version(old)["metadata"] != without_version(new)["metadata"]:
            self.apply(tracked, new)

    def apply(self, tracked: TrackedContainer, body: Json | None) -> None:
        """Sends the core the commands that the resource stands for. `body` is None if it has gone."""
        if body is not None and body["spec"].get("stop"):
            self.cluster.stop(tracked.container, STOPPED)
        if body is None or is_deleting(body):
            self.cluster.stop(tracked.container, DELETED)
            self.cluster.idle_pods.retire(tracked.container)
        self.resizes.follow(tracked)
        self.work.containers.add(tracked.container)

    def stop_if_gone(self, tracked: TrackedContainer) -> None:
        """For a container that may have been deleted while it was being recovered, before `on_change` listened."""
        if self.informers.body_of(tracked) is None:
            self.apply(tracked, None)

    def _match_own_create(self, body: Json) -> TrackedContainer | None:
        """Recognises a YarnContainer that the operator has just created, and ties it to its container."""
        awaited = self.index.unwritten.get(key_of(body))
        if awaited is None or stubs.is_complete(body) or not container_status.is_written_as(awaited, body):
            return None
        self.index.bind(awaited, uid_of(body))
        self.cluster.container_stored(awaited.container)
        return awaited

    def _note_unread(self, key: Key, application_uid: str | None, *, is_unread: bool) -> None:
        """An application is removed only after its containers, so it has to wait for those that are not read yet."""
        unread = self.index.unread
        if application_uid and is_unread:
            unread.setdefault(application_uid, set()).add(key)
        elif application_uid in unread:
            unread[application_uid].discard(key)
            if not unread[application_uid]:
                del unread[application_uid]
                if owner := self.index.applications.get(application_uid):
                    self.work.applications.add(owner.application)

    # From the core to the resource and the pod

    async def reconcile(self, container: Container) -> None:
        if (tracked := self._track(container)) is None:
            return
        runner = self.node_managers if container.is_on_node_manager else self.pods
        # A pod that outlasts a stop is known by this container afterwards, so that needs its YarnContainer.
        if tracked.uid is None and not container.ending and (not container.stopping or container.pod.is_kept_on_stop):
            await self._create(tracked)
            if self._has_id_in_label(tracked):
                await runner.ensure(tracked)
        if (previous := container.pod.previous) and not previous.ending_stored:
            return  # No two live containers may be stored with one pod. The core marks this one as changed again.
        if previous and not (container.stopping or container.ending):
            await self.pods.ensure(tracked)
            return  # Its first status is written once the agent has accepted it, and so has the agent's address.
        self.consoles.keep(tracked)
        _wait_if_it_may_be_short(tracked)
        # The container can change while the status is being written, and the steps below may act only on what it holds.
        ended, stopping, granted, labels = container.ending, container.stopping, container.id, labels_of(container)
        located, version, resize = container.pod.node_id, container.resizing.version, container.resizing.current
        await self._store_status(tracked)
        if granted:
            self.cluster.metrics.grant_stored(container)
        if container.in_store.version != version:
            self.cluster.resizes.stored(container, version)
        if located:
            self.cluster.address_stored(container)
            if container.phase is Phase.ALLOCATED:
                self.pools.notify()
        await self._set_metadata(tracked, labels)
        if ended:
            await self._complete(tracked)
        elif stopping:
            await runner.stop(tracked)
        elif granted:
            if container.pod.first_container and tracked.ready_at is None:
                tracked.ready_at = time.monotonic()
                _wait_if_it_may_be_short(tracked)
            await runner.ensure(tracked)
            if resize and resize is container.resizing.current:
                await self.resizes.reconcile(tracked)

    def _track(self, container: Container) -> TrackedContainer | None:
        """Gives None for a container that needs no YarnContainer, or that can no longer get one."""
        tracked = self.index.containers.get(container)
        if tracked or not container.wanted_in_store or container.ending_stored:
            return tracked
        if (tracked := self.index.open(container)) is None:
            # Its application was deleted before its YarnContainer was written.
            self.cluster.report(container, PodReport(ending=container.stopping, over=True))
            if container.ending:
                self.cluster.ending_stored(container)
                self.work.stored.notify(container)
                self.cluster.forget(container)
        return tracked

    async def _create(self, tracked: TrackedContainer) -> None:
        owner = reference(kinds.APPLICATION, tracked.owner.name, tracked.owner.uid) | {"controller": True}
        metadata = {
            "namespace": tracked.owner.namespace,
            "name": tracked.name,
            "labels": labels_of(tracked.container),
            "finalizers": [FINALIZER],
            "ownerReferences": [owner],
        }
        try:
            await self.informers.containers.create({"metadata": metadata, "spec": container_status.spec_of(tracked)})
        except ApiError as error:
            if tracked.uid is not None:
                return  # An earlier try had taken effect.
            if error.status != HTTPStatus.TOO_MANY_REQUESTS and error.status < HTTPStatus.INTERNAL_SERVER_ERROR:
                obstacle = f"its YarnContainer was refused: {quote(error.message)}"
                self.cluster.report(tracked.container, PodReport(obstacle=obstacle))
            raise
        if tracked.uid is None:
            raise Later

    def _has_id_in_label(self, tracked: TrackedContainer) -> bool:
        """Whether the create has stored its id, so that its pod may be made. A warm pod must be in the status first."""
        body = self.informers.body_of(tracked)
        return tracked.pod_uid is None and body is not None and id_label(body) == str(tracked.container.id)

    async def _store_status(self, tracked: TrackedContainer) -> None:
        if (body := self.informers.body_of(tracked)) is None:
            return
        old: Json = body.get("status", {})
        new, refusal = container_status.status_of(tracked, body, time.time()), tracked.container.pod.refusal
        if old.get("state") == ContainerState.COMPLETE:
            new = old | {"observedGeneration": new["observedGeneration"]}
        if new != old and not _is_only_placed(tracked.container, old, new):
            await self.informers.containers.set_status(body, new)
            new_refusal = "" if refusal == tracked.posted_refusal else refusal
            tracked.posted_refusal = refusal
            for event in container_events(old, new, tracked.name, new_refusal):
                post_event(self.events, tracked, event)

    async def _set_metadata(self, tracked: TrackedContainer, labels: dict[str, str]) -> None:
        """Gives the YarnContainer its labels, its owner and its finalizer, wherever one is lacking."""
        body = self.informers.body_of(tracked)
        if body is None or is_deleting(body) or tracked.owner.application.removed:
            return
        metadata = body["metadata"]
        patch: Json = {}
        if not labels.items() <= metadata.get("labels", {}).items():
            patch["labels"] = labels
        if not has_finalizer(body) and not tracked.container.ending:
            patch["finalizers"] = finalizers_with_ours(body)
        if owner_uid(body, kinds.APPLICATION, tracked.owner.name) is None:
            owner = reference(kinds.APPLICATION, tracked.owner.name, tracked.owner.uid)
            patch["ownerReferences"] = [*metadata.get("ownerReferences", ()), owner]
        if patch:
            await self.informers.containers.set_metadata(body, patch)

    async def _complete(self, tracked: TrackedContainer) -> None:
        """Tells the core that the ending is stored, and lets go of the pod and, in time, of the YarnContainer."""
        container = tracked.container
        if container.is_master and not container.ending_stored:
            # A master may set `finish` and exit at once, and the watch of pods can be the quicker one.
            await self.informers.applications.refresh(tracked.owner.key)
        self.cluster.ending_stored(container)
        self.work.stored.notify(container)
        self.history.container_ended(tracked)
        await self.pods.let_go(tracked)
        if container not in container.application.containers.unacknowledged and not self.pods.is_owner_needed(tracked):
            await self._tidy(tracked)

    async def _tidy(self, tracked: TrackedContainer) -> None:
        """Lifts the finalizer of a container whose ending is acknowledged, and removes it if it is not to be kept."""
        container, application = tracked.container, tracked.owner.application
        body = self.informers.body_of(tracked)
        if body is None or is_deleting(body) or application.removed:
            self.consoles.before_deletion(tracked)
        if body and has_finalizer(body):
            await self.informers.containers.lift_finalizer(body)
        is_unwanted = application.removed or (container.surplus and not self.consoles.needs_pod(tracked))
        if is_unwanted and (body := self.informers.body_of(tracked)) and not is_deleting(body):
            await self._delete_or_retire(tracked, body)
        body = self.informers.body_of(tracked)
        # Someone else's finalizer could keep a surplus container for ever, so that one is not waited for.
        if body is None or (container.surplus and is_deleting(body)):
            self._forget(tracked)

    async def _delete_or_retire(self, tracked: TrackedContainer, body: Json) -> None:
        """A YarnContainer that a user applied is deleted only with its application. Its pod goes in either case."""
        application = tracked.owner.application
        if not application.removed:
            self.history.before_tidying(tracked)
        is_deleted = application.timeouts.is_expired or (application.surplus and not application.is_applied)
        if tracked.container.role is None and not (application.removed or is_deleted):
            await self.informers.containers.set_status(body, body["status"] | {"retired": True})
        else:
            # With the pod gone first, the garbage collector has nothing to look up. It is already at work on the
            # containers of a deleted application.
            if not application.removed:
                await self.pods.remove(tracked)
            await self.informers.containers.delete(body)

    def _forget(self, tracked: TrackedContainer) -> None:
        self.consoles.keep(tracked)
        self.index.close(tracked)
        self.cluster.idle_pods.gone(tracked.container)  # Nothing follows its pod from now on.
        self.cluster.forget(tracked.container)
        if tracked.pod_name:
            self.work.orphan_pods.add(tracked.pod_key)
        if tracked.owner.application.surplus and not tracked.owner.containers:
            self.work.applications.add(tracked.owner.application)


def _wait_if_it_may_be_short(tracked: TrackedContainer) -> None:
    """Puts off showing that a container runs in a pod that was idle. If it ends meanwhile, those writes are saved."""
    container = tracked.container
    is_urgent = container.stopping or container.ending or container.resizing.current
    if tracked.ready_at and not is_urgent and (left := tracked.ready_at + SHORT_SECONDS - time.monotonic()) > 0:
        raise Later(left)


def _is_only_placed(container: Container, old: Json, new: Json) -> bool:
    """No master acts on where a member is, so that is written with its start, or with why it is slow to start."""
    is_starting = isinstance(container.role, Member) and container.phase is Phase.ALLOCATED
    return is_starting and new == old | {name: new[name] for name in ("node", "host") if name in new}
