"""Runs the rules against one cluster: python -m conformance.suite PLAN, from where its nodes can be reached.

It prints one line of JSON for each rule. For a restart it prints "restart", and waits for a line in answer.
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

from conformance.rules import allocation, applications, containers, masters, restarts
from conformance.target import Departure, Target
from kubeyarn.client import Configuration, YarnClient

RULE_SECONDS = 180
AT_ONCE = 5
# These wait for an expiry, so they begin first.
SLOW = ("AM-7", "ALLOC-12")

Rule = Callable[[Target], Awaitable[None]]


@dataclass(frozen=True)
class Plan:
    """`owner` and `stranger` are the environments of two users, neither an admin."""

    owner: dict[str, str]
    stranger: dict[str, str]
    stranger_name: str
    queue: str
    shared: str
    only: str = ""


def rules_of(*modules: ModuleType) -> dict[str, Rule]:
    found = (each for module in modules for each in inspect.getmembers(module, inspect.iscoroutinefunction))
    return {name.upper().replace("_", "-"): rule for name, rule in found if re.fullmatch("[a-z]+_[0-9]+", name)}


STEADY, RESTARTING = rules_of(applications, masters, allocation, containers), rules_of(restarts)


async def _check(plan: Plan, name: str, rule: Rule, restart: Callable[[], Awaitable[None]]) -> None:
    users = (YarnClient(Configuration.from_environment(each)) for each in (plan.owner, plan.stranger))
    async with next(users) as yarn, next(users) as stranger:
        target = Target(yarn, stranger, plan.stranger_name, plan.queue, Path(plan.shared), restart)
        try:
            async with asyncio.timeout(RULE_SECONDS):
                await rule(target)
            result, why = "pass", ""
        except Departure as departure:
            result, why = "differs", str(departure)
        except Exception:
            result, why = "fail", traceback.format_exc()
        print(json.dumps({"rule": name, "result": result, "why": why}), flush=True)
        await target.clean_up()


async def run(plan: Plan) -> None:
    steady, restarting = (
        {name: each[name] for name in each if re.search(plan.only, name)} for each in (STEADY, RESTARTING)
    )
    turns, gate = asyncio.Semaphore(AT_ONCE), asyncio.Barrier(max(len(restarting), 1))

    async def restart() -> None:
        if await gate.wait() == 0:
            print("restart", flush=True)
            await asyncio.to_thread(sys.stdin.readline)
        await gate.wait()

    async def in_turn(name: str) -> None:
        async with turns:
            await _check(plan, name, steady[name], restart)

    await asyncio.gather(*map(in_turn, sorted(steady, key=lambda name: name not in SLOW)))
    await asyncio.gather(*(_check(plan, name, rule, restart) for name, rule in restarting.items()))


if __name__ == "__main__":
    asyncio.run(run(Plan(**json.loads(sys.argv[1]))))
