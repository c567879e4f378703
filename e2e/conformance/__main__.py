"""python -m e2e.conformance [PATTERN]: runs the rules and the example master on Hadoop, and then on kind."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from e2e.conformance import kind, queues
from e2e.conformance.driver import Actions, Result, drive
from e2e.conformance.hadoop import Hadoop
from e2e.conformance.suite import Plan
from tests.harness.checkout import ROOT

REPORT = ROOT / "build/conformance.json"


def _check(launcher: Sequence[str], python: str, plan: Plan, actions: Actions) -> dict[str, Result]:
    """Runs the example master and then the rules on one cluster."""
    variables = [f"{name}={value}" for name, value in plan.owner.items()]
    example = ["env", *variables, python, "examples/shell/submit.py", "--queue", plan.queue, "echo $CONTAINER_ID"]
    if subprocess.run([*launcher, *example], cwd=ROOT, stdin=subprocess.DEVNULL, timeout=300, check=False).returncode:
        raise SystemExit("the example master failed")
    return drive([*launcher, python], plan, actions)


def _compared(rule: str, ours: Result, theirs: Result) -> str:
    """Gives kubeyarn's result for a rule. It fails if its REST answers have other fields than Hadoop's."""
    for field in sorted(ours.shapes ^ theirs.shapes):
        print(f"{rule}: only {'kubeyarn' if field in ours.shapes else 'Hadoop'} has {field}")
    return ours.word if ours.shapes == theirs.shapes else "fail"


def main(only: str = "") -> str | None:
    print("==> Hadoop", flush=True)
    with tempfile.TemporaryDirectory() as folder, Hadoop(Path(folder)).running() as hadoop:
        users = hadoop.environment("owner"), hadoop.environment("stranger")
        plan = Plan(*users, "stranger", queues.STEADY, folder, hadoop.node, only)
        on_hadoop = _check([], sys.executable, plan, hadoop.actions)
    print("==> kubeyarn", flush=True)
    with kind.running() as node:
        users = kind.environment(kind.OWNER), kind.environment(kind.STRANGER)
        plan = Plan(*users, kind.user_name(kind.STRANGER), queues.STEADY, kind.SHARED, node, only)
        on_kind = _check(kind.IN_POD, "python3", plan, kind.actions(node))
    theirs = {rule: result.word for rule, result in on_hadoop.items()}
    ours = {rule: _compared(rule, result, on_hadoop[rule]) for rule, result in on_kind.items()}
    rules = sorted(ours, key=lambda rule: (rule.partition("-")[0], int(rule.partition("-")[2])))
    REPORT.parent.mkdir(exist_ok=True)
    REPORT.write_text(
        json.dumps({rule: {"hadoop": theirs[rule], "kubeyarn": ours[rule]} for rule in rules}, indent=2) + "\n"
    )
    passed = sum(ours[rule] == theirs[rule] == "pass" for rule in rules)
    print(f"{passed} of {len(rules)} rules pass on both; see {REPORT}")
    failed = [rule for rule in rules if "fail" in (ours[rule], theirs[rule])]
    return f"These failed: {', '.join(failed)}" if failed else None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
