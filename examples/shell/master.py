"""A master that runs a shell command in each of several containers, on kubeyarn or on Hadoop.

Usage: master.py COUNT MEGABYTES COMMAND
"""

import asyncio
import sys
from collections.abc import Sequence

from kubeyarn.client import (
    Container,
    ContainerId,
    ContainerStatus,
    ExitStatus,
    FinalStatus,
    Launch,
    Master,
    NodeReport,
    Registration,
    Resource,
    YarnError,
)

# These endings are not the command's fault, so it is run again.
LOST = (ExitStatus.ABORTED, ExitStatus.DISKS_FAILED, ExitStatus.PREEMPTED)


def say(*words: object) -> None:
    print(*words, flush=True)


class Shell(Master):
    """Asks for `count` containers, runs the command in each, and fails as soon as one of the commands does."""

    def __init__(self, count: int, size: Resource, command: str) -> None:
        super().__init__()
        self.count, self.size, self.command = count, size, command
        self.mine: set[ContainerId] = set()
        self.succeeded = 0

    async def on_registered(self, registration: Registration) -> None:
        if name := self.size.excess(registration.maximum):
            why = f"{self.size.describe(name)} is more than the maximum of {registration.maximum.describe(name)}"
            return self.finish(FinalStatus.FAILED, why)
        for container in registration.previous_containers:
            say("adopted", container.id, "on", container.node, "with", container.resource.describe("memory"))
            self.mine.add(container.id)
            self.get_status(container)
        # Work that ended while there was no master is done again, since this master keeps no record of it.
        return self.request(self.size, self.count - len(self.mine))

    async def on_containers_allocated(self, containers: Sequence[Container]) -> None:
        for container in containers:
            say("allocated", container.id, "on", container.node, "with", container.resource.describe("memory"))
            self.mine.add(container.id)
            self.start(container, Launch(f"exec ><LOG_DIR>/stdout 2><LOG_DIR>/stderr\n{self.command}"))

    async def on_containers_completed(self, statuses: Sequence[ContainerStatus]) -> None:
        for status in statuses:
            say("completed", status.id, "with exit status", status.exit_status)
            if status.id not in self.mine and status.exit_status in (*LOST, ExitStatus.SUCCESS):
                continue
            if status.exit_status in LOST:
                self.request(self.size)
            elif status.exit_status == ExitStatus.SUCCESS:
                self.succeeded += 1
            else:
                self.finish(FinalStatus.FAILED, f"{status.id} ended with {status.exit_status}. {status.diagnostics}")
        self.progress = self.succeeded / self.count
        if self.succeeded == self.count:
            self.finish(FinalStatus.SUCCEEDED)

    async def on_container_started(self, container: Container) -> None:
        say("started", container.id)

    async def on_container_status_received(self, container: Container, status: ContainerStatus) -> None:
        say("status of", container.id, "is", status.state)

    async def on_start_container_error(self, container: Container, error: YarnError) -> None:
        say("could not start", container.id, error)
        self.release(container)

    async def on_nodes_updated(self, nodes: Sequence[NodeReport]) -> None:
        for node in nodes:
            say("node", node.id.host, "is", node.state)

    async def on_shutdown_request(self) -> None:
        say("told to shut down")

    async def on_error(self, error: YarnError) -> None:
        self.finish(FinalStatus.FAILED, str(error))


if __name__ == "__main__":
    count, megabytes, command = sys.argv[1:]
    say("finished as", asyncio.run(Shell(int(count), Resource(memory=int(megabytes), vcores=1), command).run()))
