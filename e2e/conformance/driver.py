"""Starts the suite, takes the actions that it asks for, and gathers its results."""

import json
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from e2e.conformance.suite import Plan

ROOT = Path(__file__).parents[2]
# What the rules take for granted. conformance/hadoop.py gives Hadoop the same.
EXPIRY_SECONDS, PREEMPTION_SECONDS = 30, 5
OVERRIDE_MB, OVERRIDE_VCORES = 20480, 50
SETTINGS = {
    "maxAttempts": 3,
    "maxApplicationPriority": 10,
    "maxContainer": {"memory": "1Ti", "vcores": 4},
    "allocationExpirySeconds": EXPIRY_SECONDS,
    "preemptionWaitSeconds": PREEMPTION_SECONDS,
    "nodeExpirySeconds": 2,
    "nodeUnhealthySeconds": 0,
    "hadoop": {"masterExpirySeconds": EXPIRY_SECONDS, "registerExpirySeconds": EXPIRY_SECONDS},
}


OVERRIDE = f"memory={OVERRIDE_MB}Mi,vcores={OVERRIDE_VCORES}"

Actions = Mapping[str, Callable[[], object]]


class Result(NamedTuple):
    word: str
    shapes: set[str]  # Of its REST answers.


def drive(python: Sequence[str], plan: Plan, actions: Actions) -> dict[str, Result]:
    """`python` is a command for an interpreter that can import this package."""
    results, pipe = {}, subprocess.PIPE
    command = [*python, "-m", "e2e.conformance.suite", json.dumps(asdict(plan))]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=ROOT) as suite:
        assert suite.stdin is not None and suite.stdout is not None
        for line in suite.stdout:
            if line.strip() in actions:
                actions[line.strip()]()
                print(file=suite.stdin, flush=True)
                continue
            said = json.loads(line)
            results[said["rule"]] = Result(said["result"], set(said["shapes"]))
            print(f"{said['rule']:9}{said['result']:8}{said['why']}", flush=True)
    if suite.returncode:
        raise SystemExit(f"the suite ended with exit code {suite.returncode}")
    return results
