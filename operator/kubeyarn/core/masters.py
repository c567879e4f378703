"""Masters that speak Hadoop's protocol: their asks, what they are told, and their silence."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from kubeyarn.core import blacklists
from kubeyarn.core.absences import Absences
from kubeyarn.core.application import Application, Contact, Mode
from kubeyarn.core.attempts import Attempts
from kubeyarn.core.capacity import Capacity
from kubeyarn.core.container import Container, Grant
from kubeyarn.core.containers import Containers
from kubeyarn.core.endings import Ending, Verdict, aborted
from kubeyarn.core.ids import ContainerId
from kubeyarn.core.limits import Limits
from kubeyarn.core.locality import Locality
from kubeyarn.core.nodes import Node
from kubeyarn.core.placement import Placement
from kubeyarn.core.registration import Allocation, Registration, Row, Wishes
from kubeyarn.core.states import AttemptState, NodeState, Phase

RELEASED = aborted("Container released by application")
CANCELLED = aborted("Its master no longer wanted it.")
FORGOTTEN = aborted("The operator restarted before it was granted, and it answers none of its master's asks since.")
# How many agents' addresses an application is remembered to have had.
MAX_ADDRESSES = 10_000


class Masters:
    def __init__(
        self,
        containers: Containers,
        attempts: Attempts,
        absences: Absences,
        capacity: Capacity,
        limits: Limits,
        clock: Callable[[], float],
    ) -> None:
        self._capacity = capacity
        self._absences = absences
        self._containers = containers
        self._attempts = attempts
        self._limits = limits
        self._clock = clock

    def ping(self, application: Application) -> None:
        assert application.attempt is not None
        application.attempt.heard_at = self._clock()

    def register(self, application: Application, contact: Contact, nodes: Mapping[str, Node]) -> list[Container]:
        """The containers that the master inherits (AM-11)."""
        attempt = application.attempt
        assert attempt is not None
        if attempt.registration is None:
            attempt.registration = Registration(nodes)
        attempt.registration.told.clear()
        if not application.ended:
            self._attempts.describe(application, contact)
            self._attempts.advance(application, AttemptState.RUNNING)
        held = (each for each in application.live if each.acquired and not each.stopping)
        return list(held) if application.keep_containers else []

    def wish(
        self,
        application: Application,
        wishes: Wishes,
        releases: Iterable[ContainerId],
        nodes: Mapping[str, Node],
    ) -> list[Container]:
        """Gives those whose endings the master has now shown that it heard."""
        attempt, registration = application.attempt, application.registration
        assert attempt is not None and registration is not None
        for container in registration.told:
            container.heard = True
        if not application.ended:
            for identity in releases:
                if released := application.by_id.get(identity):
                    self._containers.stop(released, RELEASED)
            if wishes:
                self._wish(application, registration, wishes, nodes)
        # A master that registers again sends all its asks in its first call.
        self._absences.end(application)
        while attempt.unclaimed:
            for container in attempt.unclaimed.popitem()[1]:
                self._discard(container, FORGOTTEN)
        return registration.told

    def allocation(self, application: Application, nodes: Mapping[str, Node]) -> Allocation:
        registration = application.registration
        assert registration is not None
        if application.ended:
            return Allocation([], [], [])  # AM-6
        granted = [each for each in registration.ready if not (each.stopping or each.ending)]
        for container in granted:
            registration.ready.pop(container).met.pop(container, None)
            self._containers.hand_over(container)
        registration.told = [
            each for each in application.unheard if each.ending_stored and is_news(each, application.attempt_number)
        ]
        known, registration.nodes = registration.nodes, nodes
        resized = {each: grew for each, grew in registration.resized.items() if each.is_size_stored or each.ending}
        for container in resized:
            del registration.resized[container]
        return Allocation(granted, list(registration.told), [] if known is nodes else _changes(known, nodes), resized)

    def placement(self, container: Container, nodes: Mapping[str, Node]) -> Placement | None:
        """Chosen at the grant, when it is known where those before it went. None if no node will do."""
        registration, row = container.application.registration, _row_of(container)
        if registration is None or row is None:
            return container.placement
        application, avoid = container.application, registration.avoid
        if application.needs_shuffle and self._capacity.without_shuffle:
            avoid |= self._capacity.without_shuffle
        wanted = Placement(row.want.label, (), row.want.is_strict, avoid, application.needs)
        if locality := registration.localities.get(row.want.grant):
            return locality.next(wanted, row.count - len(row.coming) + 1, row.coming, nodes)
        return None if wanted.is_strict else wanted

    def carry_on(self, container: Container) -> None:
        """Has the row's next container waiting, now that this one has room."""
        if (registration := container.application.registration) and (row := _row_of(container)):
            self._fill(container.application, registration, row)

    def ready(self, container: Container, nodes: Mapping[str, Node]) -> None:
        """Its address is stored, so it can be given. The count falls now, before the master knows (ALLOC-2)."""
        registration, row = container.application.registration, _row_of(container)
        _remember(container)
        if registration and row and not (container.stopping or container.ending):
            del row.coming[container]
            row.count, row.losses = row.count - 1, 0
            registration.ready[container] = row
            if (node := nodes.get(container.node or "")) and (locality := registration.localities.get(row.want.grant)):
                row.met[container] = locality.take(node)
            self._fill(container.application, registration, row)

    def ended(self, container: Container) -> None:
        """One that the master never received is asked for again (ALLOC-12)."""
        application, registration = container.application, container.application.registration
        if registration is None:
            return
        if row := _row_of(container):
            del row.coming[container]
        elif (row := registration.ready.pop(container, None)) and row.want.count:  # Unless it was cancelled since.
            for name, relax in row.met.pop(container, {}).items():
                locality = registration.localities.setdefault(row.want.grant, Locality())
                locality.put(name, locality.counts[name] + 1, relax=relax)
            row = registration.rows.setdefault(row.want.grant, Row(row.want, 0))
            row.count += 1
        else:
            return
        row.losses += 1
        row.not_before = container.backoff(row.losses, self._clock())
        self._fill(application, registration, row)

    def resume(self, application: Application) -> None:
        """Asks are not stored. A pod on its way waits for one if it has a node, which alone shows where it may be."""
        assert application.attempt is not None
        self.ping(application)
        application.has_started = application.tally.counts[Verdict.SUCCEEDED] > 0
        if application.asked_before and application.attempt.state is AttemptState.RUNNING:
            self._absences.begin(application)
        for container in list(application.live):
            if not isinstance(container.role, Grant):
                continue
            _remember(container)
            application.has_started |= container.started_at is not None
            if container.acquired:
                if container.phase is Phase.ALLOCATED:
                    self._containers.doubt(container)
            elif container.node and not container.stopping:
                container.is_unclaimed = True
                application.attempt.unclaimed.setdefault(container.role, []).append(container)
            else:
                self._discard(container, FORGOTTEN)

    def tick(self, application: Application) -> None:
        """AM-7."""
        attempt = application.attempt
        if attempt is None or attempt.state not in (AttemptState.LAUNCHED, AttemptState.RUNNING):
            return
        registered = attempt.state is AttemptState.RUNNING
        most = self._limits.master_expiry if registered else self._limits.register_expiry
        attempt.heard_at = attempt.heard_at or self._clock()
        if self._clock() - attempt.heard_at >= most:
            silence = "sent no heartbeat for" if registered else "did not register within"
            who = "its unmanaged master" if application.mode is Mode.UNMANAGED else "its master"
            self._attempts.fail(application, f"{who} timed out: it {silence} {most:g} s.", counts=True)
            application.timed_out = application.ended

    def _wish(
        self, application: Application, registration: Registration, wishes: Wishes, nodes: Mapping[str, Node]
    ) -> None:
        def node_of(name: str) -> str:
            """A master knows a container's host by its pod's address."""
            return application.addresses[name][1] if name in application.addresses and name not in nodes else name

        for place in wishes.places:
            locality = registration.localities.setdefault(place.grant, Locality())
            locality.put(node_of(place.name), place.count, relax=place.relax)
        for want in wishes.wants:  # A count replaces the one before it, and so does a size (ALLOC-1).
            row = registration.rows.setdefault(want.grant, Row(want, 0))
            if (row.want.size, row.want.label) != (want.size, want.label):
                self._cancel(row, keep=0)
            row.want, row.count = want, want.count
        touched = [each.grant for each in wishes.wants] + [each.grant for each in wishes.places]
        if wishes.shun or wishes.forgive:
            registration.blacklist |= {name: node_of(name) for name in wishes.shun}
            for name in wishes.forgive:
                registration.blacklist.pop(name, None)
            registration.blacklist = dict(list(registration.blacklist.items())[-blacklists.MAX_NAMES :])
            registration.avoid = blacklists.avoided(application, registration.blacklist, self._capacity.usable)
            touched += registration.rows
        for grant in dict.fromkeys(touched):
            if grant in registration.rows:
                row = registration.rows[grant]
                for container in [each for each in row.coming if not _suits(each, row, registration, nodes)]:
                    self._drop(row, container)
                self._claim(application, registration, row, nodes)
                self._fill(application, registration, row)
        registration.localities = {grant: each for grant, each in registration.localities.items() if each.counts}

    def _claim(self, application: Application, registration: Registration, row: Row, nodes: Mapping[str, Node]) -> None:
        """Or each restart would hand their room to younger applications."""
        assert application.attempt is not None
        want = row.want
        for container in application.attempt.unclaimed.pop(want.grant, ()):
            node, is_over = nodes.get(container.node or ""), container.stopping or container.ending
            is_alike = node and (node.label, container.asked, container.size) == (want.label, want.size, want.charge)
            # A strict ask has a count for each place, which only pods that were made for it keep to.
            if is_alike and not (is_over or want.is_strict) and _suits(container, row, registration, nodes):
                row.coming[container], container.is_unclaimed = None, False
                self._containers.touch(container)
            else:
                self._discard(container, FORGOTTEN)

    def _fill(self, application: Application, registration: Registration, row: Row) -> None:
        want = row.want
        self._cancel(row, keep=row.count)
        is_waiting = bool(row.coming) and next(reversed(row.coming)).id is None
        if not row.count:
            del registration.rows[want.grant]
        elif len(row.coming) < row.count and not is_waiting and not application.ended:
            container = Container(application, want.charge, application.attempt_number, want.grant)
            container.priority, container.asked, container.not_before = want.grant.priority, want.size, row.not_before
            container.placement = Placement(want.label)
            row.coming[container] = None
            self._containers.add(container)

    def _cancel(self, row: Row, keep: int) -> None:
        while len(row.coming) > keep:
            self._drop(row, next(reversed(row.coming)))

    def _drop(self, row: Row, container: Container) -> None:
        del row.coming[container]
        self._discard(container, CANCELLED)

    def _discard(self, container: Container, why: Ending) -> None:
        """Its master never had it, and so need not hear of it."""
        if not container.ending_stored:
            container.heard = True
            self._containers.stop(container, why)


