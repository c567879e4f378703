"""The spec and the status of a YarnContainer."""

from typing import Annotated

from pydantic import Field

from kubeyarn.api.launch import NO_PROGRAM, Launch
from kubeyarn.api.model import Model, Rule, unchanged
from kubeyarn.api.values import INT32_MAX, Amounts, Conditions, Name, Priority, Time, between
from kubeyarn.core.model.container import ResizeState
from kubeyarn.core.records.states import ContainerState

Count = Annotated[int, Field(ge=0, le=INT32_MAX)]


class MemberOf(Model):
    """Identifies one run of a member of a group."""

    group: Annotated[str, Field(max_length=63)]
    """The group's name."""
    index: Count
    """The member's index in the group."""
    retry: Count
    """How many runs of this index came before this one."""
    failures: Count
    """How many of those earlier runs count towards the group's `retries`."""


class GrantOf(Model):
    """Identifies the ask of a Hadoop master that a container was granted for."""

    priority: int
    """The priority of the ask."""
    allocation_request_id: int
    """The allocation request id of the ask."""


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
    """The name of a YarnApplication in the same namespace.

    The container is pinned to the object that has this name when the operator first sees it.
    """
    attempt: Annotated[int, between(1, INT32_MAX)] | None = None
    """The attempt that asks for the container. Any but the current one is refused. If unset, it is the current one."""
    priority: Priority = 0
    """Within an application, the request with the smaller number is served first."""
    stop: bool = False
    """Set it to stop the container, with exit status -105. It cannot be taken back."""
    master: bool | None = None
    """The operator sets this on an attempt's master. A container that is applied by hand with it is refused."""
    member: MemberOf | None = None
    """The operator sets this on a group's member. A container that is applied by hand with it is refused."""
    grant: GrantOf | None = None
    """The operator sets this if a master asked over RPC. A container that is applied by hand with it is refused."""


class Stopping(Model):
    """How a container will end once its pod has stopped."""

    exit_status: int
    """The exit status that the container will end with."""
    diagnostics: str
    """Why the container is being stopped."""


class EarlierUsage(Model):
    """What a container used before its charge last changed."""

    until: Time
    """When its charge last changed."""
    resource_seconds: dict[str, int]
    """The amount of each resource times the seconds for which it was held. Memory is in MiB."""


class ResizeStatus(Model):
    """A resize that is not done yet, or that was refused."""

    resources: Amounts
    """The size that was asked for."""
    state: ResizeState
    """Whether the resize waits for capacity in the queue, is in progress on the node, or was refused.

    After a refusal the container keeps its size.
    """
    message: str = ""
    """Why the resize waits or was refused."""


class ContainerStatus(Model):
    """The state of the container, as the operator last stored it."""

    RULES = (
        Rule(
            "oldSelf.state != 'COMPLETE' || self.state == 'COMPLETE' && self.exitStatus == oldSelf.exitStatus",
            "a container ends only once",
        ),
    )

    state: ContainerState
    """It is NEW until some part of its pod runs, then RUNNING, and then COMPLETE."""
    exit_status: int
    """The process's exit code, or one of YARN's negative statuses. It is -1000 until the state is COMPLETE."""
    diagnostics: str = ""
    """Why the container waits or how it ended. If it failed, this includes the end of its output."""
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
    """A change of size that is not done yet, or that was refused."""
    fallback: Amounts | None = None
    """The size that it shrinks back to, unless its Hadoop master confirms the growth with its agent."""
    preemption_time: Time | None = None
    """A warning that it will be preempted at this time, unless capacity comes free in another way."""
    charged: Amounts | None = None
    """What its queue is charged for it, sidecars included."""
    pod: str | None = None
    """The name of its pod."""
    pod_uid: str | None = None
    """The UID of its pod. A pod that is recorded here is never created again."""
    first_container_in_pod: str | None = None
    """The id of the first container that had its pod, if that was another."""
    serves_shuffle: bool | None = None
    """True if its agent runs Spark's shuffle service, for which its pod may stay after the container has ended."""
    node: str | None = None
    """Its node, or the NodeId of a stock NodeManager. It is shown once the container has started or has to wait."""
    host: str | None = None
    """The address of its pod, or of its NodeManager."""
    node_id: str | None = None
    """The host and port of its agent or its NodeManager, if Hadoop's protocol launches it."""
    stopping: Stopping | None = None
    """Why its pod is being stopped."""
    grant_time: Time | None = None
    """When it was granted, which gave it its id and charged its queue."""
    earlier_usage: EarlierUsage | None = None
    """What it used before it was last resized."""
    start_time: Time | None = None
    """When its process started."""
    finish_time: Time | None = None
    """When it ended."""
    ending_number: int | None = None
    """Its place among the endings of its application's containers."""
    retired: bool | None = None
    """True once it has ended and left the operator's memory. Its pod is then deleted."""
    observed_generation: int = 0
    """The generation of the spec that this status reflects."""
    conditions: Conditions
    """The conditions Allocated, Running and Finished."""
