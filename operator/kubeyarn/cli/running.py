"""The command `run`, which submits an application of one group and follows it to its end."""

import asyncio
import signal
import sys
from http import HTTPStatus

import typer
from rich.live import Live
from rich.text import Text

from kubeyarn.api.model import Json
from kubeyarn.cli import terminal
from kubeyarn.cli.applications import POLL_SECONDS, container_counts, has_ended, outcome_or_state
from kubeyarn.cli.following import FollowLimit
from kubeyarn.cli.reasons import failures
from kubeyarn.cli.session import Session
from kubeyarn.core.records.endings import ExitStatus
from kubeyarn.core.records.states import FinalStatus
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES, ApiError
from kubeyarn.kube.client.connection import StartError
from kubeyarn.kube.client.metadata import key_of, uid_of
from kubeyarn.kube.pods.spec import MAIN

# The API server may be unreachable for this many polls in a row.
MAX_FAILED_POLLS = 200
# As in a shell, the exit code of a process that a signal ended is this plus the signal's number.
_BY_SIGNAL = 128


async def run(session: Session, name: str | None, spec: Json, *, detach: bool, raw: bool) -> None:
    """Creates the application and, unless detached, follows it. An interrupt or a closed pipe kills it."""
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
    """Follows one application by polling, and prints each container's output straight from its pod."""

    def __init__(self, session: Session, body: Json, *, raw: bool) -> None:
        self._session, self._body, self._raw = session, body, raw
        self._group = body["spec"]["groups"][0]
        self._containers: dict[str, Json] = {}  # By UID. They are kept here, since the operator deletes old ones.
        self._copies: dict[str, asyncio.Task[None]] = {}
        self._limit = FollowLimit()
        self._last_diagnostics = ""

    async def follow(self) -> int:
        """Returns the exit code for the command, once every container has ended and its output is printed."""
        console, failed_polls = terminal.console(stderr=True), 0
        with Live(console=console, transient=True, redirect_stdout=sys.stdout.isatty() and not self._raw) as live:
            while not self._is_over():
                try:
                    await self._poll()
                    failed_polls = 0
                except FAILURES as error:
                    failed_polls += 1
                    is_forbidden = isinstance(error, ApiError) and error.status == HTTPStatus.FORBIDDEN
                    if failed_polls > MAX_FAILED_POLLS or is_forbidden:
                        raise
                live.update(self._progress())
                if not console.is_terminal:
                    self._explain_wait()
                await asyncio.sleep(0 if self._is_over() else POLL_SECONDS)
            await asyncio.gather(*self._copies.values())
        return self._report_end()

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
            async with self._limit, self._session.client.log(pod, MAIN, follow=True) as chunks:
                await terminal.copy_out(chunks, prefix, raw=self._raw)
        except FAILURES as error:
            terminal.remark(
                f"Not all output of member {index} came ({error}); try: kubeyarn logs {status['containerId']}"
            )

    def _progress(self) -> Text:
        status = self._body.get("status", {})
        parts = (
            terminal.bar(status.get("progress", 0)),
            f"  {key_of(self._body)[1]} ",
            terminal.state(outcome_or_state(status)),
        )
        return Text.assemble(*parts, f": {container_counts(status)}  ", terminal.line(status.get("diagnostics", "")))

    def _explain_wait(self) -> None:
        """Prints new diagnostics. Without a terminal there is no progress bar to show them in."""
        diagnostics = self._body.get("status", {}).get("diagnostics", "")
        if diagnostics and diagnostics != self._last_diagnostics and not has_ended(self._body):
            terminal.remark(diagnostics)
        self._last_diagnostics = diagnostics

    def _report_end(self) -> int:
        """Prints how the application ended, and gives the exit code of the first member to fail its last try."""
        status, name = self._body["status"], key_of(self._body)[1]
        terminal.remark(
            f"{name} ({status['applicationId']}) {outcome_or_state(status)}. {status['diagnostics']}".strip()
        )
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
