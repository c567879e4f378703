"""Checks the bodies of the REST API's requests, and converts a submission to its RPC message.

As on Hadoop, a field that is not known is skipped, and a list of one item may be written as that item.
"""

import base64
from http import HTTPStatus
from typing import Annotated, Generic, Literal, Self, TypeVar
from urllib.parse import unquote, urlsplit

from aiohttp import web
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop import convert, launches
from kubeyarn.hadoop.errors import InvalidToken
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from kubeyarn.web.parameters import parsed
from kubeyarn.web.refusal import Refusal
from kubeyarn.web.rest import media

MAX_ITEMS = launches.MAX_RESOURCES

T = TypeVar("T")
Key = TypeVar("Key")


def _encodable(text: str) -> str:
    """Refuses half of a surrogate pair, which JSON can spell and protobuf cannot hold."""
    text.encode()
    return text


Text = Annotated[str, AfterValidator(_encodable)]
Int = Annotated[int, Field(ge=-(2**31), lt=2**31)]
Long = Annotated[int, Field(ge=-(2**63), lt=2**63)]


def _listed(value: object) -> object:
    """Takes a single item for a list of one. It refuses a long list before any work is spent on its items."""
    if isinstance(value, list) and len(value) > MAX_ITEMS:
        raise ValueError(f"it may have at most {MAX_ITEMS} items")
    return value if isinstance(value, list) else [value]


Many = Annotated[list[T], Field(fail_fast=True), BeforeValidator(_listed)]


class Body(BaseModel):
    """A request's body, or a part of one."""

    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"), coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, value: object) -> object:
        """Takes an empty XML element for an empty object, and a null for a field that is not set."""
        if isinstance(value, dict):
            return {name: each for name, each in value.items() if each is not None}
        return {} if isinstance(value, str) and not value.strip() else value

    @classmethod
    async def of(cls, request: web.Request) -> Self:
        try:
            return cls.model_validate(await media.body_of(request))
        except ValidationError as error:
            fault = error.errors(include_input=False)[0]
            where = ".".join(map(str, fault["loc"])) or "the body"
            why = "it must be an object" if fault["type"] == "model_type" else fault["msg"]
            raise Refusal(HTTPStatus.BAD_REQUEST, f"{where} is not valid: {why}") from error


class State(Body):
    """The body that kills an application."""

    model_config = ConfigDict(coerce_numbers_to_str=False)

    state: Text
    diagnostics: Text = ""


class Queue(Body):
    """The body that moves an application to another queue."""

    queue: Text


class DelegationToken(Body):
    """The body that asks for a delegation token."""

    renewer: Text


class Priority(Body):
    """The body that changes an application's priority."""

    priority: Int


class _Timeout(Body):
    """Hadoop's AppTimeoutInfo."""

    type: Literal["LIFETIME"]
    expiry_time: Text = Field(alias="expiryTime")


class Timeout(Body):
    """The body that changes an application's lifetime."""

    timeout: _Timeout

    @model_validator(mode="before")
    @classmethod
    def _wrapped(cls, value: object) -> object:
        """In XML the timeout is the root element, and so has no name around it."""
        return {"timeout": value} if isinstance(value, dict) and "timeout" not in value else value


class _Entry(Body, Generic[Key, T]):
    key: Key
    value: T


class _Map(Body, Generic[Key, T]):
    """One of Java's maps."""

    entry: Many[_Entry[Key, T]] = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _as_entries(cls, value: object) -> object:
        """Refuses a plain JSON object in its place, whose items would be lost."""
        if isinstance(value, dict) and value.keys() - {"entry"}:
            raise ValueError('it must have the form {"entry": [{"key": KEY, "value": VALUE}]}')
        return value

    def items(self) -> list[tuple[Key, T]]:
        return [(each.key, each.value) for each in self.entry]


def _decoded(text: str) -> bytes:
    """Reads base64 as Hadoop does: in either alphabet, and with or without padding."""
    return base64.urlsafe_b64decode(text + "==")


def _token(text: str) -> Token:
    try:
        return tokens.from_text(text)
    except InvalidToken as error:
        raise Refusal(HTTPStatus.BAD_REQUEST, "credentials.tokens has a value that is not a Hadoop token") from error


def _url(text: str) -> records.LocalResource.Url:
    parts = urlsplit(text.strip())
    user, _, address = parts.netloc.rpartition("@")
    port = -1 if parts.port is None else parts.port
    host = address.removesuffix(f":{port}")
    return records.LocalResource.Url(
        scheme=parts.scheme or None, host=host or None, port=port, file=unquote(parts.path), user_info=user or None
    )


