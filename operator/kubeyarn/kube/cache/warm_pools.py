"""The warm pods that wait for a container. They are known in memory only, so that nobody else's pod is trusted."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from kubeyarn.kube.client.metadata import Key
from kubeyarn.kube.pods.warm import WarmPod


@dataclass(eq=False)
class Pool:
    """One queue's warm pods. Its times are those of the monotonic clock."""

    pods: dict[Key, WarmPod] = field(default_factory=dict)
    trouble: str = ""  # Why it has too few, for the queue's status.
    failures: int = 0
    not_before: float = 0  # No pod is made before this.
    exact_until: float = 0  # Kubernetes refused to shrink a pod, so until this time only exact sizes are served.
    closed_until: float = 0  # Kubernetes refused to make a pod a container's, so until this time none is given out.

    @property
    def ready(self) -> int:
        return sum(each.is_ready for each in self.pods.values())

    def rest(self, seconds: float) -> None:
        """Makes no new pod for this long."""
        self.not_before = max(self.not_before, time.monotonic() + seconds)


class WarmPools(dict[str, Pool]):
    """The pools, by the name of their queue."""

    def __init__(self) -> None:
        super().__init__()
        self._progress = asyncio.Event()

    def find(self, key: Key) -> WarmPod | None:
        return next((pool.pods[key] for pool in self.values() if key in pool.pods), None)

    def notify(self) -> None:
        """Wakes the calls that wait for a warm pod to become a container's, or for that container to be ready."""
        self._progress.set()
        self._progress.clear()

    async def until(self, condition: Callable[[], bool], seconds: float) -> None:
        """Waits until the condition holds or the time is up. It looks again at each `notify`."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._progress.wait()
