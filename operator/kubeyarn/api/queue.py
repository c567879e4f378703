"""YarnQueue."""

from typing import Annotated

from pydantic import Field

from kubeyarn.api.model import Model, Rule
from kubeyarn.api.pod_schema import PodTemplate
from kubeyarn.api.values import Amounts, Bound, Image, Name, Size
from kubeyarn.core.queues import QueueLimits

NameList = Annotated[list[Name], Field(max_length=1024)]


class Maximum(Bound):
    RULES = (
        Rule(
            "has(self.percent) != (has(self.memory) || has(self.vcores) || has(self.extended))",
            "needs either percent or resources, such as {percent: 50} or {memory: 64Gi, vcores: 32}",
        ),
    )

    percent: Annotated[float, Rule("self > 0.0 && self <= 100.0", "must be above 0 and at most 100")] | None = None
    """A share of the cluster's capacity."""


class Leave(Model):
    host_access: bool = False
    """Host namespaces, host ports, and hostPath, nfs and inline csi volumes."""
    privileged: bool = False
    """Privileged containers, capabilities past the baseline, unconfined profiles, sysctls and runtime classes."""
    service_accounts: NameList | None = None
    """Service accounts besides `default`."""
    priority_classes: NameList | None = None
    """Priority classes."""


class Submissions(Model):
    namespace: Name | None = None
    """Where they run. Unset, the first served namespace that the queue takes."""
    pod_template: PodTemplate | None = None
    """Their pod template, such as the volume on which clients stage files. It needs `allow` like any other."""


class QueueSpec(Model):
    """A queue's limits. Every field may change; containers that run are not touched."""

    maximum: Maximum | None = None
    """The most that its containers may hold together. Unset, the whole cluster."""
    max_container: Bound | None = None
    """The largest container. The operator's own limit holds as well."""
    max_master_percent: Annotated[
        float, Rule("self > 0.0 && self < 100.0", "must be above 0 and below 100, to leave room for workers")
    ] = 10
    """The share of the maximum that masters may hold. One master is always let through."""
    namespaces: NameList | None = None
    """The namespaces that may submit. Unset, every one that the operator serves."""
    image: Image | None = None
    """The image of containers for which neither they nor their application name one."""
    allow: Leave | None = None
    """What pod templates may use besides the allow-list. Unset, nothing."""
    submissions: Submissions | None = None
    """What applications that are submitted over Hadoop RPC get, since they cannot say it themselves."""
    resource_profiles: Annotated[dict[str, Size], Field(max_length=64)] | None = None
    """Sizes by name, which Hadoop's masters may ask by. `minimum` and `maximum` are added."""

    def to_limits(self) -> QueueLimits:
        maximum = self.maximum or Maximum()
        return QueueLimits(
            max_master_percent=self.max_master_percent,
            maximum_percent=maximum.percent or 100,
            maximum=maximum.to_resource(),
            max_container=(self.max_container or Bound()).to_resource(),
        )


class QueueStatus(Model):
    """The queue's use."""

    maximum: Amounts
    """The maximum in force, given the cluster's capacity."""
    used: Amounts
    """What its containers hold."""
    used_by_masters: Amounts
    """What its masters hold."""
    observed_generation: int
    """The generation of the spec that this status answers."""
