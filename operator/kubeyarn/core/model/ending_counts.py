"""Counts each container ending of an application exactly once, across restarts, without keeping a list of them."""

from collections import Counter
from dataclasses import dataclass, field

from kubeyarn.core.records.endings import Verdict


@dataclass
class EndingCounts:
    """How many of an application's containers have succeeded, failed and been aborted.

    Endings are numbered, and are counted in that order. The application's status stores the counts together with the
    last number counted, and each YarnContainer stores its own number. So after a restart the numbers show which stored
    endings the counts still lack.
    """

    counts: Counter[Verdict] = field(default_factory=Counter)
    counted: int = 0  # The last number that the counts include.
    stored: int = 0  # The last number that the stored status includes.
    _issued: int = 0
    _early: dict[int, Verdict] = field(default_factory=dict)  # These wait for an ending with a lower number.

    def issue(self) -> int:
        """Gives the number for a new ending."""
        self._issued = max(self._issued, self.counted) + 1
        return self._issued

    def count(self, number: int, verdict: Verdict) -> None:
        """Takes a stored ending. It is counted once all those before it have been."""
        if number > self.counted:
            self._early[number] = verdict
        while self.counted + 1 in self._early:
            self.counted += 1
            self.counts[self._early.pop(self.counted)] += 1

    def catch_up(self, endings: dict[int, Verdict]) -> None:
        """Counts the stored endings after a restart. It skips the numbers whose endings were never stored."""
        for number in sorted(endings):
            if number > self.counted:
                self.counted = number
                self.counts[endings[number]] += 1
