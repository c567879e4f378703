"""Masters that speak Hadoop's protocol: their asks, what they are told, and their silence."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from kubeyarn.core.application import Application, Contact, Mode
from kubeyarn.core.attempts import Attempts
from kubeyarn.core.container import Container, Grant
from kubeyarn.core.containers import Containers
from kubeyarn.core.endings import Verdict, aborted
from kubeyarn.core.ids import ContainerId
from kubeyarn.core.limits import Limits
from kubeyarn.core.nodes import Node
from kubeyarn.core.registration import Allocation, Registration, Row, Want
from kubeyarn.core.states import AttemptState, NodeState, Phase

RELEASED = aborted("Container released by application")
CANCELLED = aborted("Its master no longer wanted it.")
FORGOTTEN = aborted("The operator restarted before it was granted; its master asks again.")


class Masters:
    def __init__(self, containers: Containers, attempts: Attempts, limits: Limits, clock: Callable[[], float]) -> None:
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

    def allocate(
        self,
        application: Application,
        wants: Iterable[Want],
        releases: Iterable[ContainerId],
        nodes: Mapping[str, Node],
    ) -> Allocation:
        registration = application.registration
        assert registration is not None
        for container in registration.told:
            container.heard = True
        if application.ended:
            return Allocation([], [], [])  # AM-6
        for identity in releases:
            if released := application.by_id.get(identity):
                self._containers.stop(released, RELEASED)
        for want in wants:
            self._want(application, registration, want)
        granted = [each for each in registration.ready if not (each.stopping or each.ending)]
        for container in granted:
            del registration.ready[container]
            self._containers.hand_over(container)
        registration.told = [
            each for each in application.unheard if each.ending_stored and is_news(each, application.attempt_number)
        ]
        known, registration.nodes = registration.nodes, nodes
        return Allocation(granted, list(registration.told), [] if known is nodes else _changes(known, nodes))

    def carry_on(self, container: Container) -> None:
        """Has the row's next container waiting, now that this one has room."""
        if (registration := container.application.registration) and (row := _row_of(container)):
            self._fill(container.application, registration, row)

    def ready(self, container: Container) -> None:
        """Its address is stored, so it can be given. The count falls now, before the master knows (ALLOC-2)."""
        registration, row = container.application.registration, _row_of(container)
        if registration and row and not (container.stopping or container.ending):
            del row.coming[container]
            row.count, row.losses = row.count - 1, 0
            registration.ready[container] = row
            self._fill(container.application, registration, row)

    def ended(self, container: Container) -> None:
        """One that the master never received is asked for again (ALLOC-12)."""
        application, registration = container.application, container.application.registration
        if registration is None:
            return
        if row := _row_of(container):
            del row.coming[container]
        elif (row := registration.ready.pop(container, None)) and row.want.count:  # Unless it was cancelled since.
            row = registration.rows.setdefault(row.want.grant, Row(row.want, 0))
            row.count += 1
        else:
            return
        row.losses += 1
        row.not_before = container.backoff(row.losses, self._clock())
        self._fill(application, registration, row)

    def resume(self, application: Application) -> None:
        """Asks are not stored, so a pod that was only on its way belongs to none."""
        self.ping(application)
        for container in list(application.live):
            if not isinstance(container.role, Grant):
                continue
            if not container.acquired:
                container.heard = True
                self._containers.stop(container, FORGOTTEN)
            elif container.phase is Phase.ALLOCATED:
                self._containers.doubt(container)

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

    def _want(self, application: Application, registration: Registration, want: Want) -> None:
        """A count replaces the one before it, and so does a size (ALLOC-1)."""
        row = registration.rows.setdefault(want.grant, Row(want, 0))
        if row.want.size != want.size:
            self._cancel(row, keep=0)
        row.want, row.count = want, want.count
        self._fill(application, registration, row)

    def _fill(self, application: Application, registration: Registration, row: Row) -> None:
        want = row.want
        self._cancel(row, keep=row.count)
        is_waiting = bool(row.coming) and next(reversed(row.coming)).id is None
        if not row.count:
            del registration.rows[want.grant]
        elif len(row.coming) < row.count and not is_waiting and not application.ended:
            container = Container(application, want.charge, application.attempt_number, want.grant)
            container.priority, container.asked, container.not_before = want.grant.priority, want.size, row.not_before
            row.coming[container] = None
            self._containers.add(container)

    def _cancel(self, row: Row, keep: int) -> None:
        while len(row.coming) > keep:
            container, _ = row.coming.popitem()
            container.heard = True
            self._containers.stop(container, CANCELLED)


def is_news(container: Container, attempt: int) -> bool:
    """Whether the master of this attempt has yet to hear how the container ended."""
    if not isinstance(container.role, Grant) or container.heard or container.id is None:
        return False
    assert container.ending is not None
    # A pod that cannot start is told too, or a wrong image would keep its master waiting for ever.
    matters = container.acquired or container.ending.verdict is Verdict.FAILED
    return matters and (container.attempt == attempt or container.application.keep_containers)


def _row_of(container: Container) -> Row | None:
    registration, role = container.application.registration, container.role
    row = registration.rows.get(role) if registration and isinstance(role, Grant) else None
    return row if row and container in row.coming else None


def _changes(old: Mapping[str, Node], new: Mapping[str, Node]) -> list[Node]:
    gone = [replace(node, state=NodeState.DECOMMISSIONED) for name, node in old.items() if name not in new]
    return gone + [node for name, node in new.items() if name not in old or old[name].state is not node.state]
