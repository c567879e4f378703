"""Application ids. Tokens, permits and logs go by them, so each is for the one who got it, and for one application."""

from kubeyarn.core.ids import ApplicationId

# Past this, a user's oldest unused id is void.
MAX_UNUSED = 1000


class Issuer:
    def __init__(self, cluster_timestamp: int) -> None:
        self._timestamp = cluster_timestamp
        self._sequence = 0
        self._unused: dict[str, dict[ApplicationId, None]] = {}
        self._used_before: set[ApplicationId] = set()

    def new(self) -> ApplicationId:
        self._sequence += 1
        return ApplicationId(self._timestamp, self._sequence)

    def give(self, user: str) -> ApplicationId:
        unused = self._unused.setdefault(user, {})
        unused[identity := self.new()] = None
        if len(unused) > MAX_UNUSED:
            del unused[next(iter(unused))]
        return identity

    def is_for(self, identity: ApplicationId, user: str) -> bool:
        """Who got an id before a restart is not known, and their submission must not fail for that."""
        if 0 < identity.cluster_timestamp < self._timestamp:
            return identity.sequence > 0 and identity not in self._used_before
        return identity in self._unused.get(user, ())

    def use(self, identity: ApplicationId, user: str) -> None:
        if identity.cluster_timestamp < self._timestamp:
            self._used_before.add(identity)
        elif user in self._unused:
            self._unused[user].pop(identity, None)
            if not self._unused[user]:
                del self._unused[user]
