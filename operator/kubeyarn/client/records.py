"""The values that the client sends and receives.

Each value that is received keeps its protobuf `message`, which has every field that Hadoop sends.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self
from urllib.parse import unquote, urlsplit

from kubeyarn.core.model.node import DEFAULT_RACK
from kubeyarn.core.records.acls import Acls
from kubeyarn.core.records.ids import ApplicationId, AttemptId, ContainerId, NodeId
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import FINAL_STATES, ApplicationState, ContainerState, FinalStatus
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.calls_pb2 import RegisterAnswer
from kubeyarn.hadoop.proto.own_pb2 import Owner
from kubeyarn.hadoop.security.tokens import MASTER_KIND, Credentials


@dataclass(frozen=True)
class LocalResource:
    """A file that the node fetches before the container starts."""

    url: str
    size: int = -1
    timestamp: int = 0  # When it was last changed, in ms. The node refuses a file whose time differs.
    type: Literal["FILE", "ARCHIVE", "PATTERN"] = "FILE"
    pattern: str | None = None

    @classmethod
    def of(cls, path: Path, type: Literal["FILE", "ARCHIVE", "PATTERN"] = "FILE", pattern: str | None = None) -> Self:
        """Describes a local file that the nodes see under the same path."""
        about = path.stat()
        return cls(path.absolute().as_uri(), about.st_size, about.st_mtime_ns // 10**6, type, pattern)

    def to_message(self) -> records.LocalResource:
        url = urlsplit(self.url)
        user, _, _ = url.netloc.rpartition("@")
        return records.LocalResource(
            resource=records.LocalResource.Url(
                scheme=url.scheme,
                host=url.hostname,
                port=url.port or -1,
                file=unquote(url.path),
                user_info=user or None,
            ),
            size=self.size,
            timestamp=self.timestamp,
            type=f"TYPE_{self.type}",
            visibility=records.LocalResource.VISIBILITY_APPLICATION,
            pattern=self.pattern,
        )


def _literal(text: str) -> str:
    """Escapes text, since a node puts commands and values between double quotes in a shell script."""
    return "".join(f"\\{letter}" if letter in '\\"$`' else letter for letter in text)


@dataclass(frozen=True)
class Launch:
    """What a container runs. Bash interprets `command` once, and never interprets the values of `environment`.

    In both, the node replaces <LOG_DIR>, <CPS>, {{ and }} as YARN does, so {{PWD}} is the working directory.
    """

    command: str
    environment: Mapping[str, str] = field(default_factory=dict)
    resources: Mapping[str, LocalResource] = field(default_factory=dict)
    # The container gets these tokens, and its resources are fetched with them. A master's own token is left out.
    credentials: Credentials | None = field(default=None, repr=False)

    def to_message(self) -> records.LaunchContext:
        return records.LaunchContext(
            command=[_literal(self.command)],
            environment={name: _literal(value) for name, value in self.environment.items()},
            local_resources={link: each.to_message() for link, each in self.resources.items()},
            tokens=bytes(replace(self.credentials).without(MASTER_KIND)) if self.credentials else None,
        )


@dataclass(frozen=True)
class Placement:
    """Where a container should run. The name of a rack begins with a slash."""

    hosts: Sequence[str] = ()
    racks: Sequence[str] = ()
    relax_locality: bool = True
    node_label: str | None = None

    def __post_init__(self) -> None:
        for part in ("hosts", "racks"):  # The same names make the same ask, whether in a list or a tuple.
            object.__setattr__(self, part, tuple(getattr(self, part)))

    def entries(self) -> dict[str, bool]:
        """Gives the resource names to send for this ask, each with its relaxLocality (ALLOC-3, ALLOC-4)."""
        implied = {DEFAULT_RACK: self.relax_locality} if self.hosts else {}
        return {**implied, **dict.fromkeys((*self.hosts, *self.racks), True), convert.ANY_HOST: self.relax_locality}


@dataclass(frozen=True)
class Submission:
    """An application to submit. Without a `master`, it is unmanaged. Times are in seconds."""

    name: str
    master: Launch | None = None
    resource: Resource = field(default_factory=lambda: Resource(memory=256, vcores=1))
    queue: str = "default"
    type: str = "YARN"
    priority: int | None = None
    tags: Sequence[str] = ()
    acls: Acls = field(default_factory=dict)
    max_attempts: int | None = None
    failure_validity: float | None = None
    keep_containers: bool = False
    lifetime: int | None = None
    node_label: str | None = None
    cancel_tokens: bool = True  # Its delegation tokens are cancelled when it ends.

    def to_message(self, identity: ApplicationId) -> records.SubmissionContext:
        launch = self.master.to_message() if self.master else records.LaunchContext()
        launch.application_acls.extend(convert.from_acls(self.acls))
        lifetime = records.SubmissionContext.Timeout(application_timeout_type="TIMEOUT_LIFETIME", timeout=self.lifetime)
        return records.SubmissionContext(
            application_id=convert.from_application_id(identity),
            application_name=self.name,
            queue=self.queue,
            priority=None if self.priority is None else records.Priority(priority=self.priority),
            node_label_expression=self.node_label,
            am_container_spec=launch,
            cancel_tokens_when_complete=self.cancel_tokens,
            unmanaged_am=self.master is None,
            max_app_attempts=self.max_attempts,
            resource=convert.from_resource(self.resource),
            application_type=self.type,
            keep_containers_across_application_attempts=self.keep_containers,
            application_tags=[tag.lower() for tag in self.tags],
            attempt_failures_validity_interval=convert.milliseconds(self.failure_validity) or -1,
            application_timeouts=[lifetime] if self.lifetime else [],
        )


@dataclass(frozen=True)
class ApplicationReport:
    """The state of an application, as the ResourceManager reports it."""

    id: ApplicationId
    attempt: AttemptId
    name: str
    user: str
    queue: str
    state: ApplicationState
    final_status: FinalStatus
    progress: float
    diagnostics: str
    tracking_url: str
    message: records.ApplicationReport = field(repr=False, compare=False)

    @property
    def ended(self) -> bool:
        return self.state in FINAL_STATES

    @classmethod
    def of(cls, message: records.ApplicationReport) -> Self:
        return cls(
            convert.application_id(message.application_id),
            convert.attempt_id(message.current_application_attempt_id),
            message.name,
            Owner.FromString(message.SerializeToString()).name or message.user,
            message.queue,
            ApplicationState(convert.word(records.ApplicationState.Name(message.yarn_application_state))),
            FinalStatus(convert.word(records.FinalStatus.Name(message.final_application_status))),
            message.progress,
            message.diagnostics,
            message.tracking_url,
            message,
        )


@dataclass(frozen=True)
class Container:
    """A container that has been granted to a master."""

    id: ContainerId
    node: NodeId
    resource: Resource
    priority: int
    message: records.Container = field(repr=False, compare=False)

    @classmethod
    def of(cls, message: records.Container) -> Self:
        node, size = convert.node_id(message.node_id), convert.resource(message.resource)
        return cls(convert.container_id(message.id), node, size, message.priority.priority, message)


@dataclass(frozen=True)
class ContainerStatus:
    """The state of a container and, once it is complete, its exit status."""

    id: ContainerId
    state: ContainerState
    exit_status: int
    diagnostics: str
    message: records.ContainerStatus = field(repr=False, compare=False)

    @classmethod
    def of(cls, message: records.ContainerStatus) -> Self:
        state = ContainerState(convert.word(records.ContainerState.Name(message.state)))
        return cls(convert.container_id(message.container_id), state, message.exit_status, message.diagnostics, message)


@dataclass(frozen=True)
class NodeReport:
    """The state and capacity of a node."""

    id: NodeId
    state: str
    rack: str
    capability: Resource
    message: records.NodeReport = field(repr=False, compare=False)

    @classmethod
    def of(cls, message: records.NodeReport) -> Self:
        node, state = convert.node_id(message.node_id), records.NodeState.Name(message.node_state)
        return cls(node, convert.word(state), message.rack_name, convert.resource(message.capability), message)


@dataclass(frozen=True)
class Registration:
    """What a master learns when it registers. `maximum` is the largest container that it may ask for."""

    queue: str
    maximum: Resource
    previous_containers: Sequence[Container]
    message: RegisterAnswer = field(repr=False, compare=False)

    @classmethod
    def of(cls, message: RegisterAnswer) -> Self:
        previous = [Container.of(each) for each in message.containers_from_previous_attempts]
        return cls(message.queue, convert.resource(message.maximum_capability), previous, message)
