"""How many containers' output is followed at once. Each is a connection to a kubelet."""

import asyncio

from kubeyarn.cli import terminal

AT_ONCE = 200


class Turns(asyncio.Semaphore):
    def __init__(self) -> None:
        super().__init__(AT_ONCE)
        self._has_said = False

    async def __aenter__(self) -> None:
        if self.locked() and not self._has_said:
            self._has_said = True
            terminal.remark(f"Following {AT_ONCE} containers. The output of the others comes as these end.")
        await super().__aenter__()
