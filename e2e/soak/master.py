"""python -m e2e.soak.master FOLDER COUNT: a master that runs containers until COUNT of them have succeeded.

It finishes only when it has received the ending of every container that it was given.
"""

import asyncio
import os
import random
import sys
from collections.abc import Sequence
from pathlib import Path

from e2e.soak.journal import Journal
from kubeyarn.client import (
    Configuration,
    Container,
    ContainerId,
    ContainerStatus,
    FinalStatus,
    Launch,
    Master,
    Registration,
    Resource,
    YarnError,
)
from kubeyarn.hadoop.security import tokens

SIZE = Resource(memory=32, vcores=1)


class SoakMaster(Master):
    """Journals each grant and each ending. A new attempt recovers its state from that journal."""

    def __init__(self, journal: Journal, count: int) -> None:
        super().__init__()
        self._journal, self._count = journal, count
        self._attempt = ContainerId.parse(os.environ["CONTAINER_ID"]).attempt
        mine = [each for each in journal.read() if each.get("application") == str(self._attempt.application)]
        self._endings = {each["container"]: each["status"] for each in mine if each["what"] == "received"}
        self._live = {each["container"] for each in mine if each["what"] == "held"} - self._endings.keys()
        self._asked = 0

    def _note(self, what: str, **details: object) -> None:
        self._journal.write(what, application=str(self._attempt.application), attempt=self._attempt.number, **details)

    def _track(self, container: Container) -> None:
        self._live |= {str(container.id)} - self._endings.keys()
        self._note("held", container=str(container.id))

    def _carry_on(self) -> None:
        """Asks for the containers that are still needed, or finishes if there is nothing left to wait for."""
        lacking = self._count - list(self._endings.values()).count(0) - len(self._live) - self._asked
        if lacking > 0:
            self._asked += lacking
            self.request(SIZE, lacking)
        elif not self._live and not self._asked:
            self.finish(FinalStatus.SUCCEEDED)

    async def on_registered(self, registration: Registration) -> None:
        token = Configuration.from_environment().credentials.find(tokens.MASTER_KIND)
        assert token is not None
        self._note("registered", token=tokens.to_text(token))
        for container in registration.previous_containers:
            self._track(container)
        self._carry_on()

    async def on_containers_allocated(self, containers: Sequence[Container]) -> None:
        for container in containers:
            self._asked -= 1
            self._track(container)
            chance = random.Random(container.id.number)
            self.start(container, Launch(self._journal.script(chance.randint(1, 6), chance.choice("0000000003"))))

    async def on_start_container_error(self, container: Container, error: YarnError) -> None:
        self._note("doomed", container=str(container.id))
        self.release(container)

    async def on_containers_completed(self, statuses: Sequence[ContainerStatus]) -> None:
        for status in statuses:
            self._note("received", container=str(status.id), status=int(status.exit_status))
            self._endings[str(status.id)] = status.exit_status
            self._live.discard(str(status.id))
        self._carry_on()


async def main(folder: str, count: str) -> None:
    master = SoakMaster(journal := Journal(Path(folder)), int(count))
    journal.write("began", container=os.environ["CONTAINER_ID"], index="none")
    await master.run()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
