"""Runs every row and writes build/bench.json."""

import asyncio
import json
import statistics
import sys
from pathlib import Path

from bench import plain_burst
from kubeyarn.kube.client import Client
from kubeyarn.kube.connection import Connection

RESULT = Path(__file__).parent.parent / "build/bench.json"
ROUNDS = 5


async def main() -> int:
    connection = Connection(None, None)
    async with connection.session() as session:
        ours, baseline = await plain_burst.measure(Client(session, connection.server), ROUNDS)
    medians = {"ours": statistics.median(ours), "baseline": statistics.median(baseline)}
    row = {"ratio": medians["ours"] / medians["baseline"], **medians}
    RESULT.parent.mkdir(exist_ok=True)
    RESULT.write_text(
        json.dumps({"plain_burst": {name: round(each, 3) for name, each in row.items()}}, indent=2) + "\n"
    )
    print(f"plain_burst: ratio {row['ratio']:.2f} (at most {plain_burst.TARGET}), written to {RESULT}")
    return row["ratio"] > plain_burst.TARGET


sys.exit(asyncio.run(main()))