class _LocalResource(Body):
    """Hadoop's LocalResourceInfo."""

    resource: Text
    type: Literal["ARCHIVE", "FILE", "PATTERN"]
    visibility: Literal["PUBLIC", "PRIVATE", "APPLICATION"]
    size: Long = 0
    timestamp: Long = 0
    pattern: Text | None = None

    def message(self) -> records.LocalResource:
        return records.LocalResource(
            resource=_url(self.resource),
            size=self.size,
            timestamp=self.timestamp,
            type=f"TYPE_{self.type}",
            visibility=f"VISIBILITY_{self.visibility}",
            pattern=self.pattern,
        )


class _Commands(Body):
    command: Many[Text] = []


class _Credentials(Body):
    """Hadoop's CredentialsInfo."""

    tokens: _Map[Text, Text] = _Map()
    secrets: _Map[Text, Text] = _Map()

    def __bytes__(self) -> bytes:
        given = {alias.encode(): _token(text) for alias, text in self.tokens.items()}
        secrets = {alias.encode(): _decoded(text) for alias, text in self.secrets.items()}
        return bytes(tokens.Credentials(given, secrets))


class _LaunchContext(Body):
    """Hadoop's ContainerLaunchContextInfo."""

    local_resources: _Map[Text, _LocalResource] = _Map()
    environment: _Map[Text, Text] = _Map()
    commands: _Commands = _Commands()
    service_data: _Map[Text, Text] = _Map()
    credentials: _Credentials = _Credentials()
    application_acls: _Map[Literal["VIEW_APP", "MODIFY_APP"], Text] = _Map()

    def message(self) -> records.LaunchContext:
        acls = (records.Acl(access_type=f"ACCESS_{access}", acl=acl) for access, acl in self.application_acls.items())
        return records.LaunchContext(
            local_resources={link: each.message() for link, each in self.local_resources.items()},
            tokens=bytes(self.credentials),
            service_data={name: _decoded(text) for name, text in self.service_data.items() if text},
            environment=dict(self.environment.items()),
            command=self.commands.command,
            application_acls=acls,
        )


class _Resource(Body):
    """Hadoop's ResourceInfo."""

    memory: Long = 0
    vcores: Int = Field(0, alias="vCores")


class _Tags(Body):
    tag: Many[Text] = []


class Submission(Body):
    """Hadoop's ApplicationSubmissionContextInfo."""

    application_id: Text
    application_name: Text = ""
    queue: Text = ""
    priority: Int = -1
    am_container_spec: _LaunchContext = _LaunchContext()
    unmanaged: bool = Field(False, alias="unmanaged-AM")
    cancel_tokens_when_complete: bool = True
    max_app_attempts: Int = 0
    resource: _Resource = _Resource()
    application_type: Text = ""
    keep_containers_across_application_attempts: bool = False
    application_tags: _Tags = _Tags()
    app_node_label_expression: Text = ""
    am_container_node_label_expression: Text = ""
    attempt_failures_validity_interval: Long = -1
    reservation_id: Text = ""

    def message(self) -> records.SubmissionContext:
        try:
            launch = self.am_container_spec.message()
        except ValueError as error:
            why = f"am-container-spec has a URL or a base64 value that is not valid: {error}"
            raise Refusal(HTTPStatus.BAD_REQUEST, why) from error
        master = records.Ask(
            resource_name=convert.ANY_HOST,
            capability=records.Resource(memory=self.resource.memory, virtual_cores=self.resource.vcores),
            node_label_expression=self.am_container_node_label_expression or None,
        )
        return records.SubmissionContext(
            application_id=convert.from_application_id(parsed(ApplicationId, self.application_id)),
            application_name=self.application_name,
            queue=self.queue,
            priority=None if self.priority == -1 else records.Priority(priority=self.priority),
            am_container_spec=launch,
            cancel_tokens_when_complete=self.cancel_tokens_when_complete,
            unmanaged_am=self.unmanaged,
            max_app_attempts=self.max_app_attempts,
            application_type=self.application_type,
            keep_containers_across_application_attempts=self.keep_containers_across_application_attempts,
            application_tags=self.application_tags.tag,
            attempt_failures_validity_interval=self.attempt_failures_validity_interval,
            reservation_id={} if self.reservation_id else None,
            node_label_expression=self.app_node_label_expression or None,
            am_container_resource_request=[master],
        )
