"""The commands that the Kubernetes controllers and the RPC services send to the core.

A command changes the state at once, and reports each object that it changed. The caller writes those objects to etcd,
and says when it has with one of the `*_stored` commands. Whatever must not happen twice waits for that.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from kubeyarn.core.lifecycle.application_ids import ApplicationIds
from kubeyarn.core.lifecycle.attempts import Attempts
from kubeyarn.core.lifecycle.completions import Completions
from kubeyarn.core.lifecycle.containers import Containers
from kubeyarn.core.lifecycle.idle_pods import IdlePods
from kubeyarn.core.lifecycle.masters import Masters
from kubeyarn.core.lifecycle.members import Members
from kubeyarn.core.lifecycle.metrics import ClusterMetrics
from kubeyarn.core.lifecycle.recovery import Recovery
from kubeyarn.core.lifecycle.requests import OutstandingRequests
from kubeyarn.core.lifecycle.resizes import Resizes
from kubeyarn.core.lifecycle.retention import Retention
from kubeyarn.core.lifecycle.shrunk_pods import ShrunkPods
from kubeyarn.core.model.application import Application, QueueDefaults
from kubeyarn.core.model.attempt import MasterInfo
from kubeyarn.core.model.container import AgentReport, Container, Member, PodReport
from kubeyarn.core.model.node import Node
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.model.registration import AllocateRequest, AllocateResponse
from kubeyarn.core.monitors.allocation_expiry import AllocationExpiry
from kubeyarn.core.monitors.lifetimes import Lifetimes
from kubeyarn.core.monitors.liveness import MasterLiveness
from kubeyarn.core.monitors.nodes import NodeMonitor
from kubeyarn.core.monitors.start_refusals import StartRefusalMonitor
from kubeyarn.core.node_managers.containers import NodeManagerContainers
from kubeyarn.core.node_managers.nodes import NodeManagers
from kubeyarn.core.queues.configuration import QueueConfiguration
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.endings import Ending, invalid
from kubeyarn.core.records.ids import ApplicationId, ContainerId, Epoch
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import ApplicationState, AttemptState, FinalStatus, Phase
from kubeyarn.core.scheduler.allocator import Allocator
from kubeyarn.core.scheduler.autoscaling import Autoscaling
from kubeyarn.core.scheduler.idle_capacity import IdleCapacity
from kubeyarn.core.scheduler.node_managers import NodeManagerChoice
from kubeyarn.core.scheduler.recovery_wait import RecoveryWait
from kubeyarn.core.scheduler.rounds import Rounds
from kubeyarn.core.scheduler.scheduler import Changed, Scheduler
from kubeyarn.core.steps import Steps, for_each


class Cluster:
    """The ResourceManager's whole state. It builds the parts of the core, and passes each command to the right ones."""

    def __init__(self, epoch: Epoch, settings: ClusterSettings, clock: Callable[[], float], changed: Changed) -> None:
        self.epoch, self.settings = epoch, settings
        self.applications: dict[str, Application] = {}  # By the UID of the YarnApplication.
        self.by_id: dict[ApplicationId, Application] = {}
        self.on_grant: Callable[[Container], None] = lambda container: None
        self._clock, self._notify = clock, changed

        self.scheduler = scheduler = Scheduler(settings, changed)
        self.tree, self.capacity = scheduler.tree, scheduler.capacity
        self.recovery_wait = RecoveryWait(scheduler, clock)

        self.ids = ApplicationIds(epoch.cluster_timestamp)
        self.metrics = ClusterMetrics()
        self.retention = Retention(settings, clock, self._changed)
        self.resizes = Resizes(scheduler, settings, clock, self._changed)
        idle_capacity = IdleCapacity(scheduler.tracker, changed)
        self._containers = containers = Containers(scheduler, idle_capacity, clock, self._changed)
        shrunk_pods = ShrunkPods(scheduler.tracker, settings, clock)
        self.idle_pods = IdlePods(scheduler.tracker, idle_capacity, containers, settings, clock, changed, shrunk_pods)
        self._attempts = attempts = Attempts(containers, scheduler.backlog, clock, self._changed)
        self._members = members = Members(containers, attempts, clock)
        self._requests = requests = OutstandingRequests(containers, self.capacity, scheduler.node_manager_use, clock)
        self._masters = Masters(containers, attempts, requests, self.recovery_wait, self.capacity, settings, clock)
        self._completions = Completions(
            attempts, members, requests, self.retention, self.metrics, scheduler.backlog, self._changed
        )
        self._recovery = Recovery(
            scheduler,
            containers,
            attempts,
            members,
            self._masters,
            self.resizes,
            self._completions,
            self.retention,
            self._changed,
        )

        self._rounds = Rounds(
            scheduler, requests.placement, containers.stop, self.retention.remove_early, settings, clock, changed
        )
        self._allocator = Allocator(
            scheduler, self._rounds, requests.placement, NodeManagerChoice(scheduler), self._grant, self._grow, clock
        )
        self.autoscaling = Autoscaling(scheduler, requests.placement, settings.max_unscheduled_pods, clock)
        self.capacity.ceiling = settings.autoscaling_ceiling
        self._queues_name_labels = False

        self.node_monitor = NodeMonitor(scheduler.tracker, containers, settings, clock)
        self.node_managers = NodeManagers(self.node_monitor, scheduler.tracker, containers, self.by_id, settings, clock)
        self.node_manager_containers = NodeManagerContainers(self.node_managers, containers, self.resizes, self.report)
        self._allocation_expiry = AllocationExpiry(containers, scheduler.tracker, settings, clock)
        self._lifetimes = Lifetimes(attempts, settings, clock, self._changed)
        self._liveness = MasterLiveness(attempts, settings, clock)
        self._start_refusals = StartRefusalMonitor(containers, attempts, settings, clock)

    def _changed(self, changed: Application | Container | Queue) -> None:
        if isinstance(changed, Application) and changed.attempt:
            self.scheduler.touch(changed)
            self.metrics.touch(changed)
        self._notify(changed)

    # Capacity, scheduling and time

    @property
    def nodes(self) -> Mapping[str, Node]:
        return self.capacity.nodes

    @property
    def starting(self) -> Iterable[Container]:
        """The containers that are granted and do not run yet."""
        return self._containers.starting

    @property
    def has_node_labels(self) -> bool:
        """Whether a node has a node label, or a queue expects one that does."""
        return self._queues_name_labels or bool(self.capacity.labels)

    def note_shuffle_output(self, node: str) -> None:
        """Notes that this node has shuffle output that a running application may still fetch."""
        if node in self.nodes:
            self.capacity.host(node).had_output_at = self._clock()

    def set_capacity(self, fixed: Resource) -> None:
        """Sets a fixed capacity, which takes the place of the sum of the nodes."""
        self.capacity.fix(fixed)
        self._capacity_changed()

    def set_queues(self, queues: Mapping[str, QueueConfiguration]) -> None:
        """Puts a tree of queues in force. It must have passed queues/validation.py."""
        self.scheduler.arrange(queues)
        self._queues_name_labels = any(each.names_labels for each in queues.values())
        self.metrics.keep_only({each.name for each in self.tree})
        self.scheduler.backlog.begin(for_each(self.applications.values(), self._containers.follow_queue))
        self.scheduler.backlog.begin(self.idle_pods.recount())

    def schedule(self) -> Steps[None]:
        """Grants all that it can. Each step starts afresh, so a caller may stop after any and call again later."""
        scheduler = self.scheduler
        while (
            scheduler.backlog.step()
            or self.metrics.count_requests(self._clock())
            or scheduler.refresh()
            or self._allocator.step()
            or self._rounds.explain_next()
        ):
            yield

    def tick(self) -> Steps[None]:
        """Applies what the passing of time changes. The operator calls it about twice a second."""
        yield from self.node_managers.tick()
        yield from self.review_nodes()
        yield from self._containers.end_backoffs()
        yield from self._allocation_expiry.tick()
        yield from self.idle_pods.tick()
        yield from self.resizes.tick()
        self.recovery_wait.tick()
        for application in list(self.applications.values()):
            self._lifetimes.check(application)
            if application.speaks_hadoop:
                self._liveness.check(application)
                self._start_refusals.check(application)
            if application.timeouts.is_expired and application.end_stored and not application.surplus:
                yield from self.retention.give_up(application)
            yield
        yield from self.retention.tick()
        self._rounds.tick()

    def review_nodes(self) -> Steps[None]:
        """Applies the changes to nodes that the node monitor has been told of."""
        if (yield from self.node_monitor.review()):
            self._capacity_changed()

    def _capacity_changed(self) -> None:
        self.scheduler.backlog.begin(self.scheduler.reconsider_all())
        if not self.scheduler.tracker.is_divided:
            self.scheduler.divide()

    def _grant(self, container: Container, placement: Placement, now: float, node_manager: Node | None) -> None:
        self.metrics.serve(container, now)
        idle_pod = None if node_manager else self.idle_pods.choose(container, placement)
        self._containers.grant(container, placement, self.epoch.number, now, node_manager)
        self.idle_pods.granted(container, idle_pod)
        self.node_manager_containers.advance(container)
        if container.is_master:
            self._attempts.advance(container.application, AttemptState.ALLOCATED)
        self._members.advance(container.application)
        self._requests.granted(container)
        self.on_grant(container)

    def _grow(self, container: Container) -> None:
        self.resizes.grant(container)
        self.idle_pods.grown(container)

    # Applications

    def allowed_attempts(self, asked: int | None) -> int:
        """Gives the limit on attempts for an application that asked for this one (APP-7)."""
        return min(asked or self.settings.default_max_attempts, self.settings.max_attempts)

    def max_container(self, queue_name: str) -> Resource:
        """Gives the largest container that this queue grants."""
        queue, most = self.tree.get(queue_name), self.settings.max_container
        return most.capped(queue.configuration.max_container).capped(queue.ceiling) if queue else most

    def refusal(self, queue_name: str, size: Resource, master: Resource | None = None) -> str:
        """Says why this queue might never grant a container of this size, or gives "" if it could."""
        return (self.tree.get(queue_name) or self.tree.root).refusal(size, self.settings.max_container, master)

    def submit(self, application: Application, refusal: str = "") -> None:
        """Takes a new application. A refused one fails with no attempt (APP-5), and a known one is ignored (APP-4)."""
        if application.key in self.applications:
            return
        self._add(application)
        if refusal:
            self._attempts.end(application, ApplicationState.FAILED, FinalStatus.FAILED, f"Refused: {refusal}.")
        else:
            self.scheduler.enter(application)
            self._attempts.begin(application)
            self._members.recount(application)

    def update(
        self,
        application: Application,
        *,
        priority: int | None,
        lifetime: float | None,
        time_to_live: float | None,
        counts: Mapping[str, int],
    ) -> None:
        """Applies the parts of an application's spec that may change. `counts` has the size of each group."""
        defaults, timeouts = application.queue_defaults, application.timeouts
        application.priority = min(defaults.priority if priority is None else priority, self.settings.max_priority)
        timeouts.lifetime, timeouts.time_to_live = defaults.lifetime(lifetime), time_to_live
        if not application.ended and any(application.groups[name].count != counts[name] for name in counts):
            for name, count in counts.items():
                application.groups[name].count = count
            self._members.recount(application)
        self._lifetimes.check(application)
        self._changed(application)

    def move(self, application: Application, queue: Queue, defaults: QueueDefaults) -> None:
        """Moves an application and its containers to another queue. Call `update` next, to apply its defaults."""
        self.scheduler.move(application, queue)
        self._containers.follow_queue(application)
        self.scheduler.backlog.begin(self.idle_pods.recount())
        application.queue_defaults = defaults
        self._changed(application)

    def describe(self, application: Application, contact: MasterInfo) -> None:
        """Takes what the master says about itself."""
        self._attempts.describe(application, contact)

    def set_token_trouble(self, application: Application, trouble: str) -> None:
        application.token_trouble = trouble
        self._changed(application)

    def fail_attempt(self, application: Application, why: str) -> None:
        self._attempts.fail(application, why, counts=True)

    def finish(self, application: Application, status: FinalStatus, diagnostics: str) -> None:
        """Ends an application because its master says so."""
        self._attempts.finish(application, status, diagnostics)

    def kill(self, application: Application, why: str) -> None:
        self._attempts.kill(application, why)

    def remove(self, application: Application) -> None:
        """Kills and forgets an application whose resource is deleted or retired."""
        del self.applications[application.key]
        self.by_id.pop(application.id, None)
        application.removed = True
        self._attempts.remove(application)
        self.retention.forget_application(application)
        self._completions.release(application.containers.unacknowledged)

    def application_stored(
        self, application: Application, *, state: ApplicationState, attempt: int, endings: int
    ) -> None:
        """Notes that its status now holds this state, this attempt, and counts of this many endings."""
        self.metrics.application_stored(application, state)
        was_stored = application.end_stored
        application.in_store.state, application.totals.endings.stored = state, endings
        if application.end_stored and not was_stored:
            self.retention.keep_application(application)
        if application.in_store.attempt != attempt:
            application.in_store.attempt = attempt
            self._changed(application)
        self._completions.release(application.containers.unacknowledged)

    def _add(self, application: Application) -> None:
        self.applications[application.key] = self.by_id[application.id] = application
        self.ids.use(application.id, application.profile.user)

    # Hadoop's masters and agents

    def may_use_node_managers(self, application: Application) -> bool:
        return self.scheduler.node_manager_use(application) is not NodeManagerUse.NEVER

    def ping(self, application: Application) -> None:
        """Notes that its master is alive."""
        self._masters.ping(application)

    def register(self, application: Application, contact: MasterInfo) -> list[Container]:
        """Registers its master, and gives the containers that this inherits from earlier attempts."""
        return self._masters.register(application, contact)

    def allocate(self, application: Application, request: AllocateRequest, releases: Iterable[ContainerId]) -> None:
        """Takes an allocate call, which also acknowledges the answer before it. `respond` gives the new answer."""
        assert application.registration is not None
        self._completions.acknowledge(application.registration.told)
        self._masters.allocate(application, request, releases)
        if request:
            self.scheduler.reconsider(application)
            self._changed(application)

    def respond(self, application: Application) -> AllocateResponse:
        """Gives the answer to an allocate call."""
        return self._masters.respond(application)

    def agent_reported(self, container: Container, report: AgentReport) -> None:
        """Takes what an agent says of its container.

        An agent knows of a start before the pod's status shows it, and also tells of an ending that `main` outlives.
        """
        if container.ending:
            if container.pod.serves_shuffle and not report.serves_shuffle:
                self.idle_pods.output_gone(container)
            return
        self._containers.locate(container, report)
        self.idle_pods.settled(container)
        if ending := report.ending:  # The pod is counted as idle first, so that its capacity never seems to be free.
            self.idle_pods.keep(container, is_clean=report.is_reusable)
        if report.phase is not Phase.ALLOCATED or ending:
            shown = PodReport(report.phase, started_at=report.started_at, finished_at=report.finished_at)
            self.report(container, replace(shown, ending=ending, over=ending is not None))

    def ask_agent_to_stop(self, container: Container) -> None:
        """Notes that the cause of its stop is stored, so that its agent or its NodeManager may be told."""
        self._containers.ask_agent_to_stop(container)

    def pod_resized(self, container: Container) -> None:
        """Notes that the idle pod that it took now has its size, so that its agent may be told."""
        self._containers.pod_resized(container)

    def start_refused(self, container: Container, why: str, *, lacks_shuffle: bool = False) -> None:
        """Notes that its agent would not start it. `lacks_shuffle` says that its node has no shuffle server."""
        self._start_refusals.refused(container, why, lacks_shuffle=lacks_shuffle)

    def address_stored(self, container: Container) -> None:
        """Notes that its YarnContainer holds its agent's address, so that its master may be given it."""
        self._masters.address_stored(container)

    # Containers

    def request(self, container: Container, refusal: str = "") -> None:
        """Takes a container whose YarnContainer a master or a person applied."""
        application = container.application
        if application.ended:
            refusal = f"its application has already ended as {application.state}"
        elif len(application.containers.live) >= (most := self.settings.max_requested_containers):
            refusal = f"its application has {most} containers that have not ended, which is maxRequestedContainers"
        elif container.attempt != application.attempt_number:
            refusal = (
                f"it was asked for by attempt {container.attempt}, "
                f"but the application is in attempt {application.attempt_number}"
            )
        self._containers.add(container)
        if refusal:
            self._containers.stop(container, invalid(f"Refused: {refusal}."))

    def replace_request(self, container: Container, size: Resource, refusal: str = "") -> None:
        """Gives another size to a container that still waits."""
        self._containers.replace_ask(container, size)
        if refusal:
            self._containers.stop(container, invalid(f"Refused: {refusal}."))

    def recharge(self, container: Container, size: Resource) -> None:
        """Corrects what a granted container is charged, when its pod turns out to cost something else."""
        self._containers.recharge(container, size)

    def stop(self, container: Container, why: Ending) -> None:
        self._containers.stop(container, why)

    def unplace(self, container: Container) -> None:
        """Takes a container off its node again, because it cannot have the warm pod that it was given."""
        self._containers.unplace(container)

    def report(self, container: Container, report: PodReport) -> None:
        """Takes what a container's pod shows, which may also move its attempt on."""
        was_waiting = container.phase is Phase.ALLOCATED
        self._containers.report(container, report)
        if was_waiting and report.phase in (Phase.LOCALIZING, Phase.RUNNING):
            self._start_refusals.accepted(container)
        self._attempts.container_progressed(container)

    def container_stored(self, container: Container) -> None:
        """Notes that it has a YarnContainer. For a member, that replaces the record of the runs before it."""
        container.in_store.exists = True
        if isinstance(member := container.role, Member):
            self._completions.release(container.application.groups[member.group].runs[member.index].values())

    def ending_stored(self, container: Container) -> None:
        """Notes that its YarnContainer holds its ending, and draws the consequences of that ending."""
        self._completions.stored(container)
        self.idle_pods.settled(container)
        if container.pod.next:
            self._changed(container.pod.next)
        container.pod.previous = container.pod.next = None

    def forget(self, container: Container) -> None:
        """Drops an ended container whose YarnContainer has gone."""
        self.retention.forget_container(container)
        self._containers.forget(container)

    # Recovery

    def restore(self, application: Application, containers: Sequence[Container]) -> Steps[None]:
        """Puts a stored application back. Report its pods next, and then call `resume`."""
        self._add(application)
        yield from self._recovery.restore(application, containers)

    def resume(self, application: Application) -> Steps[None]:
        """Draws again the consequences that the restart may have cut short."""
        yield from self._recovery.resume(application)
        self.metrics.adopt(application, self._clock())

    def restore_acknowledged(self, container: Container) -> None:
        """Takes an ended container that nothing depends on, at any time after its application's recovery."""
        self._recovery.restore_acknowledged(container)
