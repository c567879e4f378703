"""What the operator and the copier tell each other: a line of JSON each way, on the copier's standard streams."""

from enum import StrEnum

import msgspec


class Access(msgspec.Struct, tag=True):
    """How to reach the API server and the log store. It comes first, and again whenever the token is renewed."""

    server: str
    token: str | None
    authority: str | None
    certificate: str | None
    key: str | None
    is_verified: bool
    proxy: str | None
    tls_name: str | None
    store: str
    upload_token: str
    patience: float  # For how many seconds a pod is needed while the store or its kubelet is away.


class Stage(StrEnum):
    RUNNING = "running"
    STOPPING = "stopping"
    ENDED = "ended"
    OVER = "over"  # Its agent has gone too.


class Order(msgspec.Struct, tag=True):
    """A container's state, each time that changes."""

    container: str
    stage: Stage
    pod: str  # Its path in the API.
    node: str
    log_folder: str
    about: str
    started_at: float
    finished_at: float | None
    has_agent: bool
    is_first: bool  # A later one may cross the answer that ends the copy, and must not begin another.
    is_inherited: bool  # An earlier copier may have kept some of it.


class Word(StrEnum):
    OPEN = "open"  # The pod may be deleted: a stream that has begun is read to its end.
    RELEASED = "released"  # The pod is of no more use, although the store does not have it all yet.
    KEPT = "kept"
    LOST = "lost"


class Answer(msgspec.Struct):
    container: str
    word: Word
