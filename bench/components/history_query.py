"""Measures a filtered page among 1,000,000 past applications, against one among 100,000.

Both histories cover the same 90 days, and are written and read by the log server's own code, on its embedded database.
A page is a search for 51 applications and the reading of their records. The row gives the filter with the worst ratio.
"""

import asyncio
import random
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import msgspec

from kubeyarn.core.model.application import Application, Profile
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.core.records.states import ApplicationState, FinalStatus
from kubeyarn.history import terms
from kubeyarn.history.calls import Search, Viewer
from kubeyarn.history.records import EndedApplication, Owner
from kubeyarn.history.store import applications
from kubeyarn.history.store.database import Database

TARGET = 2.0
LARGE, SMALL, PAGE, BATCH, ROUNDS = 1_000_000, 100_000, 51, 5000, 21
USERS, QUEUES, NAMESPACES, JOBS = 100, 50, 10, 1000
DAY = 86400
_END = time.time()
_TENANT = terms.visible_to(Viewer("user-7", ["analysts"], ["team-3"], []))
FILTERS = {
    "user": Search([["user=user-7"]], PAGE),
    "name": Search([["name=nightly-rollup-42"]], PAGE),
    "parent queue": Search([terms.in_queues(["root.parent-3"], [])], PAGE),
    "user and state": Search([["user=user-7"], ["final=FAILED"]], PAGE),
    "state and a day, weeks ago": Search([["final=FAILED"]], PAGE, _END - 61 * DAY, _END - 60 * DAY),
    "words, as a tenant": Search([*terms.typed("nightly", []), *terms.typed("queue-13", []), _TENANT], PAGE),
    "state, as a stranger": Search([["final=FAILED"], terms.visible_to(Viewer("stranger", ["all"], [], []))], PAGE),
}


def _queue(number: int) -> Queue:
    parent = Queue(name=f"parent-{number % 10}", path=f"root.parent-{number % 10}")
    queue = Queue(name=f"queue-{number}", path=f"{parent.path}.queue-{number}")
    queue.lineage = queue, parent, Queue()
    return queue


def _record(number: int, count: int, chance: random.Random, queues: list[Queue]) -> EndedApplication:
    queue, at = chance.choice(queues), _END - 90 * DAY * (1 - number / count)
    owner = Owner(f"team-{chance.randrange(NAMESPACES)}", f"user-{chance.randrange(USERS)}")
    name = f"nightly-rollup-{chance.randrange(JOBS)}"
    profile = Profile(namespace=owner.namespace, user=owner.user, name=name, type="SPARK")
    application = Application(f"{chance.getrandbits(128):x}", ApplicationId(1, number), queue.name, at - 60, profile)
    application.state = ApplicationState.FINISHED
    application.final_status = FinalStatus.FAILED if chance.random() < 0.1 else FinalStatus.SUCCEEDED
    resource = msgspec.Raw(msgspec.json.encode({"status": "x" * 1500}))  # A real one has about this size.
    own = terms.of(application, f"application-1-{number}", queue)
    return EndedApplication(application.key, str(application.id), owner, at - 60, at, own, resource)


async def _filled(folder: Path, count: int) -> Database:
    database, chance, queues = Database.embedded(folder), random.Random(0), [*map(_queue, range(QUEUES))]
    for start in range(0, count, BATCH):
        records = [_record(number, count, chance, queues) for number in range(start, start + BATCH)]
        await database.write(partial(applications.add, ended=records))
    print(f"history_query: {count} applications take {database.size_on_volume() / 2**20:.0f} MiB", flush=True)
    return database


async def _page(database: Database, wanted: Search) -> tuple[float, int]:
    began = time.perf_counter()
    found = await database.read(partial(applications.search, wanted=wanted))
    read = await database.read(partial(applications.read, uids=[each.uid for each in found]))
    return (time.perf_counter() - began) * 1000, len(read)


async def _measure(folder: Path) -> tuple[float, float]:
    sides, figures = (await _filled(folder / "large", LARGE), await _filled(folder / "small", SMALL)), []
    for name, wanted in FILTERS.items():
        rounds = [[await _page(side, wanted) for side in sides] for _ in range(ROUNDS)]
        if {count for each in rounds for _, count in each} != {0 if "stranger" in name else PAGE}:
            raise SystemExit(f"the filter {name!r} does not give the same number on both sides")
        large, small = (statistics.median(each[side][0] for each in rounds) for side in (0, 1))
        print(f"history_query, {name}: {large:.2f} ms, against {small:.2f} ms", flush=True)
        figures.append((large, small))
    return max(figures, key=lambda each: each[0] / each[1])


def measure() -> tuple[float, float]:
    """Gives the median milliseconds of both sides."""
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_measure(Path(folder)))
