"""A warm pod is started ahead of demand, so that a container that is given one need not wait for a pod to start."""

import time
from dataclasses import dataclass, field

from kubeyarn.api.model import Json
from kubeyarn.core.records.resources import Resource
from kubeyarn.kube.client.metadata import Key


@dataclass(frozen=True)
class Shape:
    """All that cannot change on a live pod, and so must be equal for a container to use a warm one."""

    namespace: str
    image: str
    template: Json
    local_dir_size: str | None


@dataclass(frozen=True)
class Blueprint:
    """Describes the pods of one pool: their shape, node label and size, and whether they can serve a smaller ask."""

    shape: Shape
    label: str
    size: Resource
    can_shrink: bool


@dataclass(eq=False)
class WarmPod:
    """One pod of a pool, which no container has been given yet."""

    key: Key
    blueprint: Blueprint
    made_at: float = field(default_factory=time.monotonic)
    uid: str | None = None  # It is None while the pod is being created.
    is_ready: bool = False  # Its agent has called, and so its `main` waits too.
