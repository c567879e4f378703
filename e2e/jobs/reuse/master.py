"""A master that asks for a container for each of its arguments at once, and runs that argument in it."""

import asyncio
import sys
from collections.abc import Sequence

from kubeyarn.client import Container, ContainerStatus, FinalStatus, Launch, Master, Registration, Resource


class InTurn(Master):
    def __init__(self, commands: Sequence[str]) -> None:
        super().__init__()
        self._waiting, self._left = list(commands), len(commands)

    async def on_registered(self, registration: Registration) -> None:
        self.request(Resource(memory=64, vcores=1), self._left)

    async def on_containers_allocated(self, containers: Sequence[Container]) -> None:
        for container in containers:
            self.start(container, Launch(self._waiting.pop(0), {f"OWN_{container.id.number}": "set"}))

    async def on_containers_completed(self, statuses: Sequence[ContainerStatus]) -> None:
        self._left -= len(statuses)
        if not self._left:
            self.finish(FinalStatus.SUCCEEDED)


if __name__ == "__main__":
    asyncio.run(InTurn(sys.argv[1:]).run())
