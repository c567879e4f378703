"""Limits how many containers' output is followed at once, since each takes a connection to a kubelet."""

import asyncio

from kubeyarn.cli import terminal

AT_ONCE = 200


class FollowLimit(asyncio.Semaphore):
    """A semaphore that tells the user, once, when some container's output has to wait for a free connection."""

    def __init__(self) -> None:
        super().__init__(AT_ONCE)
        self._has_warned = False

    async def __aenter__(self) -> None:
        if self.locked() and not self._has_warned:
            self._has_warned = True
            terminal.remark(f"Following {AT_ONCE} containers. The output of the others comes as these end.")
        await super().__aenter__()
