"""python -m e2e.soak: runs the soak test, under `e2e/cluster exec`.

The seed fixes the order of the faults, but not the moments at which they hit the work.
"""

import argparse
import asyncio
import copy
import json
import random
import time
from collections import Counter
from dataclasses import asdict

from e2e.soak import aftermath, stage
from e2e.soak.checker import Evidence, report_lost, violations
from e2e.soak.faults import FAILOVER_SECONDS, Fault, Faults
from e2e.soak.journal import Journal
from e2e.soak.witness import Witness
from e2e.soak.work import Work
from kubeyarn.api.model import Json
from tests.harness.checkout import ROOT

# Two faults are planted to test the checker. A pod that is made twice gives two violations, and a lost ending one.
PLANTED = 3
# This is how often each heavy fault is injected. The kubelet's back-off makes each restart of the API server longer.
HEAVY = {
    "kill the operator": 4,
    "freeze the operator": 3,
    "restart the API server": 2,
    "drain a node": 2,
    "freeze a node": 2,
    "upgrade the chart": 2,
}
HEAVY_IN_SHORT = {"freeze the operator": 1}


class Soak:
    """One run. Heavy faults come one after another, and light faults come all the while beside them."""

    def __init__(self, flags: argparse.Namespace) -> None:
        self._flags, self._began = flags, time.monotonic()
        self._witness, self._injected = Witness(), Counter[str]()
        self._faults = Faults(self._random_for("targets"), self._witness)
        self._work = Work(self._random_for("work"), 9 if flags.short else 60)
        self._journal = Journal(stage.FOLDER)

    def _random_for(self, purpose: str) -> random.Random:
        """Gives each purpose its own random numbers, so that timing in one cannot change the choices of another."""
        return random.Random(f"{self._flags.seed} {purpose}")

    def _containers_run(self) -> int:
        return sum(each["what"] == "began" for each in self._journal.read())

    async def _inject(self, name: str, fault: Fault) -> None:
        if await fault():
            self._injected[name] += 1
            print(f"{time.monotonic() - self._began:6.0f} s {self._containers_run():5} containers  {name}", flush=True)

    async def _heavy(self) -> None:
        plan = list(Counter(HEAVY_IN_SHORT if self._flags.short else HEAVY).elements())
        self._random_for("heavy").shuffle(plan)
        for name in plan:
            await asyncio.sleep(15)
            await self._inject(name, self._faults.heavy[name])
        await self._faults.leader()

    async def _light(self, heavy: asyncio.Task[None]) -> None:
        """Injects light faults until the heavy ones are over, each light one has hit, and the goals are reached."""
        chance, light, (faults, containers) = self._random_for("light"), self._faults.light, self._goals()
        while not (heavy.done() and light.keys() <= self._injected.keys()) or (
            self._injected.total() < faults or self._containers_run() < containers
        ):
            if self._work.stuck and heavy.done():
                return  # The run has failed, and its goals may never be reached.
            for name in chance.sample(list(light), len(light)):
                await asyncio.sleep(chance.uniform(1, 3))
                await self._inject(name, light[name])

    def _goals(self) -> tuple[int, int]:
        """Gives the least numbers of faults and of containers in a run."""
        return (8, 30) if self._flags.short else (200, 2000)

    def _evidence(self) -> Evidence:
        work, witness = self._work, self._witness
        pods = {container: sorted(uids) for container, uids in witness.pods_by_container.items()}
        seen = work.ordered, work.applications, work.containers, pods, dict(witness.exit_codes), dict(witness.peaks)
        return Evidence(self._journal.read(), *seen, stage.MAXIMA, work.stuck, sorted(witness.cut_off))

    async def run(self) -> Json:
        """Runs the work and the faults, checks the evidence, and gives the report."""
        async with stage.staged(), asyncio.TaskGroup() as tasks:
            watching, working = tasks.create_task(self._witness.watch()), tasks.create_task(self._work.run())
            await self._light(tasks.create_task(self._heavy()))
            self._work.is_wanted = False
            await working
            await self._faults.leader()
            evidence = self._evidence()
            evidence.leftovers = await aftermath.leftovers()
            before = violations(self._evidence())
            await aftermath.plant(self._witness)
            report_lost(spoilt := copy.deepcopy(self._evidence()))
            planted = [each for each in violations(spoilt) if each not in before]
            watching.cancel()
            if not self._flags.short:
                await self._faults.lose_a_lone_operator()
        (ROOT / "build/soak-evidence.json").write_text(
            json.dumps(asdict(evidence) | {"at_peaks": self._witness.at_peaks})
        )
        events = Counter(each["what"] for each in evidence.journal)
        return {
            "seed": self._flags.seed,
            "seconds": round(time.monotonic() - self._began),
            "faults": dict(sorted(self._injected.items())),
            "requestsHit": events["injected"],
            "applications": Counter("rpc" if is_rpc else "kubectl" for is_rpc in evidence.ordered.values()),
            "longestApplicationSeconds": max(self._work.seconds.values(), default=None),
            "containersRun": events["began"],
            "endings": Counter(str(each["exitStatus"]) for each in evidence.statuses().values()),
            "warmPodsUsed": self._witness.warm_pods_used,
            "podsReused": sum("firstContainerInPod" in each for each in evidence.statuses().values()),
            "resizesDone": sum(each.get("version", 0) for each in evidence.statuses().values()),
            "oldAttemptsRefused": Counter(each["by"] for each in evidence.entries("refused")),
            "peakMegabytes": evidence.peaks,
            "failoverSeconds": self._faults.failovers,
            "violations": violations(evidence),
            "plantedFaultFoundAs": planted,
        }


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--short", action="store_true", help="each light fault and one failover, with no time limit on it"
    )
    flags = parser.parse_args()
    (ROOT / "build").mkdir(exist_ok=True)
    report = asyncio.run(Soak(flags).run())
    (ROOT / f"build/soak{'-short' * flags.short}.json").write_text(text := json.dumps(report, indent=2))
    print(text)
    if report["violations"] or len(report["plantedFaultFoundAs"]) < PLANTED:
        return "a promise was broken" if report["violations"] else "the checker missed a planted fault"
    if not report["oldAttemptsRefused"]:
        return "no old attempt was tried"
    if not flags.short and not all(
        (report["warmPodsUsed"], report["podsReused"], report["resizesDone"], report["endings"]["-102"])
    ):
        return "no warm or idle pod was used, or no container was resized or preempted"
    if not flags.short and max(map(max, report["failoverSeconds"].values())) > FAILOVER_SECONDS:
        return f"a failover took more than {FAILOVER_SECONDS} s"
    return None


if __name__ == "__main__":
    raise SystemExit(main())
