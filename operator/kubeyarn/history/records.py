"""What the operator writes to the history store.

A ContainerRecord and a QueueAmounts are stored as their JSON, so a new field of theirs needs a default.
"""

from typing import Self

from msgspec import Raw, Struct

from kubeyarn.core.model.container import Container, Member
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.endings import Ending
from kubeyarn.core.scheduler.demand import Demand

MAX_DIAGNOSTICS = 8192


class Owner(Struct, frozen=True, array_like=True):
    """Whose a record is. When the store is full, whoever has the most loses their oldest."""

    namespace: str = ""
    user: str = ""


class EndedApplication(Struct, tag=True):
    """An application that has ended. A later record with the same UID replaces it."""

    uid: str
    id: str
    owner: Owner
    submitted_at: float
    finished_at: float
    terms: list[str]
    resource: Raw  # This is its YarnApplication, without its commands, its variables and its pod template.


class ContainerRecord(Struct, frozen=True, omit_defaults=True, rename="camel"):
    """What people are shown of a container."""

    id: str  # It is empty if the container was never granted.
    role: str
    size: dict[str, int]
    priority: int = 0
    node: str = ""
    node_id: str = ""
    granted_at: float | None = None
    started_at: float | None = None
    finished_at: float | None = None
    exit_status: int | None = None
    diagnostics: str = ""  # Until it has ended, this says what it waits for.
    ending_number: int = 0

    @classmethod
    def of(cls, container: Container) -> Self:
        member, ending = container.role, container.ending
        role = "master" if container.is_master else "task"
        return cls(
            str(container.id or ""),
            f"{member.group} {member.index}" if isinstance(member, Member) else role,
            dict(container.capability),
            container.request.priority,
            container.node or "",
            str(container.pod.node_id or ""),
            container.allocation.granted_at,
            container.started_at,
            container.finished_at,
            int(ending.exit_status) if ending else None,
            (ending.diagnostics if ending else container.obstacle)[:MAX_DIAGNOSTICS],
            container.ending_number,
        )

    @property
    def ending(self) -> Ending | None:
        return None if self.exit_status is None else Ending(self.exit_status, self.diagnostics)


class EndedContainer(Struct, tag=True):
    """A container's ending. It is written as it happens, since its resource may go long before its application's."""

    application_uid: str
    owner: Owner
    container: ContainerRecord


class Reading(Struct, tag=True):
    """All that an application has used up to a time. The store charges what is new, so a repeat does no harm."""

    application_uid: str
    owner: Owner
    queue: str
    ancestors: list[str]  # Their administrators may see the usage, even after the queue has gone.
    submitted_at: float
    at: float
    resource_seconds: dict[str, int]


class QueueAmounts(Struct, frozen=True):
    """A queue's figures, by resource."""

    used: dict[str, int]
    pending: dict[str, int]
    guarantee: dict[str, int]
    maximum: dict[str, int]

    @classmethod
    def of(cls, queue: Queue, demand: Demand) -> Self:
        return cls(*map(dict, (queue.occupied, demand.pending, queue.guarantee, queue.maximum)))


class QueueSample(Struct, tag=True):
    """A queue's figures from a time on, until its next sample."""

    queue: str
    at: float
    amounts: QueueAmounts


Record = EndedApplication | EndedContainer | Reading | QueueSample
