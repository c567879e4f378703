"""The warm pods that wait for a container. They are known in memory only, so no pod of another's making is trusted."""

import time
from dataclasses import dataclass, field

from kubeyarn.api.model import Json
from kubeyarn.core.resources import Resource
from kubeyarn.kube.metadata import Key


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


@dataclass(eq=False)
class Pool:
    pods: dict[Key, WarmPod] = field(default_factory=dict)
    trouble: str = ""
    failures: int = 0
    not_before: float = 0
    # After Kubernetes has refused to shrink one of its pods, or to make it a container's.
    exact_until: float = 0
    closed_until: float = 0

    @property
    def ready(self) -> int:
        return sum(each.is_ready for each in self.pods.values())

    def rest(self, seconds: float) -> None:
        self.not_before = max(self.not_before, time.monotonic() + seconds)


class Pools(dict[str, Pool]):
    """By queue."""

    def find(self, key: Key) -> WarmPod | None:
        return next((pool.pods[key] for pool in self.values() if key in pool.pods), None)