def is_news(container: Container, attempt: int) -> bool:
    """Whether the master of this attempt has yet to hear how the container ended."""
    if not isinstance(container.role, Grant) or container.heard or container.id is None:
        return False
    assert container.ending is not None
    # A pod that cannot start is told too, or a wrong image would keep its master waiting for ever.
    matters = container.acquired or container.ending.verdict is Verdict.FAILED
    return matters and (container.attempt == attempt or container.application.keep_containers)


def _suits(container: Container, row: Row, registration: Registration, nodes: Mapping[str, Node]) -> bool:
    """Whether a pod on its way still answers the ask. A pod's affinity cannot be changed."""
    if container.id is None:
        return True
    locality, given = registration.localities.get(row.want.grant, Locality()), container.placement
    if node := nodes.get(container.node or ""):
        return registration.avoid.isdisjoint((node.name, node.rack)) and (
            not row.want.is_strict or locality.names(node)
        )
    is_named = not given.is_strict or all(locality.counts[name] for name in given.places)
    is_avoiding = (
        given.avoid >= registration.avoid if container.application.needs_shuffle else given.avoid == registration.avoid
    )
    return is_named and is_avoiding and given.is_strict == row.want.is_strict


def _remember(container: Container) -> None:
    addresses, node_id = container.application.addresses, container.node_id
    if node_id and container.node and not container.application.ended:
        addresses.pop(node_id.host, None)
        addresses[node_id.host] = node_id, container.node
        if len(addresses) > MAX_ADDRESSES:
            del addresses[next(iter(addresses))]


def _row_of(container: Container) -> Row | None:
    registration, role = container.application.registration, container.role
    row = registration.rows.get(role) if registration and isinstance(role, Grant) else None
    return row if row and container in row.coming else None


def _changes(old: Mapping[str, Node], new: Mapping[str, Node]) -> list[Node]:
    gone = [node for name, node in old.items() if name not in new and node.state is not NodeState.DECOMMISSIONED]
    others = [node for name, node in new.items() if old.get(name) is not node]
    changed = [node for node in others if node.name not in old or old[node.name].standing != node.standing]
    return [replace(node, state=NodeState.DECOMMISSIONED) for node in gone] + changed
