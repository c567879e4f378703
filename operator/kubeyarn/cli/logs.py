"""The command `logs`, which reads containers' logs through the operator's web port, so their pods need not exist."""

import asyncio
from dataclasses import dataclass
from itertools import count
from urllib.parse import quote, urlencode

from kubeyarn.cli import history, terminal
from kubeyarn.cli.following import FollowLimit
from kubeyarn.cli.session import NotFound, Session
from kubeyarn.core.records.ids import ContainerId
from kubeyarn.core.records.logs import CONSOLE
from kubeyarn.kube.client.connection import StartError

ALL = "ALL"
POLL_SECONDS = 1


@dataclass(frozen=True)
class Selection:
    """Which log file `kubeyarn logs` prints, and how."""

    file: str
    lines: int | None
    follow: bool
    raw: bool


def _container_in(target: str) -> str:
    """Gives the container id that the user named, or "" if they named a whole application."""
    try:
        return str(ContainerId.parse(target.strip())) if target.strip().startswith("container_") else ""
    except ValueError as error:
        raise StartError(str(error)) from error


class _Logs:
    """The logs of one application or container. It collects the file names and failures that it meets, for errors."""

    def __init__(self, session: Session, application: str, container: str, wanted: Selection) -> None:
        self._session, self._container, self._wanted = session, container, wanted
        self._base = f"/ws/v1/kubeyarn/apps/{application}/logs"
        self._limit = FollowLimit() if wanted.follow else asyncio.Semaphore(1)
        self.names: set[str] = set()
        self.troubles: set[str] = set()

    async def listing(self, *, is_first: bool) -> tuple[list[tuple[str, str]], bool]:
        """Gives the wanted files as (container, name) pairs, and says whether no more will come."""
        path = f"{self._base}/{self._container}" if self._container else self._base + ("" if is_first else "?recent")
        answers = [first := await self._session.get(path)]
        if self._wanted.file != CONSOLE and not self._container:  # Live files are listed only by container.
            live = dict.fromkeys(each["containerId"] for each in first["files"] if each["size"] < 0)
            answers += [await self._session.get(f"{self._base}/{each}") for each in live]
        files = dict.fromkeys((each["containerId"], each["name"]) for answer in answers for each in answer["files"])
        self.names |= {name for _, name in files}
        self.troubles |= {answer["trouble"] for answer in answers} - {""}
        return sorted(each for each in files if self._wanted.file in (ALL, each[1])), first["complete"]

    async def copy(self, container: str, name: str, *, is_alone: bool) -> None:
        """Prints one file. Unless it is the only one, each line begins with its container's number."""
        wanted, number = self._wanted, "_".join(container.split("_")[-2:])
        query = {"follow": str(wanted.follow).lower(), "lines": "" if wanted.lines is None else wanted.lines}
        prefix = "" if is_alone else f"[{number} {name}] " if wanted.file == ALL else f"[{number}] "
        async with self._limit:
            try:
                chunks = self._session.stream(f"{self._base}/{container}/{quote(name)}?{urlencode(query)}")
                await terminal.copy_out(chunks, prefix, raw=wanted.raw)
            except StartError as error:
                self.troubles.add(str(error))


async def show(session: Session, target: str, wanted: Selection) -> None:
    """Prints the wanted logs. When following, it polls for new containers until the application has ended."""
    container = _container_in(target)
    logs = _Logs(session, await history.id_of(session, target), container, wanted)
    copies: dict[tuple[str, str], asyncio.Task[None]] = {}
    is_one = bool(container) and wanted.file != ALL
    for poll in count():
        files, is_complete = await logs.listing(is_first=not poll)
        for file in files:
            if file not in copies:
                is_alone = is_one or (len(files) == 1 and not wanted.follow)
                copies[file] = asyncio.create_task(logs.copy(*file, is_alone=is_alone))
        await asyncio.gather(*(each for each in copies.values() if each.done()))
        if not wanted.follow or is_complete or (is_one and copies):
            break
        await asyncio.sleep(POLL_SECONDS)
    await asyncio.gather(*copies.values())
    if logs.troubles:
        raise StartError(f"some logs may be missing: {'; '.join(sorted(logs.troubles)[:3])}")
    if not copies:
        hint = (
            f"there are {', '.join(sorted(logs.names))}" if logs.names else "no container has started, or none was kept"
        )
        raise NotFound(f"{target.strip()} has no log {wanted.file!r}; {hint}")
