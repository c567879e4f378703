"""Starts the suite, takes the actions that it asks for, and gathers its results."""

import json
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

from e2e.conformance.suite import Plan
from tests.harness.checkout import ROOT

# The rules assume these settings. hadoop.py gives Hadoop the same ones.
EXPIRY_SECONDS, PREEMPTION_SECONDS = 30, 5
OVERRIDE_MB, OVERRIDE_VCORES = 20480, 50
LABEL = "big"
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
    """The result of one rule on one cluster."""

    word: str  # One of "pass", "differs" and "fail".
    shapes: set[str]  # The fields and types of the REST answers that it noted.


def drive(python: Sequence[str], plan: Plan, actions: Actions) -> dict[str, Result]:
    """Runs the suite, and gives the results by rule. `python` starts an interpreter that can import this package."""
    results, pipe = {}, subprocess.PIPE
    command = [*python, "-m", "e2e.conformance.suite", json.dumps(asdict(plan))]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=ROOT) as suite:
        assert suite.stdin is not None and suite.stdout is not None
        for line in suite.stdout:
            if line.strip() in actions:
                actions[line.strip()]()
                print(file=suite.stdin, flush=True)
                continue
            result = json.loads(line)
            results[result["rule"]] = Result(result["result"], set(result["shapes"]))
            print(f"{result['rule']:9}{result['result']:8}{result['why']}", flush=True)
    if suite.returncode:
        raise SystemExit(f"the suite ended with exit code {suite.returncode}")
    return results
