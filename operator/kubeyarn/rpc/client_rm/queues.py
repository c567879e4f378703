"""Implements the client protocol's methods about queues, and about an application's queue, priority and lifetime."""

import math
import time
from collections import Counter, defaultdict
from datetime import datetime

from kubeyarn.api.values import INT32_MAX
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.core.queues import queue_placement
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.resources import MEMORY, VCORES
from kubeyarn.core.records.states import ApplicationState
from kubeyarn.core.scheduler.demand import Demand, demands
from kubeyarn.hadoop import convert, reports
from kubeyarn.hadoop.errors import YarnError
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.security.caller import Caller
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.rpc.client_rm.applications import ClientService
from kubeyarn.rpc.client_rm.submissions import Submitter
from kubeyarn.rpc.security.callers import Callers
from kubeyarn.slices import finished, paced

_LIVE = (records.APPLICATION_ACCEPTED, records.APPLICATION_RUNNING)


class QueueService:
    """Reports on queues. It moves or changes an application by editing the spec of its YarnApplication."""

    def __init__(
        self, cluster: Cluster, backend: Backend, callers: Callers, submitter: Submitter, applications: ClientService
    ) -> None:
        self._cluster = cluster
        self._backend = backend
        self._callers = callers
        self._submitter = submitter
        self._applications = applications
        callers.offer(protocols.QUEUE, self._queue)
        callers.offer(protocols.QUEUE_RIGHTS, self._rights)
        callers.offer(protocols.MOVE, self._move)
        callers.offer(protocols.SET_PRIORITY, self._set_priority)
        callers.offer(protocols.SET_TIMEOUTS, self._set_timeouts)

    async def _queue(self, caller: Caller, request: calls.QueueRequest) -> calls.QueueAnswer:
        tree = self._cluster.tree
        if len(found := tree.named(request.queue_name.strip())) != 1:
            return calls.QueueAnswer()  # As on Hadoop, whose clients then say that there is no such queue.
        counts: defaultdict[Queue, Counter[ApplicationState]] = defaultdict(Counter)
        async for application in paced(list(self._cluster.by_id.values())):
            for queue in (tree.get(application.queue) or tree.root).lineage:
                counts[queue][application.state] += 1
        waiting = await finished(demands(found[0]), paced)
        depth = (math.inf if request.recursive else 1) if request.include_child_queues else 0

        async def described(queue: Queue, depth: float) -> records.QueueInfo:
            info = self._info(queue, counts[queue], waiting[queue])
            async for child in paced([each for each in queue.children if each.configured and depth > 0]):
                info.child_queues.append(await described(child, depth - 1))
            return info

        info = await described(found[0], depth)
        if request.include_applications:
            scope = calls.ApplicationsRequest.SCOPE_VIEWABLE
            wanted = calls.ApplicationsRequest(queues=[found[0].path], application_states=_LIVE, scope=scope)
            info.applications.extend(await self._applications.search(caller, wanted))
        return calls.QueueAnswer(queue_info=info)

    def _info(self, queue: Queue, count: Counter[ApplicationState], demand: Demand) -> records.QueueInfo:
        configuration = queue.configuration
        spec = self._backend.queues.get(queue.name)
        return records.QueueInfo(
            queue_name=configuration.yarn_name or queue.name,
            queue_path=queue.path,
            capacity=reports.capacity(queue),
            maximum_capacity=reports.maximum_capacity(queue),
            current_capacity=queue.occupied.share_of(reports.basis(queue)),
            state=f"STATE_{queue_placement.state(queue)}",
            accessible_node_labels=configuration.labels,
            default_node_label_expression=spec.default_node_label if spec else None,
            queue_statistics=_statistics(queue, count, demand),
            preemption_disabled=self._cluster.settings.preemption_wait is None or not configuration.preemptible,
            intra_queue_preemption_disabled=not reports.preempts_within(queue, self._cluster),
            weight=-1,
            max_parallel_apps=INT32_MAX if configuration.max_parallel is None else configuration.max_parallel,
            scheduler_type="CapacityScheduler",  # `yarn queue` chooses by this which fields to print.
        )

    async def _rights(self, caller: Caller, _: calls.Empty) -> calls.QueueRightsAnswer:
        """Says, for each queue, whether the caller may submit to it and administer it."""
        answer, callers, tree = calls.QueueRightsAnswer(), self._callers, self._cluster.tree
        for queue in [each for each in tree.root.descendants() if each.configured]:
            namespaces = self._submitter.namespaces_of(queue.name) if queue is not tree.root else []
            allowed = [await callers.may_submit(caller, each) for each in namespaces]
            rights = answer.queue_user_acls.add(queue_name=tree.yarn_name(queue.name)).user_acls
            if any(allowed) and callers.acls_let_submit(caller, queue):
                rights.append(records.QueueRights.RIGHT_SUBMIT_APPLICATIONS)
            if callers.administers(caller, queue):
                rights.append(records.QueueRights.RIGHT_ADMINISTER_QUEUE)
        return answer

    async def _open(self, caller: Caller, identity: records.ApplicationId) -> Application:
        return await self._applications.open(caller, convert.application_id(identity), Access.MODIFY)

    async def _move(self, caller: Caller, request: calls.MoveRequest) -> calls.Empty:
        application = await self._open(caller, request.application_id)
        queue, refusal = self._submitter.resolve(request.target_queue.strip())
        if application.ended:
            refusal = f"it has ended as {application.state}"
        elif not refusal:
            self._submitter.check_acls(caller, queue)
            if not self._callers.administers(caller, self._cluster.tree.get(queue)):
                await self._submitter.namespace_for(caller, queue)
            refusal = "" if queue == application.queue else self._backend.move_refusal(application, queue)
        if not refusal:
            await self._backend.amend(application, {"queue": queue})
        if refusal or application.queue != queue:
            raise YarnError(f"{application.id} cannot be moved: {refusal or 'it or the queue changed meanwhile'}")
        return calls.Empty()

    async def _set_priority(self, caller: Caller, request: calls.PriorityRequest) -> calls.PriorityAnswer:
        application = await self._open(caller, request.application_id)
        if not application.ended:
            await self._backend.amend(application, {"priority": max(request.application_priority.priority, 0)})
        return calls.PriorityAnswer(application_priority=records.Priority(priority=application.priority))

    async def _set_timeouts(self, caller: Caller, request: calls.TimeoutsRequest) -> calls.TimeoutsAnswer:
        """Sets when the application expires. If its queue's limit comes sooner, the answer has that time (APP-11)."""
        application = await self._open(caller, request.application_id)
        if not request.application_timeouts:
            raise YarnError("the call names no timeout; give the time at which the LIFETIME ends")
        expiry = request.application_timeouts[-1]
        if not application.ended:
            lifetime = min(math.ceil(_future_time(expiry.expire_time) - application.submitted_at), INT32_MAX)
            await self._backend.amend(application, {"lifetime": max(lifetime, 1)})
            if application.timeouts.lifetime is not None and application.timeouts.lifetime < lifetime:
                expiry.expire_time = convert.from_moment(application.submitted_at + application.timeouts.lifetime)
        return calls.TimeoutsAnswer(application_timeouts=[expiry])


