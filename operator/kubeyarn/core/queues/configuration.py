"""What an administrator has set for a queue."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.records.resources import Resource

ROOT, DEFAULT = "root", "default"
ANY_LABEL = "*"
# The partition with this name has the nodes of all labels under which no queue has capacity.
DEFAULT_PARTITION = ""


@dataclass(frozen=True, slots=True)
class PartitionCapacity:
    """A queue's guarantee and maximum on the nodes of one label. Each is either a percentage or fixed amounts."""

    guarantee_percent: float = 0
    guarantee: Resource = field(default_factory=Resource)
    maximum_percent: float = 100
    maximum: Resource = field(default_factory=Resource)


@dataclass(frozen=True, slots=True)
class AutoCreation:
    """The limits on the queues that a parent makes on demand."""

    depth: int
    max_queues: int
    labels: tuple[str, ...] = ()  # The template has capacity under these node labels.


@dataclass(frozen=True, slots=True)
class MappingRule:
    """A queue mapping. If it has neither a user nor a group, it applies to everybody."""

    queue: str
    user: str | None = None
    group: str | None = None
    may_create: bool = True


@dataclass(frozen=True, slots=True)
class QueueConfiguration:
    """A queue's settings, with those that it inherits filled in. api/queue.py explains each of them."""

    max_master_percent: float = 10
    maximum_percent: float = 100
    maximum: Resource = field(default_factory=Resource)
    max_container: Resource = field(default_factory=Resource)
    parent: str = ROOT
    yarn_name: str | None = None
    guarantee_percent: float = 0
    guarantee: Resource = field(default_factory=Resource)
    is_stopped: bool = False
    is_leaving: bool = False  # It was deleted, and stays only while it is in use.
    is_fair: bool = False
    preemptible: bool = True
    min_user_percent: float = 100
    user_limit_factor: float | None = None
    max_applications: int | None = None
    max_parallel: int | None = None
    max_parallel_per_user: int | None = None
    max_parallel_of: Mapping[str, int] = field(default_factory=dict)
    submit_acl: str | None = None
    administer_acl: str | None = None
    labels: tuple[str, ...] = (ANY_LABEL,)
    mappings: tuple[MappingRule, ...] = ()
    mappings_override: bool = False
    label_capacities: Mapping[str, PartitionCapacity] = field(default_factory=dict)
    intra_queue_preemption: bool = False
    auto_creation: AutoCreation | None = None
    is_auto_created: bool = False
    node_managers: NodeManagerUse = NodeManagerUse.NEVER

    @property
    def preempts_within(self) -> bool:
        return self.intra_queue_preemption and self.preemptible

    @property
    def partition_labels(self) -> tuple[str, ...]:
        """The node labels under which it has capacity, or gives some to the queues that it makes."""
        return (*self.label_capacities, *(self.auto_creation.labels if self.auto_creation else ()))

    @property
    def names_labels(self) -> bool:
        return bool(self.partition_labels or set(self.labels) - {ANY_LABEL})

    @property
    def whole(self) -> PartitionCapacity:
        """Its guarantee and maximum, for a cluster that is not split by node label."""
        return PartitionCapacity(self.guarantee_percent, self.guarantee, self.maximum_percent, self.maximum)

    def on(self, label: str) -> PartitionCapacity:
        """Gives what it has in one partition. Its own maximum is not part of that, since it bounds all together."""
        given = self.label_capacities.get(label, PartitionCapacity())
        if label == DEFAULT_PARTITION:
            return replace(given, guarantee_percent=self.guarantee_percent, guarantee=self.guarantee)
        return given
