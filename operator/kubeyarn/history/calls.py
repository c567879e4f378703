"""The calls that the operator makes to the history store, as JSON over HTTP. Both run the same version."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar, get_args

from msgspec import Raw, Struct

from kubeyarn.history.records import ContainerRecord, QueueSample, Record
from kubeyarn.history.timeline.entities import Entity
from kubeyarn.history.timeline.rendering import Form

Request = TypeVar("Request")
Answer = TypeVar("Answer")

PATH = "/history/"
# A search gives at most this many. To see further back, people narrow it by time.
MAX_FOUND = 10_000
MAX_TERMS = 5000
Grouping = Literal["user", "queue", "namespace"]
GROUPINGS: tuple[Grouping, ...] = get_args(Grouping)


@dataclass(frozen=True)
class Call(Generic[Request, Answer]):
    """One call: its name in the path, and the types of its request and its answer."""

    name: str
    request: type[Request]
    answer: type[Answer]


class Viewer(Struct, frozen=True):
    """What a caller may view: their own, what an ACL opens to them, and all of these namespaces and queues.

    Where a call has None in its place, the caller may view everything.
    """

    user: str
    groups: list[str]
    namespaces: list[str]
    queues: list[str]  # Each stands for those below it too.


class Search(Struct, frozen=True):
    """Asks for the applications that have at least one term of each condition. Times are inclusive."""

    conditions: list[list[str]]
    limit: int = MAX_FOUND
    finished_from: float | None = None
    finished_until: float | None = None
    submitted_from: float | None = None
    submitted_until: float | None = None


class Found(Struct, frozen=True, array_like=True):
    """An application that a search has found. READ gives its resource."""

    uid: str
    finished_at: float


class ContainerQuery(Struct):
    """Asks for an application's endings in their order, or with `last` for that many of the latest."""

    application_uid: str
    offset: int = 0
    limit: int = 100
    last: bool = False
    only_failures: bool = False
    id_part: str = ""  # Only those whose id has this in it.


class Containers(Struct):
    """One page of endings, and how many match in all."""

    total: int
    items: list[ContainerRecord]


class UsageQuery(Struct):
    """Asks for the usage in the hours that begin from `since` on and before `until`."""

    viewer: Viewer | None
    by: list[Grouping]
    since: float
    until: float


class Usage(Struct):
    """One row of a usage report."""

    key: list[str]  # This has a value for each grouping.
    resource_seconds: dict[str, int]


class SampleQuery(Struct):
    """Asks for a queue's samples. Of each `step` seconds, the one with the most in use is given."""

    queue: str
    since: float
    step: float


class EntityQuery(Struct):
    """Asks for timeline entities of one type: those of one application in version 2, and of all in version 1."""

    form: Form
    type: str
    application_uid: str = ""
    viewer: Viewer | None = None
    also_viewable: list[str] = []  # The viewer may view these applications too, which the history may not have yet.
    id: str | None = None
    more: Entity | None = None  # This is merged into the one entity that `id` names.
    from_id: str | None = None
    started_from: int = -(2**63)  # These two are in milliseconds.
    started_until: int = 2**63 - 1
    primary_filter: tuple[str, str] | None = None
    secondary_filters: list[tuple[str, str]] = []
    limit: int = 1


WRITE = Call("write", list[Record], bool)
SEARCH = Call("search", Search, list[Found])
READ = Call("read", list[str], list[Raw])
CONTAINERS = Call("containers", ContainerQuery, Containers)
USAGE = Call("usage", UsageQuery, list[Usage])
ENTITIES = Call("entities", EntityQuery, list[Raw])
SAMPLES = Call("samples", SampleQuery, list[QueueSample])
