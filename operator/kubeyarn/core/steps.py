"""Work that grows with the cluster is written as a generator, which yields after each small step.

The operator has one thread, and runs other commands between the steps. So a generator goes through a copy of any
collection, and checks after each step that what it is about to touch is still there.
"""

import heapq
from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
Steps = Generator[None, None, T]

# Work of up to this many steps is done within the command that begins it.
STEPS_AT_ONCE = 200


class Backlog:
    """A queue of work that has to end before the next container is granted. It runs in the order in which it began."""

    def __init__(self) -> None:
        self._unfinished: deque[Steps[None]] = deque()

    def __bool__(self) -> bool:
        return bool(self._unfinished)

    def begin(self, steps: Steps[None]) -> None:
        """Does the first steps at once, and queues the rest if the work is long."""
        if len(list(islice(steps, STEPS_AT_ONCE))) == STEPS_AT_ONCE:
            self.append(steps)

    def append(self, steps: Steps[None]) -> None:
        """Queues work that must not start until all earlier work has ended."""
        self._unfinished.append(steps)

    def step(self) -> bool:
        """Does one step of the oldest work, and says whether there was anything to do."""
        if not self._unfinished:
            return False
        try:
            next(self._unfinished[0])
        except StopIteration:
            self._unfinished.popleft()
        return True


def for_each(items: Iterable[T], step: Callable[[T], object]) -> Steps[None]:
    """Handles one item in each step. It goes through a copy, so the collection may change meanwhile."""
    for item in list(items):
        step(item)
        yield


def in_order(items: Iterable[T], key: Callable[[T], tuple[float, ...]]) -> Steps[list[T]]:
    """Sorts in steps, because `sorted` would block the thread for a fifth of a second on 100,000 containers."""
    heap: list[tuple[tuple[float, ...], int, T]] = []
    yield from for_each(items, lambda item: heapq.heappush(heap, (key(item), len(heap), item)))
    ordered = []
    while heap:
        ordered.append(heapq.heappop(heap)[2])
        yield
    return ordered
