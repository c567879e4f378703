"""Counts each ending of an application once, across restarts, without keeping a list of them."""

from collections import Counter
from dataclasses import dataclass, field

from kubeyarn.core.records.endings import Verdict


@dataclass
class EndingCounts:
    """Endings are numbered, and counted in that order.

    The counts are stored together with the last number counted, and each container with its own,
    so after a restart it is plain which stored endings the counts still lack.
    """

    counts: Counter[Verdict] = field(default_factory=Counter)
    counted: int = 0
    stored: int = 0
    _issued: int = 0
    _early: dict[int, Verdict] = field(default_factory=dict)

    def issue(self) -> int:
        self._issued = max(self._issued, self.counted) + 1
        return self._issued

    def count(self, number: int, verdict: Verdict) -> None:
        if number > self.counted:
            self._early[number] = verdict
        while self.counted + 1 in self._early:
            self.counted += 1
            self.counts[self._early.pop(self.counted)] += 1

    def catch_up(self, endings: dict[int, Verdict]) -> None:
        """Counts stored endings after a restart. A number that was never stored leaves a gap."""
        for number in sorted(endings):
            if number > self.counted:
                self.counted = number
                self.counts[endings[number]] += 1
