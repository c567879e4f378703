"""Keeps applications running, some applied with kubectl and some submitted over RPC, and saves how each ended."""

import asyncio
import json
import random
import time
from pathlib import Path

from e2e.soak import stage
from e2e.soak.journal import Journal
from e2e.soak.progress import Progress
from e2e.soak.stage import FOLDER, IN_PODS, MAXIMA
from kubeyarn.api.model import Json
from tests.harness import manifests

AT_ONCE = 6


def _name_of(application: Json) -> str:
    return str(application["spec"].get("applicationName") or application["metadata"]["name"])


def group_of(name: str, queue: str, count: int, script: str, memory: int = 64, **more: object) -> Json:
    """Builds a YarnApplication with one group, whose members run this script."""
    group = manifests.group("sh", "-c", script, memory=f"{memory}Mi", count=count, retries=1000, **more)
    body: Json = manifests.application(name, queue=queue, groups=[group], podTemplate=stage.template(queue))
    return body


class Work:
    """Starts new applications while `is_wanted` is true, and then waits for those that still run."""

    def __init__(self, chance: random.Random, largest: int) -> None:
        self.is_wanted = True
        self.applications: list[Json] = []
        self.containers: list[Json] = []
        self.ordered: dict[str, bool] = {}  # By name, whether it came over RPC.
        self.seconds: dict[str, int] = {}  # From the order until it was seen to be over.
        self.stuck: dict[str, str] = {}
        self._progress = Progress()
        self._open: dict[str, float] = {}
        self._chance, self._largest = chance, largest
        self._journal = Journal(FOLDER)

    async def run(self) -> None:
        while self.is_wanted or self._open:
            while self.is_wanted and len(self._open) < AT_ONCE:
                await self._order(f"soak-{len(self.ordered)}")
            await asyncio.sleep(2)
            await self._collect()

    async def _order(self, name: str) -> None:
        """Starts an application. About half of those that run come over RPC, through the clients in outpost.py."""
        chance, is_rpc = self._chance, sum(self.ordered[each] for each in self._open) < AT_ONCE // 2
        queue, count = chance.choice(list(MAXIMA)), chance.randint(self._largest // 3, self._largest)
        self.ordered[name], self._open[name] = is_rpc, time.monotonic()
        self._progress.begin(name, queue)
        if is_rpc:
            _put(FOLDER / f"{name}.order", {"name": name, "queue": queue, "count": max(count // 3, 2)})
        else:
            # Every seventh member fails once.
            code = "$((KUBEYARN_INDEX % 7 == 3 && KUBEYARN_RETRY == 0))"
            await stage.apply(group_of(name, queue, count, Journal(IN_PODS).script(chance.randint(0, 3), code)))

    async def _collect(self) -> None:
        """Saves and deletes the applications that are over or stuck."""
        followed = {each["name"] for each in self._journal.read() if each["what"] == "followed"}
        self.stuck |= (late := self._progress.stuck())
        for application in await stage.items("yapp"):
            name, status = _name_of(application), application.get("status", {})
            if name not in self._open:
                continue
            self._progress.note(name, status.get("containers", {}).get("succeeded", 0))
            is_quiet = "finishTime" in status and not any(map(status["containers"].get, ("allocated", "running")))
            if name in late or (is_quiet and (name in followed or not self.ordered[name])):
                await self._save_and_delete(application, is_late=name in late)
        for name in late.keys() & self._open.keys():
            del self._open[name]
            self._progress.end(name)

    async def _save_and_delete(self, application: Json, *, is_late: bool) -> None:
        resource = application["metadata"]["name"]
        containers = await stage.items("ycon", "--field-selector", f"spec.application={resource}")
        # Each finalizer is lifted once its ending is in the application's counts.
        if is_late or not any(each["metadata"].get("finalizers") for each in containers):
            self.applications.append(json.loads(await stage.kubectl("get", "yapp", resource, "-o", "json")))
            self.containers += containers
            name = _name_of(application)
            self.seconds[name] = round(time.monotonic() - self._open.pop(name))
            self._progress.end(name)
            await stage.kubectl("delete", "yapp", "--ignore-not-found", "--wait=false", resource)


def _put(path: Path, order: Json) -> None:
    """Writes the file under another name first, so that its reader never sees half of it."""
    (part := path.with_suffix(".part")).write_text(json.dumps(order))
    part.rename(path)
