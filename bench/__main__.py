"""Runs the rows whose names have the given word, or all, and writes build/bench.json."""

import asyncio
import json
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

from bench import agent_memory, plain_burst, schedule_growth, shuffle_handover, web_load
from kubeyarn.kube.client import Client
from kubeyarn.kube.connection import Connection

RESULT = Path(__file__).parent.parent / "build/bench.json"
ROUNDS = 5


async def _plain_burst() -> tuple[float, float]:
    connection = Connection(None, None)
    async with connection.session() as session:
        ours, baseline = await plain_burst.measure(Client(session, connection.server), ROUNDS)
    return statistics.median(ours), statistics.median(baseline)


# How each is measured, and which of its figures may be at most what.
ROWS: dict[str, tuple[Callable[[], tuple[float, float]], str, float]] = {
    "plain_burst": (lambda: asyncio.run(_plain_burst()), "ratio", plain_burst.TARGET),
    "agent_memory": (agent_memory.measure, "ours", agent_memory.TARGET_MB),
    "schedule_growth": (schedule_growth.measure, "ratio", schedule_growth.TARGET),
    "shuffle_handover": (shuffle_handover.measure, "ratio", shuffle_handover.TARGET),
    "web_heartbeat": (web_load.heartbeat, "ratio", web_load.HEARTBEAT_TARGET),
    "web_page": (web_load.page, "ratio", web_load.PAGE_TARGET),
}


def main(word: str = "") -> bool:
    results, missed = {}, False
    for name, (measure, figure, target) in ROWS.items():
        if word in name:
            ours, baseline = measure()
            row = results[name] = {
                "ratio": round(ours / baseline, 3),
                "ours": round(ours, 4),
                "baseline": round(baseline, 3),
            }
            print(f"{name}: {row}; {figure} may be at most {target}")
            missed |= row[figure] > target
    RESULT.parent.mkdir(exist_ok=True)
    RESULT.write_text(json.dumps(results, indent=2) + "\n")
    return missed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
