"""Measures our side and the baseline in alternating rounds, so that a drift in the machine's speed affects both."""

import os
import statistics
from collections.abc import Callable

Figures = tuple[float, float]


def count(usual: int) -> int:
    """Gives the number of rounds. Set ROUNDS=1 in the environment for a quick, rough figure."""
    return int(os.environ.get("ROUNDS", usual))


def in_turns(name: str, ours: Callable[[], float], baseline: Callable[[], float], rounds: int) -> Figures:
    """Gives the median of each side. The sides take turns to go first."""
    sides: list[tuple[Callable[[], float], list[float]]] = [(ours, []), (baseline, [])]
    for number in range(count(rounds)):
        for measure, figures in sides if number % 2 else reversed(sides):
            figures.append(measure())
        print(f"{name}, round {number + 1}: ours {sides[0][1][-1]:.3f}, baseline {sides[1][1][-1]:.3f}", flush=True)
    return statistics.median(sides[0][1]), statistics.median(sides[1][1])
