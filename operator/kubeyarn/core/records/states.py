"""The states of applications, attempts, containers and nodes."""

from enum import StrEnum


class ApplicationState(StrEnum):
    """YARN's states of an application (APP-1).

    A resource is saved before the operator sees it, so no time is spent in NEW_SAVING and SUBMITTED.
    """

    NEW = "NEW"
    NEW_SAVING = "NEW_SAVING"
    SUBMITTED = "SUBMITTED"
    ACCEPTED = "ACCEPTED"
    RUNNING = "RUNNING"
    FINISHED = "FINISHED"
    FAILED = "FAILED"
    KILLED = "KILLED"


FINAL_STATES = frozenset({ApplicationState.FINISHED, ApplicationState.FAILED, ApplicationState.KILLED})


class FinalStatus(StrEnum):
    """An application's result. One whose state is FINISHED may still have FAILED, if its master says so."""

    UNDEFINED = "UNDEFINED"
    SUCCEEDED = "SUCCEEDED"
    FAILED = "FAILED"
    KILLED = "KILLED"
    ENDED = "ENDED"


class AttemptState(StrEnum):
    """YARN's states of an attempt. In FINISHING its master has finished, but has not exited yet."""

    SCHEDULED = "SCHEDULED"
    ALLOCATED = "ALLOCATED"
    LAUNCHED = "LAUNCHED"
    RUNNING = "RUNNING"
    FINISHING = "FINISHING"
    FINISHED = "FINISHED"
    FAILED = "FAILED"
    KILLED = "KILLED"


class ContainerState(StrEnum):
    """The state of a container as clients see it."""

    NEW = "NEW"
    RUNNING = "RUNNING"
    COMPLETE = "COMPLETE"


class NodeState(StrEnum):
    """The state of a node as YARN's clients see it. Only a NodeManager can be SHUTDOWN."""

    RUNNING = "RUNNING"
    UNHEALTHY = "UNHEALTHY"
    DECOMMISSIONING = "DECOMMISSIONING"
    DECOMMISSIONED = "DECOMMISSIONED"
    LOST = "LOST"
    SHUTDOWN = "SHUTDOWN"


class Phase(StrEnum):
    """How far a container has come. It is finer than the ContainerState that clients see."""

    REQUESTED = "REQUESTED"
    ALLOCATED = "ALLOCATED"
    LOCALIZING = "LOCALIZING"
    RUNNING = "RUNNING"
    COMPLETE = "COMPLETE"


class Completion(StrEnum):
    """How far a container's ending has come on its way to etcd, to its master, and out of the cluster."""

    NONE = "NONE"  # The container has not ended.
    UNSTORED = "UNSTORED"  # It has ended in memory only, so nothing may follow from that yet.
    STORED = "STORED"  # Its YarnContainer has the ending, and is still needed as the record of it.
    ACKNOWLEDGED = "ACKNOWLEDGED"  # Its Hadoop master has shown that it received the ending.
    RETAINED = "RETAINED"  # Nothing depends on it any more, and it is kept for people to look at.
    SURPLUS = "SURPLUS"  # It is past the bounds on what is kept, and is removed once its logs are stored.


# CONT-1: a container that still fetches its files already shows RUNNING.
PUBLIC_STATE = {
    Phase.REQUESTED: ContainerState.NEW,
    Phase.ALLOCATED: ContainerState.NEW,
    Phase.LOCALIZING: ContainerState.RUNNING,
    Phase.RUNNING: ContainerState.RUNNING,
    Phase.COMPLETE: ContainerState.COMPLETE,
}
