"""Response ids, which let a caller repeat a heartbeat whose answer was lost (AM-3, AM-4, NODE-3, NODE-4)."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


def next_id(response_id: int) -> int:
    """Gives the response id after this one. It wraps to 0, as Hadoop's does."""
    return (response_id + 1) % 2**31


@dataclass
class Responses(Generic[T]):
    """The last answer to one caller, and the response id that its next heartbeat should carry."""

    expected: int = 0
    last: T | None = None

    def replay(self, response_id: int) -> T | None:
        """Gives the last answer again if this id shows that the caller never received it."""
        return self.last if next_id(response_id) == self.expected else None

    def refusal(self, response_id: int) -> str:
        """Says why a node that sends this id has to register again, or gives "" if it need not."""
        is_known = response_id == self.expected or self.replay(response_id) is not None
        return "" if is_known else f"response id {response_id} came, and {self.expected} was expected"

    def keep(self, answer: T) -> T:
        """Remembers a new answer, and moves on to the next id."""
        self.expected, self.last = next_id(self.expected), answer
        return answer
