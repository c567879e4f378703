"""The messages between the operator and the copier. Each is a line of JSON on the copier's standard input or output."""

from enum import StrEnum

import msgspec

# The kubelet rotates a console at 10 MiB, and what was not read by then is gone. So one of this size is followed as a
# stream, and its pod gets no further container, whose first lines would be at risk.
LARGE_BYTES = 2**20


class Access(msgspec.Struct, tag=True):
    """Says how to reach the API server and the log store. It comes first, and again whenever the token is renewed."""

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
    store_authority: str  # If the store has TLS, these certificates are trusted for it.
    patience: float  # A pod is kept for this many seconds while the store or its kubelet is unreachable.


class Stage(StrEnum):
    """How far a container has come."""

    RUNNING = "running"
    STOPPING = "stopping"
    ENDED = "ended"
    OVER = "over"  # Its agent has gone too.


class Order(msgspec.Struct, tag=True):
    """A container's state. The operator sends it each time that it changes."""

    container: str
    stage: Stage
    pod: str  # This is the pod's path in the Kubernetes API.
    node: str
    log_folder: str
    about: str
    started_at: float
    finished_at: float | None
    has_agent: bool
    # If others ran in its pod before it, the console is read from this time. It is None for a pod's first container.
    since: float | None
    is_outlived: bool  # It has ended, and `main` ran on.
    is_first: bool  # A later order may cross the answer that ends the copy, and must not begin another.
    is_inherited: bool  # An earlier copier may have stored some of the console.


class Word(StrEnum):
    """What the copier reports of a container."""

    OPEN = "open"  # The pod may be deleted, since a stream that is open is read to its end.
    RELEASED = "released"  # The pod is of no more use, although the store does not have it all yet.
    LARGE = "large"  # Its output has passed LARGE_BYTES.
    KEPT = "kept"  # The store has all of the logs.
    LOST = "lost"  # The copy has ended, and some of the logs are missing.


class Answer(msgspec.Struct):
    """The copier's report on one container."""

    container: str
    word: Word
    size: int  # Its output has taken this much of the kubelet's file so far.
