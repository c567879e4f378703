"""Application ids. Tokens, permits and logs go by them, so each is for the one who got it, and for one application."""

from collections.abc import Sequence

from kubeyarn.core.records.ids import ApplicationId

# Past the first, a user's oldest unused id is void. Past the second, so is that of the user who has most.
MAX_UNUSED, MAX_UNUSED_IN_ALL = 1000, 5000


class ApplicationIds:
    def __init__(self, cluster_timestamp: int) -> None:
        self.unused: dict[str, dict[ApplicationId, None]] = {}  # By user. Whoever has waited longest comes first.
        self._timestamp = cluster_timestamp
        self._sequence = 0

    def restore(self, user: str, unused: Sequence[ApplicationId]) -> None:
        """A client may get its id before a restart, and submit after it."""
        if unused:
            self.unused[user] = dict.fromkeys(unused)

    def new(self) -> ApplicationId:
        self._sequence += 1
        return ApplicationId(self._timestamp, self._sequence)

    def give(self, user: str) -> ApplicationId:
        self.unused[user] = self.unused.pop(user, {}) | {(identity := self.new()): None}
        most = max(self.unused, key=lambda each: len(self.unused[each]))
        if len(self.unused[most]) > MAX_UNUSED or sum(map(len, self.unused.values())) > MAX_UNUSED_IN_ALL:
            self.use(next(iter(self.unused[most])), most)
        return identity

    def is_for(self, identity: ApplicationId, user: str) -> bool:
        return identity in self.unused.get(user, ())

    def use(self, identity: ApplicationId, user: str) -> None:
        if user in self.unused:
            self.unused[user].pop(identity, None)
            if not self.unused[user]:
                del self.unused[user]
