"""The status of a YarnQueue."""

from typing import Annotated, Literal

from pydantic import WithJsonSchema

from kubeyarn.api.model import Json, Model
from kubeyarn.api.values import Amounts, Conditions

_ANY_OBJECT = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}


class ApplicationCounts(Model):
    """A queue's live applications, by state."""

    running: int
    """How many applications are RUNNING."""
    accepted: int
    """How many applications are ACCEPTED, and so wait for their turn or for their master."""


class Waiting(Model):
    """The containers that wait for one reason."""

    reason: str
    """Why the containers wait."""
    containers: int
    """How many containers wait for this reason."""


class LabelCapacityStatus(Model):
    """A queue's part of the nodes that have one node label."""

    label: str
    """The node label. It is empty for the nodes of all other labels, and of none."""
    guarantee: Amounts
    """The guarantee in force there."""
    maximum: Amounts
    """The maximum in force there."""
    used: Amounts
    """What its containers hold there."""


class WarmPodsStatus(Model):
    """The state of a queue's warm pods."""

    ready: int
    """How many pods are ready for a container."""
    starting: int
    """How many pods are still starting."""
    message: str | None = None
    """Why there are fewer pods than the spec asks for."""


class QueueStatus(Model):
    """The usage of the queue and all those below it. A queue that has never been in force has only conditions."""

    path: str | None = None
    """Its path in YARN."""
    state: Literal["RUNNING", "DRAINING", "STOPPED"] | None = None
    """The queue's state. It is DRAINING if it takes no new applications but still has some."""
    guarantee: Amounts | None = None
    """The guarantee in force, given the cluster's capacity."""
    maximum: Amounts | None = None
    """The maximum in force."""
    used: Amounts | None = None
    """What its containers and its idle pods hold."""
    label_capacities: list[LabelCapacityStatus] | None = None
    """The same three figures for each node label, if any queue has capacity under one."""
    used_by_masters: Amounts | None = None
    """What its masters hold."""
    pending: Amounts | None = None
    """The resources that have been asked for and are not granted yet."""
    pending_containers: int | None = None
    """How many containers have been asked for and are not granted yet."""
    waiting: list[Waiting] | None = None
    """The five commonest reasons why containers wait."""
    applications: ApplicationCounts | None = None
    """Its live applications."""
    warm_pods: WarmPodsStatus | None = None
    """The warm pods of this queue itself. They are not counted in `used`."""
    in_force: Annotated[Json, WithJsonSchema(_ANY_OBJECT)] | None = None
    """The last valid spec, which stays in force while a newer one has a fault."""
    observed_generation: int
    """The generation of the spec that this status reflects."""
    conditions: Conditions | None = None
    """The condition Ready. It is false, and says why, while the spec is not in force or a deletion waits."""
