"""A warm pod, and what it has to match for a container to use it."""

import time
from dataclasses import dataclass, field

from kubeyarn.api.model import Json
from kubeyarn.core.records.resources import Resource
from kubeyarn.kube.client.metadata import Key


@dataclass(frozen=True)
class Shape:
    """All that cannot change on a live pod."""

    namespace: str
    image: str
    template: Json
    local_dir_size: str | None


@dataclass(frozen=True)
class Blueprint:
    shape: Shape
    label: str
    size: Resource
    can_shrink: bool


@dataclass(eq=False)
class WarmPod:
    key: Key
    blueprint: Blueprint
    made_at: float = field(default_factory=time.monotonic)
    uid: str | None = None  # None while it is being made.
    is_ready: bool = False  # Its agent has called, and so its `main` waits too.
