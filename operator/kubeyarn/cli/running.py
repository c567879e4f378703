"""`run`: an application of one group, followed to its end."""

import asyncio
import signal
import sys

import typer
from rich.live import Live
from rich.text import Text

from kubeyarn.api.model import Json
from kubeyarn.cli import terminal
from kubeyarn.cli.applications import POLL_SECONDS, counts, has_ended, standing
from kubeyarn.cli.following import Turns
from kubeyarn.cli.reasons import failures
from kubeyarn.cli.session import Session
from kubeyarn.core.records.endings import ExitStatus
from kubeyarn.core.records.states import FinalStatus
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES, ApiError
from kubeyarn.kube.client.connection import StartError
from kubeyarn.kube.client.metadata import key_of, uid_of
from kubeyarn.kube.pods.spec import MAIN

# For so many polls in a row the API server may be away.
PATIENCE = 200
_BY_SIGNAL = 128


async def run(session: Session, name: str | None, spec: Json, *, detach: bool, raw: bool) -> None:
    metadata = {"namespace": session.namespace, **({"name": name} if name else {"generateName": "run-"})}
    body = await session.client.create(kinds.APPLICATION, {"metadata": metadata, "spec": spec})
    if detach:
        return print(body["metadata"]["name"])
    task, caught = asyncio.create_task(_Run(session, body, raw=raw).follow()), list[int]()

    def interrupt(number: int) -> None:
        caught.append(number)
        task.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, interrupt, number)
    try:
        code = await task
    except (asyncio.CancelledError, BrokenPipeError):
        await session.client.set_spec(kinds.APPLICATION, body, {"kill": True})
        terminal.remark(f"Killed {body['metadata']['name']}.")
        code = _BY_SIGNAL + (caught[0] if caught else signal.SIGPIPE)
    raise typer.Exit(code)


class _Run:
    def __init__(self, session: Session, body: Json, *, raw: bool) -> None:
        self._session, self._body, self._raw = session, body, raw
        self._group = body["spec"]["groups"][0]
        self._containers: dict[str, Json] = {}  # By UID, since the operator deletes old ones.
        self._copies: dict[str, asyncio.Task[None]] = {}
        self._turns = Turns()
        self._said = ""

    async def follow(self) -> int:
        console, failed_polls = terminal.console(stderr=True), 0
        with Live(console=console, transient=True, redirect_stdout=sys.stdout.isatty() and not self._raw) as live:
            while not self._is_over():
                try:
                    await self._poll()
                    failed_polls = 0
                except FAILURES as error:
                    if (failed_polls := failed_polls + 1) > PATIENCE or (
                        isinstance(error, ApiError) and error.status == 403
                    ):
                        raise
                live.update(self._progress())
                if not console.is_terminal:
                    self._tell()
                await asyncio.sleep(0 if self._is_over() else POLL_SECONDS)
            await asyncio.gather(*self._copies.values())
        return self._verdict()

    def _is_over(self) -> bool:
        containers = self._body.get("status", {}).get("containers", {})
        return has_ended(self._body) and not containers.get("running") and not containers.get("allocated")

    async def _poll(self) -> None:
        body = await self._session.client.get(kinds.APPLICATION, *key_of(self._body))
        if body is None or uid_of(body) != uid_of(self._body):
            raise StartError(f"{key_of(self._body)[1]} was deleted before its end was seen")
        for container in await self._session.containers(body):
            self._containers[uid := uid_of(container)] = container
            if "startTime" in container["status"] and uid not in self._copies:
                self._copies[uid] = asyncio.create_task(self._copy(container))
        self._body = body
        for copy in self._copies.values():
            if copy.done():
                copy.result()

    async def _copy(self, container: Json) -> None:
        status, index = container["status"], container["spec"]["member"]["index"]
        pod, prefix = (self._session.namespace, status["pod"]), f"[{index}] " if self._group["count"] > 1 else ""
        try:
            async with self._turns, self._session.client.log(pod, MAIN, follow=True) as chunks:
                await terminal.copy_out(chunks, prefix, raw=self._raw)
        except FAILURES as error:
            terminal.remark(
                f"Not all output of member {index} came ({error}); try: kubeyarn logs {status['containerId']}"
            )

    def _progress(self) -> Text:
        status = self._body.get("status", {})
        parts = terminal.bar(status.get("progress", 0)), f"  {key_of(self._body)[1]} ", terminal.state(standing(status))
        return Text.assemble(*parts, f": {counts(status)}  ", terminal.line(status.get("diagnostics", "")))

    def _tell(self) -> None:
        """With no terminal there is no progress bar, but a wait is still explained."""
        said = self._body.get("status", {}).get("diagnostics", "")
        if said and said != self._said and not has_ended(self._body):
            terminal.remark(said)
        self._said = said

    def _verdict(self) -> int:
        status, name = self._body["status"], key_of(self._body)[1]
        terminal.remark(f"{name} ({status['applicationId']}) {standing(status)}. {status['diagnostics']}".strip())
        if (unseen := status["containers"].get("succeeded", 0) - len(self._copies)) > 0:
            terminal.remark(f"{unseen} containers went before their output was read; try: kubeyarn logs {name}")
        if status["finalStatus"] != FinalStatus.FAILED:
            return 0 if status["finalStatus"] == FinalStatus.SUCCEEDED else _BY_SIGNAL + signal.SIGTERM
        last_tries = [
            each for each in self._containers.values() if each["spec"]["member"]["failures"] >= self._group["retries"]
        ]
        code = next((each["exitStatus"] for each in failures(last_tries)), 1)
        if code == ExitStatus.KILLED_EXCEEDED_PMEM:
            return _BY_SIGNAL + signal.SIGKILL
        return code if 0 < code < 256 else 1
