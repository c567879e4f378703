"""Gives out application ids.

Tokens, signed links and logs refer to an application by its id. So an id may be used only by the user who got it, and
only for one application.
"""

from collections.abc import Sequence

from kubeyarn.core.records.ids import ApplicationId

# These limit the unused ids of one user and of all. Past either, the user who has the most loses the oldest one.
MAX_UNUSED, MAX_UNUSED_IN_ALL = 1000, 5000


class ApplicationIds:
    """Numbers applications, and remembers the ids that users have got and have not submitted with yet."""

    def __init__(self, cluster_timestamp: int) -> None:
        self.unused: dict[str, dict[ApplicationId, None]] = {}  # By user, with the longest idle user first.
        self._timestamp = cluster_timestamp
        self._sequence = 0

    def restore(self, user: str, unused: Sequence[ApplicationId]) -> None:
        """Puts back a user's stored ids, because a client may get its id before a restart and submit after it."""
        if unused:
            self.unused[user] = dict.fromkeys(unused)

    def new(self) -> ApplicationId:
        self._sequence += 1
        return ApplicationId(self._timestamp, self._sequence)

    def give(self, user: str) -> ApplicationId:
        """Gives a user a new id to submit an application with."""
        self.unused[user] = self.unused.pop(user, {}) | {(identity := self.new()): None}
        top_user = max(self.unused, key=lambda each: len(self.unused[each]))
        if len(self.unused[top_user]) > MAX_UNUSED or sum(map(len, self.unused.values())) > MAX_UNUSED_IN_ALL:
            self.use(next(iter(self.unused[top_user])), top_user)
        return identity

    def is_for(self, identity: ApplicationId, user: str) -> bool:
        """Whether this user got this id and may still submit with it."""
        return identity in self.unused.get(user, ())

    def use(self, identity: ApplicationId, user: str) -> None:
        """Notes that nothing more may be submitted with this id."""
        if user in self.unused:
            self.unused[user].pop(identity, None)
            if not self.unused[user]:
                del self.unused[user]
