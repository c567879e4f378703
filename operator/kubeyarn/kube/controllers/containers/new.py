"""Admits a YarnContainer that a master or a person has applied, or ends it with the reason why it is refused."""

import time
from dataclasses import dataclass

from kubeyarn.api.container import ContainerSpec
from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.kube.admission.arrivals import wait_for_arrivals
from kubeyarn.kube.admission.checks import AdmissionChecks
from kubeyarn.kube.cache import stubs
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.policies import Policies
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.event_recorder import EventRecorder
from kubeyarn.kube.client.metadata import Key, has_finalizer, is_deleting, is_retired, owner_uid, reference, uid_of
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.controllers.containers.controller import ContainerController
from kubeyarn.kube.convert.container_status import new_container, refused_status
from kubeyarn.kube.convert.events import container_events
from kubeyarn.kube.tracked import Index, TrackedApplication


@dataclass(eq=False)
class NewContainers:
    """Finds the application of each new container, and asks the core for it."""

    cluster: Cluster
    informers: Informers
    index: Index
    policies: Policies
    checks: AdmissionChecks
    events: EventRecorder
    containers: ContainerController

    async def reconcile(self, key: Key) -> None:
        informer = self.informers.containers
        body = informer.objects.get(key)
        if body is None or uid_of(body) in self.index.by_uid:
            return
        if is_deleting(body):
            if has_finalizer(body):
                await informer.lift_finalizer(body)
            return
        if stubs.is_complete(body):
            return
        spec, status = ContainerSpec.model_validate(body["spec"]), body.get("status", {})
        pinned = status.get("applicationUid") or owner_uid(body, kinds.APPLICATION, spec.application)
        # The application is read afresh, or the container could be tied to a namesake that was deleted a moment ago.
        application = await self.informers.applications.read((key[0], spec.application))
        if informer.objects.get(key) is not body:
            raise Later(0)
        uid = None if application is None or is_deleting(application) else uid_of(application)
        owner = self.index.applications.get(uid or "")
        if pinned and pinned != uid:
            await informer.delete(body)
        elif application is None or uid is None:
            wait_for_arrivals(body)
            await self._refuse(body, f'there is no YarnApplication "{spec.application}" in namespace "{key[0]}"')
        elif is_retired(application) or (owner and owner.application.surplus):
            if not pinned:  # With an owner, it is deleted together with its application.
                owners = [
                    *body["metadata"].get("ownerReferences", ()),
                    reference(kinds.APPLICATION, spec.application, uid),
                ]
                await informer.set_metadata(body, {"ownerReferences": owners})
                raise Later(0)
            await self._refuse(body, f"its application has already ended as {application['status']['state']}")
        elif "status" not in application or owner is None:
            raise Later  # The application's id is not final until it is stored.
        else:
            self._request(body, spec, owner)

    def _request(self, body: Json, spec: ContainerSpec, owner: TrackedApplication) -> None:
        tracked = new_container(body["metadata"]["name"], spec, None, owner, self.policies.defaults_in(owner.namespace))
        if spec.master is not None or spec.member or spec.grant:
            refusal = "only the operator may set spec.master, spec.member and spec.grant; remove them"
        else:
            refusal = self.checks.request_refusal(tracked)
        self.index.bind(tracked, uid_of(body))
        self.cluster.request(tracked.container, refusal)
        self.containers.apply(tracked, body)

    async def _refuse(self, body: Json, why: str) -> None:
        """Ends a container that has no live application, and so never reaches the core."""
        metadata, status = body["metadata"], refused_status(body, why, time.time())
        await self.informers.containers.set_status(body, status)
        regarding = reference(kinds.CONTAINER, metadata["name"], metadata["uid"])
        for event in container_events({}, status, metadata["name"]):
            if self.events.allows(metadata["namespace"], event):
                self.events.post(metadata["namespace"], regarding, event)
