"""Runs the rules against one cluster: python -m e2e.conformance.suite PLAN, from where its nodes can be reached.

It prints one line of JSON for each rule. For an administrator's action it prints that word, such as
"restart", and waits for a line in answer.
"""

import asyncio
import inspect
import json
import re
import sys
import traceback
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from e2e.conformance.rest import Rest
from e2e.conformance.rules import (
    allocation,
    applications,
    containers,
    masters,
    nodes,
    placement,
    queues,
    resizes,
    rest,
    restarts,
)
from e2e.conformance.target import Departure, Target
from kubeyarn.client import Configuration, YarnClient

RULE_SECONDS = 180
AT_ONCE = 6
# These wait for an expiry, so they begin first.
SLOW = ("AM-7", "ALLOC-12", "CONT-9")

Rule = Callable[[Target], Awaitable[None]]


@dataclass(frozen=True)
class Plan:
    """What the suite needs to know of a cluster.

    `owner` and `stranger` are the environments of two users, of whom neither is an administrator. `only` is a pattern
    that selects rules.
    """

    owner: dict[str, str]
    stranger: dict[str, str]
    stranger_name: str
    queue: str
    shared: str
    node: str
    only: str = ""


def rules_of(*modules: ModuleType) -> dict[str, Rule]:
    """Finds the rules in these modules. A function such as `alloc_2` checks the rule ALLOC-2."""
    found = (each for module in modules for each in inspect.getmembers(module, inspect.iscoroutinefunction))
    return {name.upper().replace("_", "-"): rule for name, rule in found if re.fullmatch("[a-z]+_[0-9]+", name)}


STEADY = rules_of(applications, masters, allocation, placement, containers, resizes, queues, rest)
DISTURBING, RESTARTING = rules_of(nodes), rules_of(restarts)
RULES = STEADY | DISTURBING | RESTARTING


async def _admin(action: str) -> None:
    print(action, flush=True)
    await asyncio.to_thread(sys.stdin.readline)


async def _check(plan: Plan, name: str, admin: Callable[[str], Awaitable[None]] = _admin) -> None:
    users = (YarnClient(Configuration.from_environment(each)) for each in (plan.owner, plan.stranger))
    async with next(users) as yarn, next(users) as stranger:
        target = Target(
            yarn,
            stranger,
            plan.stranger_name,
            plan.queue,
            Path(plan.shared),
            plan.node,
            admin,
            Rest(plan.owner),
            Rest(plan.stranger),
        )
        try:
            async with asyncio.timeout(RULE_SECONDS):
                await RULES[name](target)
            result, why = "pass", ""
        except Departure as departure:
            result, why = "differs", str(departure)
        except Exception:
            result, why = "fail", traceback.format_exc()
        print(
            json.dumps({"rule": name, "result": result, "why": why, "shapes": sorted(target.rest.shapes)}), flush=True
        )
        await target.clean_up()


async def run(plan: Plan) -> None:
    """Runs the steady rules side by side, those that disturb a node one by one, and last those that share a restart."""
    steady, disturbing, restarting = (
        [name for name in each if re.search(plan.only, name)] for each in (STEADY, DISTURBING, RESTARTING)
    )
    turns, barrier = asyncio.Semaphore(AT_ONCE), asyncio.Barrier(max(len(restarting), 1))

    async def once_for_all(action: str) -> None:
        if await barrier.wait() == 0:
            await _admin(action)
        await barrier.wait()

    async def in_turn(name: str) -> None:
        async with turns:
            await _check(plan, name)

    await asyncio.gather(*map(in_turn, sorted(steady, key=lambda name: name not in SLOW)))
    for name in disturbing:
        await _check(plan, name)
    await asyncio.gather(*(_check(plan, name, once_for_all) for name in restarting))


if __name__ == "__main__":
    asyncio.run(run(Plan(**json.loads(sys.argv[1]))))