def _future_time(text: str) -> float:
    """Parses an expiry time in Hadoop's format, and refuses one that has passed."""
    try:
        moment = datetime.strptime(text.strip(), "%Y-%m-%dT%H:%M:%S.%f%z").timestamp()
    except ValueError as error:
        raise YarnError(f"the expire time {text[:100]!r} is not in the form 2030-01-31T23:59:59.000+0000") from error
    if moment < time.time():
        raise YarnError(f"the expire time {text} has passed; to end the application now, kill it")
    return moment


def _statistics(queue: Queue, count: Counter[ApplicationState], demand: Demand) -> records.QueueStatistics:
    """Builds a queue's statistics. Ended applications are counted only while they still exist."""
    used, pending = queue.occupied, demand.pending
    # As on Hadoop, this leaves out what the queue could borrow, because `yarn top` adds up all the queues.
    available = (queue.share.capped(queue.maximum) - used).positive()
    return records.QueueStatistics(
        num_apps_submitted=count.total(),
        num_apps_running=count[ApplicationState.RUNNING],
        num_apps_pending=count[ApplicationState.ACCEPTED],
        num_apps_completed=count[ApplicationState.FINISHED],
        num_apps_killed=count[ApplicationState.KILLED],
        num_apps_failed=count[ApplicationState.FAILED],
        num_active_users=len({each.profile.user for each in demand.applications if each.scheduling.asks}),
        available_memory_mb=available.of(MEMORY),
        allocated_memory_mb=used.of(MEMORY),
        pending_memory_mb=pending.of(MEMORY),
        reserved_memory_mb=0,
        available_vcores=available.of(VCORES),
        allocated_vcores=used.of(VCORES),
        pending_vcores=pending.of(VCORES),
        reserved_vcores=0,
        allocated_containers=queue.count,
        pending_containers=demand.containers,
        reserved_containers=0,
    )
