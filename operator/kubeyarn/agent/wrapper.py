"""Talks to wrapper.sh, which is process 1 of `main`, through FIFOs in a folder that is read-only there."""

import asyncio
import os
import shutil
from pathlib import Path
from typing import Literal

from kubeyarn.core.records.endings import Ending
from kubeyarn.core.records.ids import ContainerId

# Kubernetes keeps 4 KiB of a termination message, and a write of up to 4 KiB to a FIFO is never split.
MAX_NOTE_BYTES = 3500


def _in_one_line(ending: Ending) -> str:
    return f"{ending.exit_status} {' '.join(ending.diagnostics.split())}"


class Wrapper:
    """Installs wrapper.sh, sends it commands, and reads its events. Each command or event is one line."""

    def __init__(self, control: Path) -> None:
        self.control = control
        for name in ("commands", "events", "output"):
            os.mkfifo(control / name, 0o666 if name == "events" else 0o644)
        # This is open for reading as well, so that neither side waits for the other to open it.
        self._commands = os.open(control / "commands", os.O_RDWR | os.O_NONBLOCK)
        self._events = os.open(control / "events", os.O_RDONLY | os.O_NONBLOCK)
        # Without a writer, the FIFO would read as ended before `main` has opened it.
        self._placeholder = os.open(control / "events", os.O_WRONLY)
        self._lines = asyncio.StreamReader()
        shutil.copyfile(Path(__file__).with_suffix(".sh"), control / "wrapper.part")
        (control / "wrapper.part").rename(control / "wrapper")

    async def arrival(self) -> None:
        """Waits until the wrapper runs. That the agent runs does not prove that `main` does."""
        protocol = asyncio.StreamReaderProtocol(self._lines)
        await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, os.fdopen(self._events, "rb", 0))
        await self._lines.readline()
        os.close(self._placeholder)

    async def event(self) -> int | Literal["idle"] | None:
        """Waits for the script's exit code, or for "idle" once the pod is clean. Gives None if `main` has ended."""
        while line := await self._lines.readline():
            word, _, code = line.strip().partition(b" ")
            if word == b"exited" and code.isdigit() and len(code) <= 3:
                return int(code)
            if word == b"idle":
                return "idle"
        return None

    def keep(self, container: ContainerId, data: Path) -> None:
        """Has `main` outlive this container if it can, with only fetched files left in `data`. Call it first."""
        self._say(f"keep {container} {data}")

    def spare_blocks(self, local_dir: Path) -> None:
        """Tells the wrapper to leave Spark's blocks in this folder when it cleans up."""
        self._say(f"spare {local_dir}")

    def start(self) -> None:
        self._say("start")

    def end(self, ending: Ending) -> None:
        """Ends a container that has not started."""
        self._say(f"end {_in_one_line(ending)}")

    def note(self, ending: Ending) -> None:
        """Records why a running container is about to get signals."""
        self._say(f"why {_in_one_line(ending)}")

    def exit(self) -> None:
        """Ends a `main` that is idle."""
        self._say("exit")

    def signal(self, name: str) -> None:
        self._say(name)

    def _say(self, line: str) -> None:
        os.write(self._commands, line.encode(errors="replace")[:MAX_NOTE_BYTES] + b"\n")
