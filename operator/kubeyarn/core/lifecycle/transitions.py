"""The moves that applications, attempts and containers may make. A state with no row is final."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TypeVar

from kubeyarn.core.records.states import ApplicationState, AttemptState, Completion, Phase

State = TypeVar("State", bound=StrEnum)


def _table(states: type[State], **moves: str) -> Mapping[State, frozenset[State]]:
    return {states[source]: frozenset(map(states, targets.split())) for source, targets in moves.items()}


APPLICATION_MOVES = _table(
    ApplicationState,
    NEW="ACCEPTED FAILED",
    ACCEPTED="RUNNING FINISHED FAILED KILLED",
    RUNNING="ACCEPTED FINISHED FAILED KILLED",
)

# A pod can pass several stages between two reports, so a state may be skipped. None is ever gone back to.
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

# What follows COMPLETE. Only a container that a Hadoop master was told about passes through ACKNOWLEDGED.
COMPLETION_MOVES = _table(
    Completion,
    NONE="UNSTORED",
    UNSTORED="STORED",
    STORED="ACKNOWLEDGED RETAINED SURPLUS",
    ACKNOWLEDGED="RETAINED SURPLUS",
    RETAINED="SURPLUS",
)


def move(table: Mapping[State, frozenset[State]], source: State, target: State) -> State:
    """Gives the target, or raises ValueError if the table has no such move."""
    if target not in table.get(source, ()):
        raise ValueError(f"{type(source).__name__} cannot go from {source} to {target}")
    return target
