"""The states of applications, attempts and containers, and the moves between them."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TypeVar


class ApplicationState(StrEnum):
    """APP-1. A resource is saved before we see it, so NEW_SAVING and SUBMITTED pass in no time."""

    NEW = "NEW"
    NEW_SAVING = "NEW_SAVING"
    SUBMITTED = "SUBMITTED"
    ACCEPTED = "ACCEPTED"
    RUNNING = "RUNNING"
    FINISHED = "FINISHED"
    FAILED = "FAILED"
    KILLED = "KILLED"


class FinalStatus(StrEnum):
    UNDEFINED = "UNDEFINED"
    SUCCEEDED = "SUCCEEDED"
    FAILED = "FAILED"
    KILLED = "KILLED"
    ENDED = "ENDED"


class AttemptState(StrEnum):
    SCHEDULED = "SCHEDULED"
    ALLOCATED = "ALLOCATED"
    LAUNCHED = "LAUNCHED"
    RUNNING = "RUNNING"
    FINISHING = "FINISHING"
    FINISHED = "FINISHED"
    FAILED = "FAILED"
    KILLED = "KILLED"


class ContainerState(StrEnum):
    NEW = "NEW"
    RUNNING = "RUNNING"
    COMPLETE = "COMPLETE"


class NodeState(StrEnum):
    RUNNING = "RUNNING"
    UNHEALTHY = "UNHEALTHY"
    DECOMMISSIONING = "DECOMMISSIONING"
    DECOMMISSIONED = "DECOMMISSIONED"
    LOST = "LOST"


class Phase(StrEnum):
    """Where a container is, more finely than its public state."""

    REQUESTED = "REQUESTED"
    ALLOCATED = "ALLOCATED"
    LOCALIZING = "LOCALIZING"
    RUNNING = "RUNNING"
    COMPLETE = "COMPLETE"


State = TypeVar("State", bound=StrEnum)


def _table(states: type[State], **moves: str) -> Mapping[State, frozenset[State]]:
    return {states[source]: frozenset(map(states, targets.split())) for source, targets in moves.items()}


APPLICATION_MOVES = _table(
    ApplicationState,
    NEW="ACCEPTED FAILED",
    ACCEPTED="RUNNING FINISHED FAILED KILLED",
    RUNNING="ACCEPTED FINISHED FAILED KILLED",
)
# A pod can pass several stages between two looks, so states may be skipped, but never gone back to.
ATTEMPT_MOVES = _table(
    AttemptState,
    SCHEDULED="ALLOCATED LAUNCHED RUNNING FINISHED FAILED KILLED",
    ALLOCATED="LAUNCHED RUNNING FINISHING FINISHED FAILED KILLED",
    LAUNCHED="RUNNING FINISHING FINISHED FAILED KILLED",
    RUNNING="FINISHING FINISHED FAILED KILLED",
    FINISHING="FINISHED",
)
CONTAINER_MOVES = _table(
    Phase,
    REQUESTED="ALLOCATED COMPLETE",
    ALLOCATED="LOCALIZING RUNNING COMPLETE",
    LOCALIZING="RUNNING COMPLETE",
    RUNNING="COMPLETE",
)

# CONT-1: a container that still fetches its files already shows RUNNING.
PUBLIC_STATE = {
    Phase.REQUESTED: ContainerState.NEW,
    Phase.ALLOCATED: ContainerState.NEW,
    Phase.LOCALIZING: ContainerState.RUNNING,
    Phase.RUNNING: ContainerState.RUNNING,
    Phase.COMPLETE: ContainerState.COMPLETE,
}


def move(table: Mapping[State, frozenset[State]], source: State, target: State) -> State:
    if target not in table.get(source, ()):
        raise ValueError(f"{type(source).__name__} cannot go from {source} to {target}")
    return target
