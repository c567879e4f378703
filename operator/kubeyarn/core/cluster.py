"""The commands that every door sends to the core.

A command changes the state at once and names what changed. The caller stores that, and says when it has:
whatever must not happen twice waits for that word.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from kubeyarn.core import fit
from kubeyarn.core.absences import Absences
from kubeyarn.core.application import Application, Contact, Mode, Terms
from kubeyarn.core.asks import Ask, AskKey
from kubeyarn.core.attempts import Attempts
from kubeyarn.core.container import Container, Grant, Master, Member, Report
from kubeyarn.core.containers import Containers
from kubeyarn.core.endings import Ending, aborted, invalid
from kubeyarn.core.gangs import SCATTERED
from kubeyarn.core.ids import ApplicationId, ContainerId, Epoch, NodeId
from kubeyarn.core.issuer import Issuer
from kubeyarn.core.limits import Limits
from kubeyarn.core.masters import Masters, is_news
from kubeyarn.core.members import Members
from kubeyarn.core.membership import Membership
from kubeyarn.core.meter import Meter
from kubeyarn.core.nodes import Node
from kubeyarn.core.placement import Placement
from kubeyarn.core.queues import Queue, QueueLimits
from kubeyarn.core.registration import Allocation, Wishes
from kubeyarn.core.resizes import Resizes
from kubeyarn.core.resources import Resource
from kubeyarn.core.rounds import Rounds
from kubeyarn.core.scheduler import Changed, Scheduler
from kubeyarn.core.starts import Starts
from kubeyarn.core.states import ApplicationState, AttemptState, FinalStatus, Phase
from kubeyarn.core.steps import Steps, for_each


class Cluster:
    def __init__(self, epoch: Epoch, limits: Limits, clock: Callable[[], float], changed: Changed) -> None:
        self.epoch = epoch
        self.limits = limits
        self.applications: dict[str, Application] = {}
        self.by_id: dict[ApplicationId, Application] = {}
        self.scheduler = scheduler = Scheduler(limits, changed)
        self.tree, self.capacity = scheduler.tree, scheduler.capacity
        self._clock, self._tell = clock, changed
        self.ids = Issuer(epoch.cluster_timestamp)
        self.on_grant: Callable[[Container], None] = lambda container: None
        self.meter = Meter()
        self._containers = Containers(scheduler, limits, clock, self._changed)
        self.retention = self._containers.retention
        self._attempts = Attempts(self._containers, scheduler.backlog, limits, clock, self._changed)
        self._members = Members(self._containers, self._attempts, clock)
        self.absences = Absences(scheduler, clock)
        self._masters = Masters(self._containers, self._attempts, self.absences, self.capacity, limits, clock)
        self._starts = Starts(self._containers, self._attempts, limits, clock)
        self._rounds = Rounds(scheduler, self._containers, self._placement, limits, clock, changed)
        self.membership = Membership(scheduler.ledger, self._containers, limits, clock)
        self.resizes = Resizes(scheduler, limits, clock, self._changed)

    def _changed(self, changed: Application | Container | Queue) -> None:
        if isinstance(changed, Application) and changed.attempt:
            self.scheduler.touch(changed)
            self.meter.touch(changed)
        self._tell(changed)

    # Room

    @property
    def nodes(self) -> Mapping[str, Node]:
        return self.capacity.nodes

    def set_capacity(self, fixed: Resource) -> None:
        self.capacity.fix(fixed)
        self._divide()

    def set_queues(self, limits: Mapping[str, QueueLimits]) -> None:
        """Takes a tree that has been vetted."""
        self.scheduler.arrange(limits)

    @property
    def starting(self) -> Iterable[Container]:
        return self._containers.starting

    def schedule(self) -> Steps[None]:
        """Grants all that it can. Each step starts afresh, so a caller may stop after any and call again later."""
        scheduler = self.scheduler
        while (
            scheduler.backlog.step()
            or self.meter.look(self._clock())
            or scheduler.refresh()
            or self._serve_next()
            or self._rounds.explain_next()
        ):
            yield

    def tick(self) -> Steps[None]:
        """What the passing of time changes."""
        yield from self.review_nodes()
        yield from self._containers.tick()
        yield from self.resizes.tick()
        self.absences.tick()
        for application in list(self.applications.values()):
            self._attempts.tick(application)
            if application.speaks_hadoop:
                self._masters.tick(application)
                self._starts.tick(application)
            if application.expired and application.end_stored and not application.surplus:
                yield from self.retention.give_up(application)
            yield
        yield from self.retention.tick()
        self._rounds.tick()

    def review_nodes(self) -> Steps[None]:
        if (yield from self.membership.review()):
            self._divide()

    def _placement(self, container: Container) -> Placement | None:
        return self._masters.placement(container, self.nodes)

    def _divide(self) -> None:
        self.scheduler.backlog.begin(self.scheduler.reconsider_all())
        if self.capacity.total != self.tree.root.maximum:
            self.scheduler.divide()

    def _serve_next(self) -> bool:
        if self.scheduler.fit.count_one(kinds := self.scheduler.open_kinds()):
            return True
        if ask := self.scheduler.next_ask(kinds):
            self._serve(ask)
        return ask is not None

    def _serve(self, ask: Ask) -> None:
        first, scheduler, capacity = ask.first, self.scheduler, self.capacity
        if first.id is not None:
            return self.resizes.grant(first)
        placement, size = self._placement(first), scheduler.ledger.counted(first.size)
        if placement is None:
            return scheduler.stall(ask, "no usable node is among its hosts and racks, and off its blacklist")
        if why := scheduler.fit.misfit(placement, size):
            return scheduler.stall(ask, why)
        if why := scheduler.pod_obstacle(ask):
            scheduler.quotas.turn_away(first, ask.together)
            return scheduler.stall(ask, why)
        if not ask.is_gang:
            if not scheduler.fit.has_room(placement, size):
                return scheduler.stall(ask, fit.SCATTERED)
            first.placement = placement
            self._grant(first, self._clock())
            return self._rounds.granted(first)
        is_laid_out = capacity.holds(placement, size, ask.count, lambda room: room.used)
        if not (is_laid_out or scheduler.fit.fits_outside(placement, size)):
            return scheduler.stall(ask, SCATTERED)
        return scheduler.backlog.append(self._grant_gang(ask.key, first, ask.count))

    def _grant_gang(self, key: AskKey, first: Container, count: int) -> Steps[None]:
        """Nobody else is granted anything meanwhile, so the room that was found for it stays free."""
        application, now = first.application, self._clock()
        for _ in range(count):
            if application.ended or (rest := application.asks.get(key)) is None:
                break
            self._grant(rest.first, now)
            yield
        self._rounds.granted(first)

    def _grant(self, container: Container, now: float) -> None:
        self.meter.serve(container, now)
        self._containers.grant(container, self.epoch.number, now)
        if container.is_master:
            self._attempts.advance(container.application, AttemptState.ALLOCATED)
        self._members.carry_on(container.application)
        self._masters.carry_on(container)
        self.on_grant(container)

    # Applications

    def allowed_attempts(self, asked: int | None) -> int:
        """APP-7."""
        return min(asked or self.limits.default_max_attempts, self.limits.max_attempts)

    def max_container(self, name: str) -> Resource:
        queue, most = self.tree.get(name), self.limits.max_container
        return most.capped(queue.terms.max_container).capped(queue.ceiling) if queue else most

    def refusal(self, name: str, size: Resource, master: Resource | None = None) -> str:
        return (self.tree.get(name) or self.tree.root).refusal(size, self.limits.max_container, master)

    def submit(self, application: Application, refusal: str = "") -> None:
        """A refused application fails with no attempt (APP-5). A known one changes nothing (APP-4)."""
        if self.applications.setdefault(application.key, application) is not application:
            return
        self.by_id[application.id] = application
        self.ids.use(application.id, application.profile.user)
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
        terms = application.terms
        application.priority = min(terms.priority if priority is None else priority, self.limits.max_priority)
        application.lifetime, application.time_to_live = terms.lifetime(lifetime), time_to_live
        if not application.ended and any(application.groups[name].count != counts[name] for name in counts):
            for name, count in counts.items():
                application.groups[name].count = count
            self._members.recount(application)
        self._attempts.tick(application)
        self._changed(application)

    def move(self, application: Application, queue: Queue, terms: Terms) -> None:
        """Its containers go with it. `update` follows, to apply the terms."""
        self.scheduler.move(application, queue)
        application.terms = terms
        self._changed(application)

    def describe(self, application: Application, contact: Contact) -> None:
        self._attempts.describe(application, contact)

    def fail_attempt(self, application: Application, why: str) -> None:
        self._attempts.fail(application, why, counts=True)

    def finish(self, application: Application, status: FinalStatus, diagnostics: str) -> None:
        self._attempts.finish(application, status, diagnostics)

    def kill(self, application: Application, why: str) -> None:
        self._attempts.kill(application, why)

    def remove(self, application: Application) -> None:
        del self.applications[application.key]
        self.by_id.pop(application.id, None)
        application.removed = True
        self._attempts.remove(application)
        self.retention.forget_application(application)
        self._let_go(application.unheard)

    def application_stored(
        self, application: Application, *, state: ApplicationState, attempt: int, endings: int
    ) -> None:
        self.meter.application_stored(application, state)
        was_stored = application.end_stored
        application.stored_state, application.tally.stored = state, endings
        if application.end_stored and not was_stored:
            self.retention.keep_application(application)
        if application.stored_attempt != attempt:
            application.stored_attempt = attempt
            self._changed(application)
        self._let_go(application.unheard)

    # Hadoop's masters and agents

    def ping(self, application: Application) -> None:
        self._masters.ping(application)

    def register(self, application: Application, contact: Contact) -> list[Container]:
        return self._masters.register(application, contact, self.capacity.snapshot())

    def wish(self, application: Application, wishes: Wishes, releases: Iterable[ContainerId]) -> None:
        """The first half of an allocate call. `allocation` is its answer."""
        self._let_go(self._masters.wish(application, wishes, releases, self.nodes))
        if wishes:
            self.scheduler.reconsider(application)
            self._changed(application)

    def allocation(self, application: Application) -> Allocation:
        return self._masters.allocation(application, self.capacity.snapshot())

    def agent_reported(self, container: Container, node_id: NodeId, phase: Phase) -> None:
        """An agent knows first that its container has started. How it ended is for the pod to say."""
        self._containers.locate(container, node_id)
        if phase is not Phase.ALLOCATED:
            self.report(container, Report(phase))

    def start_refused(self, container: Container, why: str) -> None:
        self._starts.refused(container, why)

    def address_stored(self, container: Container) -> None:
        self._masters.ready(container, self.nodes)

    # Containers

    def request(self, container: Container, refusal: str = "") -> None:
        """Takes a container that a master or a person asked for."""
        application = container.application
        if application.ended:
            refusal = f"its application has already ended as {application.state}"
        elif len(application.live) >= (most := self.limits.max_requested_containers):
            refusal = f"its application has {most} containers that have not ended, which is maxRequestedContainers"
        elif container.attempt != application.attempt_number:
            refusal = (
                f"it was asked for by attempt {container.attempt}, "
                f"but the application is in attempt {application.attempt_number}"
            )
        self._containers.add(container)
        if refusal:
            self._containers.stop(container, invalid(f"Refused: {refusal}."))

    def stop(self, container: Container, why: Ending) -> None:
        self._containers.stop(container, why)

    def unplace(self, container: Container) -> None:
        """It is not to have the warm pod that it was given."""
        self._containers.unplace(container)

    def report(self, container: Container, report: Report) -> None:
        was_waiting = container.phase is Phase.ALLOCATED
        self._containers.report(container, report)
        if was_waiting and report.phase in (Phase.LOCALIZING, Phase.RUNNING):
            self._starts.accepted(container)
        application, attempt = container.application, container.application.attempt
        is_master = attempt is not None and container is attempt.master
        if application.speaks_hadoop:
            if is_master and container.phase in (Phase.LOCALIZING, Phase.RUNNING):
                self._attempts.advance(application, AttemptState.LAUNCHED)
        # APP-2. The operator, as the master of groups, has something to show once a member runs.
        elif container.started_at is not None and (is_master or isinstance(container.role, Member)):
            self._attempts.advance(application, AttemptState.RUNNING)
        elif is_master and container.node:
            self._attempts.advance(application, AttemptState.LAUNCHED)

    def replace_request(self, container: Container, size: Resource, refusal: str = "") -> None:
        """Gives another charge to a container that still waits."""
        self._containers.replace_ask(container, size)
        if refusal:
            self._containers.stop(container, invalid(f"Refused: {refusal}."))

    def recharge(self, container: Container, size: Resource) -> None:
        """For one that holds room, and whose pod has turned out to cost this."""
        self._containers.recharge(container, size)

    def container_stored(self, container: Container) -> None:
        container.stored = True
        if isinstance(member := container.role, Member):
            self._let_go(container.application.groups[member.group].runs[member.index].values())

    def ending_stored(self, container: Container) -> None:
        """Only now does an ending have consequences, so a restart can always draw them again."""
        assert container.ending is not None
        if container.ending_stored:
            return
        application = container.application
        container.ending_stored = True
        application.tally.count(container.ending_number, container.ending.verdict)
        node = self.membership.nodes.get(container.node or "")
        self.meter.ending_stored(container, is_lost=node is not None and container.ending == aborted(node.ending))
        application.bill(container)
        self._follow(container)
        self._members.carry_on(application)
        self._changed(application)
        self._let_go([container])

    def forget(self, container: Container) -> None:
        self._containers.forget(container)

    # Recovery

    def restore(self, application: Application, containers: Sequence[Container]) -> Steps[None]:
        """Puts a stored application back on the books. `resume` follows, once its pods have been reported."""
        self.applications[application.key] = self.by_id[application.id] = application
        self.ids.use(application.id, application.profile.user)
        yield from for_each(sorted(containers, key=lambda each: each.ending_number), self._restore_container)
        if application.end_stored:
            self.retention.keep_application(application)
        else:
            self.scheduler.enter(application)
        application.tally.catch_up({each.ending_number: each.ending.verdict for each in containers if each.ending})

    def restore_acknowledged(self, container: Container) -> None:
        """Takes an ended container on which nothing rests, at any time after its application's recovery."""
        container.grant_stored = container.id is not None
        if isinstance(member := container.role, Member):
            container.application.groups[member.group].runs.setdefault(member.index, {})[member.retry] = container
        self._changed(container)
        self.retention.keep_container(container, is_inherited=True)

    def resume(self, application: Application) -> Steps[None]:
        """Draws again the consequences that a restart may have cut short."""
        yield from for_each((each for each in application.unheard if each.ending_stored), self._follow)
        attempt = application.attempt
        if application.mode is Mode.MASTER and attempt and attempt.master is None and not application.ended:
            if attempt.state in (AttemptState.SCHEDULED, AttemptState.ALLOCATED):
                self._attempts.ask_for_master(application)
            else:
                self._attempts.fail(application, "its master's YarnContainer is gone.", counts=False)
        self._attempts.sweep(application)
        self._members.recount(application)
        if application.speaks_hadoop and attempt:
            self._masters.resume(application)
        self.meter.adopt(application, self._clock())
        self._changed(application)
        self._let_go(application.unheard)

    def _restore_container(self, container: Container) -> None:
        application, attempt = container.application, container.application.attempt
        container.grant_stored = container.id is not None
        if isinstance(container.role, Member):
            application.groups[container.role.group].add(container.role, container)
        if attempt is not None and container.role == Master(attempt.number):
            attempt.master = container
            if container.id is not None:
                self._attempts.advance(application, AttemptState.ALLOCATED)
        if attempt is not None and container.id and container.id.attempt.number == attempt.number:
            attempt.last_container = max(attempt.last_container, container.id.number)
        if container.ending:
            application.unheard[container] = None
            if container.ending_number > application.tally.counted:
                application.bill(container)
        else:
            self._containers.add(container)
            self.resizes.resume(container)

    def _follow(self, container: Container) -> None:
        assert container.phase is Phase.COMPLETE
        if isinstance(container.role, Member):
            self._members.ended(container.role, container)
        elif container.is_master:
            self._attempts.master_ended(container)
        elif isinstance(container.role, Grant):
            self._masters.ended(container)

    def _let_go(self, containers: Iterable[Container]) -> None:
        self.scheduler.backlog.begin(for_each(containers, self._let_go_if_heard))

    def _let_go_if_heard(self, container: Container) -> None:
        if container.ending_stored and container in container.application.unheard and self._heard(container):
            self._containers.let_go(container)

    def _heard(self, container: Container) -> bool:
        application, role = container.application, container.role
        if application.removed:
            return True
        if container.ending_number > application.tally.stored:
            return False
        if application.ended:
            return True
        if isinstance(role, Member):
            return not application.groups[role.group].rests_on(role)
        return not is_news(container, application.attempt_number)
