"""Compares many short containers of one master with the same on Hadoop.

Both sides have capacity for eight at a time.
"""

from functools import partial

from bench.on_kind import starts
from bench.shared import peers
from bench.shared.rounds import Figures, in_turns
from e2e.conformance.target import SMALL
from kubeyarn.runtime.settings import Settings

TASKS, AT_ONCE = 400, 8
_MEMORY = SMALL["memory"]
_QUEUE = {"maximum": {"memory": f"{AT_ONCE * (_MEMORY + Settings().pod_defaults().agent_size['memory'])}Mi"}}
_NODE_MANAGER = {"yarn.nodemanager.resource.memory-mb": AT_ONCE * _MEMORY}


def _seconds(name: str, command: str, count: int, rounds: int) -> Figures:
    with (
        starts.our_driver(dict(_QUEUE)) as ours,
        peers.hadoop(_NODE_MANAGER) as hadoop,
        peers.hadoop_driver(hadoop) as theirs,
    ):
        starts.and_tidy(ours, AT_ONCE, "tasks")
        theirs("tasks", TASKS)  # Its JVMs warm up.
        return in_turns(name, partial(starts.and_tidy, ours, count, command), partial(theirs, command, count), rounds)


short_tasks = partial(_seconds, "short_tasks", "tasks_beating", TASKS, 3)
next_start = partial(_seconds, "next_start", "start_next", 1, 7)


def task_rate() -> Figures:
    ours, theirs = _seconds("task_rate", "tasks", TASKS, 3)
    return TASKS / ours, TASKS / theirs
