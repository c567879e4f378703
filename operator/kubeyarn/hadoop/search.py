"""Selects the applications that a getApplications call asks for. The REST API uses the same filters."""

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.hadoop import convert, reports
from kubeyarn.hadoop.proto import calls_pb2 as calls


def names_of(user: str) -> tuple[str, ...]:
    """Gives the names by which a user may be searched for. Hue, for one, leaves out a prefix such as `kerberos:`."""
    return user, reports.user_name(user), user.rpartition(":")[2]


class Filter:
    """The conditions of one request. A queue in it also stands for all the queues below it."""

    def __init__(self, request: calls.ApplicationsRequest, cluster: Cluster) -> None:
        def between(begin: int, end: int | None) -> range:
            return range(begin, 2**63 if end is None else end + 1)

        self._types = {each.lower() for each in request.application_types}
        self._states = set(request.application_states)
        self._users = set(request.users)
        self._queues = {name.strip() for name in request.queues}
        for queue in {queue for name in self._queues for queue in cluster.tree.named(name)}:
            self._queues |= {each.name for each in queue.descendants()}
        self._tags = {each.lower() for each in request.application_tags}
        self._name = request.name if request.HasField("name") else None
        self._start = between(request.start_begin, request.start_end if request.HasField("start_end") else None)
        self._finish = between(request.finish_begin, request.finish_end if request.HasField("finish_end") else None)

    def takes(self, application: Application) -> bool:
        profile = application.profile
        return (
            (not self._types or profile.type.lower() in self._types)
            and (not self._states or convert.APPLICATION_STATES[reports.shown_state(application)] in self._states)
            and (not self._users or not self._users.isdisjoint(names_of(profile.user)))
            and (not self._queues or application.queue in self._queues)
            and (not self._tags or not self._tags.isdisjoint(profile.tags))
            and self._name in (None, profile.name)
            and convert.milliseconds(application.submitted_at) in self._start
            and reports.finish_time(application) in self._finish
        )
