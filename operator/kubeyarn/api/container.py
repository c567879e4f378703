"""YarnContainer."""

from typing import Annotated

from pydantic import Field

from kubeyarn.api.launch import NO_PROGRAM, Launch
from kubeyarn.api.model import Model, Rule, unchanged
from kubeyarn.api.values import INT32_MAX, Amounts, Conditions, Name, Priority, Time, between
from kubeyarn.core.model.container import ResizeState
from kubeyarn.core.records.states import ContainerState

Count = Annotated[int, Field(ge=0, le=INT32_MAX)]


class MemberOf(Model):
    group: Annotated[str, Field(max_length=63)]
    """The group's name."""
    index: Count
    """The member's index in it."""
    retry: Count
    """How many runs of this index came before."""
    failures: Count
    """How many of those count towards the group's `retries`."""


class GrantOf(Model):
    priority: int
    """The priority of the ask."""
    allocation_request_id: int
    """Its allocation request id."""


class ContainerSpec(Launch):
    """A request for one container, and what to run in it. Changing its memory or vcores resizes it in place."""

    MUTABLE = frozenset({"stop", "resources"})
    ANEW = "delete the YarnContainer and apply it again"
    RULES = (
        Rule("self.stop || !oldSelf.stop", f"cannot be taken back; {ANEW}", "stop"),
        Rule("has(self.command) || has(self.grant) || has(self.master)", NO_PROGRAM, "command"),
        Rule(f"!has(self.grant) || ({unchanged('resources')})", "is for its master to change, over RPC", "resources"),
    )

    application: Name
    """The YarnApplication, in the same namespace. The container is pinned to that object when first seen."""
    attempt: Annotated[int, between(1, INT32_MAX)] | None = None
    """The attempt that asks. If it is not the current one the request is refused. Unset, the current one."""
    priority: Priority = 0
    """Within an application the smaller is served first."""
    stop: bool = False
    """Set it to stop the container, with exit status -105. Cannot be taken back."""
    master: bool | None = None
    """Set by the operator on an attempt's master. Refused if applied by hand."""
    member: MemberOf | None = None
    """Set by the operator on a group's member. Refused if applied by hand."""
    grant: GrantOf | None = None
    """Set by the operator on one that a master asked for over RPC. Refused if applied by hand."""


class Stopping(Model):
    exit_status: int
    """The exit status that it will end with."""
    diagnostics: str
    """Why."""


class ResizeStatus(Model):
    resources: Amounts
    """The size that was asked for."""
    state: ResizeState
    """Waiting for room in the queue, in progress on its node, or refused. It keeps its size if it is refused."""
    message: str = ""
    """Why it waits, or was refused."""


class ContainerStatus(Model):
    """What has become of it."""

    RULES = (
        Rule(
            "oldSelf.state != 'COMPLETE' || self.state == 'COMPLETE' && self.exitStatus == oldSelf.exitStatus",
            "a container ends only once",
        ),
    )

    state: ContainerState
    """NEW until something of its pod runs, then RUNNING, then COMPLETE."""
    exit_status: int
    """The process's exit code or one of YARN's negative statuses; -1000 until COMPLETE."""
    diagnostics: str = ""
    """Why it waits or how it ended, with the end of a failed container's output."""
    container_id: str | None = None
    """YARN's id of the container, once it is granted."""
    application_uid: str | None = None
    """The UID of the YarnApplication that it is pinned to."""
    attempt: int | None = None
    """The attempt that it was asked for in."""
    resources: Amounts | None = None
    """Its size, once it is granted."""
    version: int | None = None
    """How often it has been resized."""
    resize: ResizeStatus | None = None
    """A change of size that has not been made."""
    fallback: Amounts | None = None
    """What it shrinks back to unless its Hadoop master takes up its growth."""
    preemption_time: Time | None = None
    """A warning: it will be preempted then, unless room comes free in another way."""
    charged: Amounts | None = None
    """What its queue is charged for it, sidecars included."""
    pod: str | None = None
    """The name of its pod."""
    pod_uid: str | None = None
    """The UID of its pod. A pod that is recorded here is never made again."""
    node: str | None = None
    """Its node, once it has started there or has a reason to wait."""
    host: str | None = None
    """Its pod's address."""
    node_id: str | None = None
    """The host and port of its agent, if Hadoop's protocol launches it."""
    stopping: Stopping | None = None
    """Why its pod is being stopped."""
    grant_time: Time | None = None
    """When it was given its id and its room."""
    start_time: Time | None = None
    """When its process started."""
    finish_time: Time | None = None
    """When it ended."""
    ending_number: int | None = None
    """Its place among the endings of its application's containers."""
    retired: bool | None = None
    """True once it has ended and left the operator's memory. Its pod is then deleted."""
    observed_generation: int = 0
    """The generation of the spec that this status answers."""
    conditions: Conditions
    """Allocated, Running and Finished."""
