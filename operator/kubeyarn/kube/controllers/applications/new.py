"""Admits a YarnApplication that has no status yet, or fails it with the reason why its queue refuses it."""

from dataclasses import dataclass

from kubeyarn.api.application import ApplicationSpec
from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.queues import queue_placement
from kubeyarn.core.queues.auto_creation import MissingQueue
from kubeyarn.core.records.acls import NAMESPACE_OWNER
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.proto.own_pb2 import Submission
from kubeyarn.kube.admission.arrivals import wait_for_arrivals
from kubeyarn.kube.admission.checks import AdmissionChecks
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.policies import Policies
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.client.metadata import Key, is_deleting, uid_of
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.controllers.applications.controller import ApplicationController
from kubeyarn.kube.controllers.applications.submissions import Submissions, is_submitted
from kubeyarn.kube.controllers.auto_queues import AutoQueues
from kubeyarn.kube.controllers.work_queues import WorkQueues
from kubeyarn.kube.convert.application_status import new_application
from kubeyarn.kube.tracked import Index


@dataclass(eq=False)
class NewApplications:
    """Gives each new application its id and its queue, and submits it to the core."""

    cluster: Cluster
    informers: Informers
    index: Index
    work: WorkQueues
    queues: QueueSpecs
    auto_queues: AutoQueues
    policies: Policies
    checks: AdmissionChecks
    submissions: Submissions
    applications: ApplicationController

    async def reconcile(self, key: Key) -> None:
        informer = self.informers.applications
        body = informer.objects.get(key)
        if body is None or is_deleting(body) or uid_of(body) in self.index.applications:
            return
        if "status" in body:
            self.work.ended_applications.add(key)
            return
        spec = ApplicationSpec.model_validate(body["spec"])
        can_submit = is_submitted(body) and self.policies.defaults.agent is not None
        submission = await self.submissions.read(key, uid_of(body)) if can_submit else None
        queue, refusal = await self._queue_for(body, spec, submission)
        if refusal:  # A refusal is final, and the queue may have been made or changed a moment ago.
            await self.informers.queues.refresh((None, queue))
            queue, refusal = await self._queue_for(body, spec, submission)
            if queue not in self.queues.specs and submission is None:
                wait_for_arrivals(body)
        if informer.objects.get(key) is not body:
            raise Later(0)
        identity = convert.application_id(submission.application_id) if submission else self.cluster.ids.new()
        if identity in self.cluster.by_id:
            await informer.delete(body)  # The submission was sent again, to the namespace of another queue (APP-4).
            self.work.spent_secrets.add(uid_of(body))
            return
        tracked = new_application(
            body,
            identity,
            self.policies.defaults_in(key[0]),
            user=submission.user if submission else None,
            max_attempts=self.cluster.allowed_attempts(spec.max_attempts),
            queue=queue,
            inherited=self.checks.inherited_from(queue),
        )
        tracked.has_secret = submission is not None
        tracked.mapped_from = spec.queue if queue != spec.queue else None
        self.index.applications[tracked.uid] = tracked
        if submission:
            self.submissions.renewal.begin(tracked.uid, submission)
        self.cluster.submit(tracked.application, refusal)
        self.applications.apply(tracked, body)

    async def _queue_for(self, body: Json, spec: ApplicationSpec, submission: Submission | None) -> tuple[str, str]:
        """Gives the application's queue, and the reason why that refuses it, if it does (APP-5)."""
        namespace, queue = body["metadata"]["namespace"], spec.queue
        self.queues.settle()
        if is_submitted(body) and not submission:
            why = "no submission stands behind it: it is a copy, or its call was cut short; submit it again over RPC"
            return queue, why
        if submission and submission.refusal:
            return queue, submission.refusal
        if spec.master and not spec.master.command and not submission:
            return queue, "its master has no command; set spec.master.command"
        user = NAMESPACE_OWNER + namespace
        if not submission and (mapped := queue_placement.mapped(self.cluster.tree, queue, user, ())):
            if isinstance(mapped, MissingQueue) and (why := self.checks.namespace_refusal(mapped.parent, namespace)):
                return queue, why
            name, why = await self.auto_queues.ensure(mapped)
            if why:
                return queue, why
            queue = name
        is_cleared, inherited = submission is not None and submission.queue == queue, self.checks.inherited_from(queue)
        return queue, self.checks.application_refusal(spec, namespace, queue, inherited, is_cleared=is_cleared)
