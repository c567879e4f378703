"""Reads the ended applications and containers that recovery skipped.

After a start these are only stubs (see cache/stubs.py). Each is read whole and given to the core, whose retention then
keeps it or marks it as surplus. Reading pauses while much surplus waits to be removed, which bounds memory.
"""

import asyncio
from collections import Counter
from dataclasses import dataclass

from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.policies import Policies
from kubeyarn.kube.cache.stubs import is_complete, is_stub
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import Key, has_finalizer, is_deleting, is_retired, uid_of
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.controllers.applications.controller import ApplicationController
from kubeyarn.kube.convert import application_status, container_status
from kubeyarn.kube.tracked import Index

# Reading pauses while a namespace has this many surplus objects of one kind. Each is whole in memory until it has gone.
MOST_SURPLUS = 200
POLL_SECONDS = 0.05


async def _read_in_turn(informer: Informer, key: Key, surplus: Counter[str]) -> Json | None:
    """Reads the whole object, once its namespace has few enough surplus ones. Gives None if it has gone."""
    while surplus[key[0] or ""] >= MOST_SURPLUS:  # noqa: ASYNC110 - no event says so
        await asyncio.sleep(POLL_SECONDS)
    body = await informer.read_whole(key)
    if body is None and key in informer.objects:
        raise Later
    return body


@dataclass(eq=False)
class EndedObjects:
    """Reads each stub in turn, and then treats it like an object that has just ended."""

    cluster: Cluster
    informers: Informers
    index: Index
    policies: Policies
    applications: ApplicationController

    async def application(self, key: Key) -> None:
        """Reads an ended application. One that is restored from a backup comes here too, under the same bounds."""
        informer = self.informers.applications
        if "finishTime" not in informer.objects.get(key, {}).get("status", {}):
            return
        body = await _read_in_turn(informer, key, self.cluster.retention.surplus_applications)
        if body is None or is_deleting(body) or uid_of(body) in self.index.applications:
            return
        tracked = application_status.restored_application(body, self.policies.defaults_in(key[0]))
        if tracked.application.id not in self.cluster.by_id:
            self.index.applications[tracked.uid] = tracked
            self.cluster.scheduler.backlog.begin(self.cluster.restore(tracked.application, []))
            informer.put(body)
            self.applications.apply(tracked, body)

    async def container(self, key: Key) -> None:
        """Reads an ended container, once its application has been read."""
        if (known := self.informers.containers.objects.get(key)) is None:
            return
        if known.get("status", {}).get("applicationUid") in self.index.unread_applications:
            return  # It is queued again when its application has been read.
        body = await _read_in_turn(self.informers.containers, key, self.cluster.retention.surplus_containers)
        if body is None or is_deleting(body) or not is_complete(body) or uid_of(body) in self.index.by_uid:
            return
        owner = self.index.applications.get(body["status"].get("applicationUid", ""))
        if owner and (tracked := container_status.restored_container(body, owner, self.policies.defaults_in(key[0]))):
            self.index.bind(tracked, uid_of(body))
            self.cluster.restore_acknowledged(tracked.container)
            self.informers.containers.put(body)
            # If the pod was received before its container, it could not be made a stub then.
            if (pod := self.informers.pod_of(tracked)) and not is_stub(pod):
                self.informers.pods.put(self.informers.pods.slim(pod))
        else:
            await self._settle_without_application(body)

    async def _settle_without_application(self, body: Json) -> None:
        """Deletes or retires an ended container whose application is not tracked.

        It is deleted if its application was. It is retired if its application is retired, or if it was refused for
        having none.
        """
        if has_finalizer(body):
            await self.informers.containers.lift_finalizer(body)
            raise Later(0)
        if pinned := body["status"].get("applicationUid"):
            key = body["metadata"]["namespace"], body["spec"]["application"]
            application = await self.informers.applications.read(key)
            if application is None or uid_of(application) != pinned or is_deleting(application):
                return await self.informers.containers.delete(body)
            if not is_retired(application):
                raise Later  # Its application exists, and will soon be tracked.
        return await self.informers.containers.set_status(body, body["status"] | {"retired": True})
