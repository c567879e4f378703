"""What an administrator has set for a queue."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kubeyarn.core.records.resources import Resource

ROOT, DEFAULT = "root", "default"
ANY_LABEL = "*"


@dataclass(frozen=True, slots=True)
class MappingRule:
    """A queue mapping. If it has neither a user nor a group, it applies to everybody."""

    queue: str
    user: str | None = None
    group: str | None = None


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
