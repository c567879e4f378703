"""Response ids, by which a heartbeat whose answer was lost gets that answer again (AM-3, AM-4, NODE-3, NODE-4)."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


def next_id(response_id: int) -> int:
    return (response_id + 1) % 2**31


@dataclass
class Responses(Generic[T]):
    expected: int = 0
    last: T | None = None

    def replay(self, response_id: int) -> T | None:
        return self.last if next_id(response_id) == self.expected else None

    def keep(self, answer: T) -> T:
        self.expected, self.last = next_id(self.expected), answer
        return answer
