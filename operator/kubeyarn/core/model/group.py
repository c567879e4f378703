"""A group of identical containers, for which the operator acts as the master."""

from dataclasses import dataclass, field

from kubeyarn.core.model.container import Container, Member
from kubeyarn.core.model.placement import ANYWHERE, Placement
from kubeyarn.core.records.endings import Verdict
from kubeyarn.core.records.resources import Resource


@dataclass(eq=False)
class Group:
    """One group from an application's spec, and the progress of its members.

    The members have indexes from 0 to `count` - 1. Each container that is started for an index is one run of it.
    """

    name: str
    count: int
    retries: int
    size: Resource
    placement: Placement = ANYWHERE
    is_gang: bool = False
    succeeded: set[int] = field(default_factory=set)
    # This has every run that is still known, by index and retry. The latest run determines the name of the next.
    runs: dict[int, dict[int, Container]] = field(default_factory=dict)
    current: dict[int, Container] = field(default_factory=dict)  # Each index's run, until its ending is handled.
    # How many indexes are yet to be asked for. They are asked for one at a time, lowest first.
    idle: int = 0
    next_up: Container | None = None  # The container of the idle index that was asked for last.
    placed_at: float = 0  # When kube-scheduler last gave one of its members a node.
    _cursor: int = 0

    def wants(self, index: int) -> bool:
        """Whether this index still has to succeed."""
        return index < self.count and index not in self.succeeded

    def recount(self) -> None:
        """Works out `idle` again, after the count has changed or the group has been restored."""
        self.idle, self._cursor = self.count - self.done - sum(map(self.wants, self.current)), 0

    def take_idle(self) -> int:
        """Takes the lowest index that has neither succeeded nor been asked for."""
        while self._cursor in self.succeeded or self._cursor in self.current:
            self._cursor += 1
        self.idle -= 1
        return self._cursor

    @property
    def done(self) -> int:
        """How many members have succeeded."""
        return sum(index < self.count for index in self.succeeded)

    @property
    def finished(self) -> bool:
        """Whether no member is left to ask for or to wait for."""
        return not self.idle and not any(index < self.count for index in self.current)

    def add(self, member: Member, container: Container) -> None:
        runs = self.runs.setdefault(member.index, {})
        runs[member.retry] = container
        if member.retry == max(runs):
            self.current[member.index] = container

    def close(self, member: Member, container: Container) -> bool:
        """Takes an ended run off its index. Gives False if a later run has already taken its place."""
        if self.current.get(member.index) is not container:
            return False
        del self.current[member.index]
        return True

    def forget(self, member: Member) -> None:
        if self.runs[member.index].pop(member.retry) is self.next_up:
            self.next_up = None
        if not self.runs[member.index]:
            del self.runs[member.index]

    def successor(self, index: int) -> Member:
        """Gives the role for the next run of this index."""
        if index not in self.runs:
            return Member(self.name, index)
        last = self.runs[index][max(self.runs[index])]
        assert isinstance(last.role, Member)
        failed = last.ending is not None and last.ending.verdict is Verdict.FAILED
        return Member(self.name, index, last.role.retry + 1, last.role.failures + failed)

    def depends_on(self, member: Member) -> bool:
        """Whether this is the last stored run of an unfinished index, and so the only record of its failures."""
        later = (run for retry, run in self.runs[member.index].items() if retry > member.retry)
        return self.wants(member.index) and not any(run.in_store.exists for run in later)
