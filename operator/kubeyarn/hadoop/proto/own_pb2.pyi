from kubeyarn.hadoop.proto import records_pb2 as _records_pb2
from kubeyarn.hadoop.proto import rpc_pb2 as _rpc_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Action(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ACTION_NORMAL: _ClassVar[Action]
    ACTION_RESYNC: _ClassVar[Action]
    ACTION_SHUTDOWN: _ClassVar[Action]
ACTION_NORMAL: Action
ACTION_RESYNC: Action
ACTION_SHUTDOWN: Action

class Claims(_message.Message):
    __slots__ = ("groups", "uid", "extra", "stored", "attempt", "container", "user_name", "shuffle", "web_address", "principal", "timeline")
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    UID_FIELD_NUMBER: _ClassVar[int]
    EXTRA_FIELD_NUMBER: _ClassVar[int]
    STORED_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    USER_NAME_FIELD_NUMBER: _ClassVar[int]
    SHUFFLE_FIELD_NUMBER: _ClassVar[int]
    WEB_ADDRESS_FIELD_NUMBER: _ClassVar[int]
    PRINCIPAL_FIELD_NUMBER: _ClassVar[int]
    TIMELINE_FIELD_NUMBER: _ClassVar[int]
    groups: _containers.RepeatedScalarFieldContainer[str]
    uid: str
    extra: str
    stored: str
    attempt: _records_pb2.AttemptId
    container: _records_pb2.ContainerId
    user_name: str
    shuffle: ShuffleServer
    web_address: str
    principal: str
    timeline: TimelineScope
    def __init__(self, groups: _Optional[_Iterable[str]] = ..., uid: _Optional[str] = ..., extra: _Optional[str] = ..., stored: _Optional[str] = ..., attempt: _Optional[_Union[_records_pb2.AttemptId, _Mapping]] = ..., container: _Optional[_Union[_records_pb2.ContainerId, _Mapping]] = ..., user_name: _Optional[str] = ..., shuffle: _Optional[_Union[ShuffleServer, _Mapping]] = ..., web_address: _Optional[str] = ..., principal: _Optional[str] = ..., timeline: _Optional[_Union[TimelineScope, _Mapping]] = ...) -> None: ...

class TimelineScope(_message.Message):
    __slots__ = ("application_id", "application_uid", "namespace")
    APPLICATION_ID_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_UID_FIELD_NUMBER: _ClassVar[int]
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    application_id: _records_pb2.ApplicationId
    application_uid: str
    namespace: str
    def __init__(self, application_id: _Optional[_Union[_records_pb2.ApplicationId, _Mapping]] = ..., application_uid: _Optional[str] = ..., namespace: _Optional[str] = ...) -> None: ...

class Owner(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class ShuffleServer(_message.Message):
    __slots__ = ("address", "upload_token")
    ADDRESS_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_TOKEN_FIELD_NUMBER: _ClassVar[int]
    address: _records_pb2.NodeId
    upload_token: str
    def __init__(self, address: _Optional[_Union[_records_pb2.NodeId, _Mapping]] = ..., upload_token: _Optional[str] = ...) -> None: ...

class Sweep(_message.Message):
    __slots__ = ("proof", "applications", "namespaces", "node")
    PROOF_FIELD_NUMBER: _ClassVar[int]
    APPLICATIONS_FIELD_NUMBER: _ClassVar[int]
    NAMESPACES_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    proof: str
    applications: _containers.RepeatedCompositeFieldContainer[_records_pb2.ApplicationId]
    namespaces: _containers.RepeatedScalarFieldContainer[str]
    node: str
    def __init__(self, proof: _Optional[str] = ..., applications: _Optional[_Iterable[_Union[_records_pb2.ApplicationId, _Mapping]]] = ..., namespaces: _Optional[_Iterable[str]] = ..., node: _Optional[str] = ...) -> None: ...

class Submission(_message.Message):
    __slots__ = ("application_id", "user", "launch", "refusal", "queue", "renewed")
    class Renewed(_message.Message):
        __slots__ = ("alias", "is_cancelled_at_end")
        ALIAS_FIELD_NUMBER: _ClassVar[int]
        IS_CANCELLED_AT_END_FIELD_NUMBER: _ClassVar[int]
        alias: bytes
        is_cancelled_at_end: bool
        def __init__(self, alias: _Optional[bytes] = ..., is_cancelled_at_end: _Optional[bool] = ...) -> None: ...
    APPLICATION_ID_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    LAUNCH_FIELD_NUMBER: _ClassVar[int]
    REFUSAL_FIELD_NUMBER: _ClassVar[int]
    QUEUE_FIELD_NUMBER: _ClassVar[int]
    RENEWED_FIELD_NUMBER: _ClassVar[int]
    application_id: _records_pb2.ApplicationId
    user: str
    launch: _records_pb2.LaunchContext
    refusal: str
    queue: str
    renewed: _containers.RepeatedCompositeFieldContainer[Submission.Renewed]
    def __init__(self, application_id: _Optional[_Union[_records_pb2.ApplicationId, _Mapping]] = ..., user: _Optional[str] = ..., launch: _Optional[_Union[_records_pb2.LaunchContext, _Mapping]] = ..., refusal: _Optional[str] = ..., queue: _Optional[str] = ..., renewed: _Optional[_Iterable[_Union[Submission.Renewed, _Mapping]]] = ...) -> None: ...

class TokenAnswer(_message.Message):
    __slots__ = ("token", "addresses", "refusal", "timeline_token")
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    ADDRESSES_FIELD_NUMBER: _ClassVar[int]
    REFUSAL_FIELD_NUMBER: _ClassVar[int]
    TIMELINE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    token: _rpc_pb2.Token
    addresses: Addresses
    refusal: str
    timeline_token: _rpc_pb2.Token
    def __init__(self, token: _Optional[_Union[_rpc_pb2.Token, _Mapping]] = ..., addresses: _Optional[_Union[Addresses, _Mapping]] = ..., refusal: _Optional[str] = ..., timeline_token: _Optional[_Union[_rpc_pb2.Token, _Mapping]] = ...) -> None: ...

class Addresses(_message.Message):
    __slots__ = ("host", "client_port", "scheduler_port", "web_port", "ips", "proxy_host", "principal", "protections", "is_web_tls", "collector", "collector_ips", "default_max_attempts", "max_attempts")
    HOST_FIELD_NUMBER: _ClassVar[int]
    CLIENT_PORT_FIELD_NUMBER: _ClassVar[int]
    SCHEDULER_PORT_FIELD_NUMBER: _ClassVar[int]
    WEB_PORT_FIELD_NUMBER: _ClassVar[int]
    IPS_FIELD_NUMBER: _ClassVar[int]
    PROXY_HOST_FIELD_NUMBER: _ClassVar[int]
    PRINCIPAL_FIELD_NUMBER: _ClassVar[int]
    PROTECTIONS_FIELD_NUMBER: _ClassVar[int]
    IS_WEB_TLS_FIELD_NUMBER: _ClassVar[int]
    COLLECTOR_FIELD_NUMBER: _ClassVar[int]
    COLLECTOR_IPS_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_MAX_ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    MAX_ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    host: str
    client_port: int
    scheduler_port: int
    web_port: int
    ips: _containers.RepeatedScalarFieldContainer[str]
    proxy_host: str
    principal: str
    protections: str
    is_web_tls: bool
    collector: _records_pb2.NodeId
    collector_ips: _containers.RepeatedScalarFieldContainer[str]
    default_max_attempts: int
    max_attempts: int
    def __init__(self, host: _Optional[str] = ..., client_port: _Optional[int] = ..., scheduler_port: _Optional[int] = ..., web_port: _Optional[int] = ..., ips: _Optional[_Iterable[str]] = ..., proxy_host: _Optional[str] = ..., principal: _Optional[str] = ..., protections: _Optional[str] = ..., is_web_tls: _Optional[bool] = ..., collector: _Optional[_Union[_records_pb2.NodeId, _Mapping]] = ..., collector_ips: _Optional[_Iterable[str]] = ..., default_max_attempts: _Optional[int] = ..., max_attempts: _Optional[int] = ...) -> None: ...

class Key(_message.Message):
    __slots__ = ("id", "secret")
    ID_FIELD_NUMBER: _ClassVar[int]
    SECRET_FIELD_NUMBER: _ClassVar[int]
    id: int
    secret: bytes
    def __init__(self, id: _Optional[int] = ..., secret: _Optional[bytes] = ...) -> None: ...

class NodeStatus(_message.Message):
    __slots__ = ("stage", "sickness", "version", "refusal", "lacks_shuffle", "container_id", "is_reusable", "started_at", "finished_at", "ending", "serves_shuffle")
    class Stage(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        STAGE_WAITING: _ClassVar[NodeStatus.Stage]
        STAGE_LOCALIZING: _ClassVar[NodeStatus.Stage]
        STAGE_RUNNING: _ClassVar[NodeStatus.Stage]
        STAGE_ENDED: _ClassVar[NodeStatus.Stage]
    STAGE_WAITING: NodeStatus.Stage
    STAGE_LOCALIZING: NodeStatus.Stage
    STAGE_RUNNING: NodeStatus.Stage
    STAGE_ENDED: NodeStatus.Stage
    STAGE_FIELD_NUMBER: _ClassVar[int]
    SICKNESS_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    REFUSAL_FIELD_NUMBER: _ClassVar[int]
    LACKS_SHUFFLE_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_ID_FIELD_NUMBER: _ClassVar[int]
    IS_REUSABLE_FIELD_NUMBER: _ClassVar[int]
    STARTED_AT_FIELD_NUMBER: _ClassVar[int]
    FINISHED_AT_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    SERVES_SHUFFLE_FIELD_NUMBER: _ClassVar[int]
    stage: NodeStatus.Stage
    sickness: str
    version: int
    refusal: str
    lacks_shuffle: bool
    container_id: _records_pb2.ContainerId
    is_reusable: bool
    started_at: float
    finished_at: float
    ending: _records_pb2.ContainerStatus
    serves_shuffle: bool
    def __init__(self, stage: _Optional[_Union[NodeStatus.Stage, str]] = ..., sickness: _Optional[str] = ..., version: _Optional[int] = ..., refusal: _Optional[str] = ..., lacks_shuffle: _Optional[bool] = ..., container_id: _Optional[_Union[_records_pb2.ContainerId, _Mapping]] = ..., is_reusable: _Optional[bool] = ..., started_at: _Optional[float] = ..., finished_at: _Optional[float] = ..., ending: _Optional[_Union[_records_pb2.ContainerStatus, _Mapping]] = ..., serves_shuffle: _Optional[bool] = ...) -> None: ...

class Assignment(_message.Message):
    __slots__ = ("container_id", "resource", "user", "addresses", "stop_grace_seconds", "linger_seconds", "launch", "arguments", "image", "log_folder", "variables", "is_reusable", "cache_bytes", "kms_authority", "may_use_node_managers")
    class VariablesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    CONTAINER_ID_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    ADDRESSES_FIELD_NUMBER: _ClassVar[int]
    STOP_GRACE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    LINGER_SECONDS_FIELD_NUMBER: _ClassVar[int]
    LAUNCH_FIELD_NUMBER: _ClassVar[int]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    IMAGE_FIELD_NUMBER: _ClassVar[int]
    LOG_FOLDER_FIELD_NUMBER: _ClassVar[int]
    VARIABLES_FIELD_NUMBER: _ClassVar[int]
    IS_REUSABLE_FIELD_NUMBER: _ClassVar[int]
    CACHE_BYTES_FIELD_NUMBER: _ClassVar[int]
    KMS_AUTHORITY_FIELD_NUMBER: _ClassVar[int]
    MAY_USE_NODE_MANAGERS_FIELD_NUMBER: _ClassVar[int]
    container_id: _records_pb2.ContainerId
    resource: _records_pb2.Resource
    user: str
    addresses: Addresses
    stop_grace_seconds: int
    linger_seconds: int
    launch: _records_pb2.LaunchContext
    arguments: _containers.RepeatedScalarFieldContainer[str]
    image: str
    log_folder: LogFolder
    variables: _containers.ScalarMap[str, str]
    is_reusable: bool
    cache_bytes: int
    kms_authority: str
    may_use_node_managers: bool
    def __init__(self, container_id: _Optional[_Union[_records_pb2.ContainerId, _Mapping]] = ..., resource: _Optional[_Union[_records_pb2.Resource, _Mapping]] = ..., user: _Optional[str] = ..., addresses: _Optional[_Union[Addresses, _Mapping]] = ..., stop_grace_seconds: _Optional[int] = ..., linger_seconds: _Optional[int] = ..., launch: _Optional[_Union[_records_pb2.LaunchContext, _Mapping]] = ..., arguments: _Optional[_Iterable[str]] = ..., image: _Optional[str] = ..., log_folder: _Optional[_Union[LogFolder, _Mapping]] = ..., variables: _Optional[_Mapping[str, str]] = ..., is_reusable: _Optional[bool] = ..., cache_bytes: _Optional[int] = ..., kms_authority: _Optional[str] = ..., may_use_node_managers: _Optional[bool] = ...) -> None: ...

class LogFolder(_message.Message):
    __slots__ = ("server", "path", "upload_token", "bytes", "authority")
    SERVER_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_TOKEN_FIELD_NUMBER: _ClassVar[int]
    BYTES_FIELD_NUMBER: _ClassVar[int]
    AUTHORITY_FIELD_NUMBER: _ClassVar[int]
    server: _records_pb2.NodeId
    path: str
    upload_token: str
    bytes: int
    authority: str
    def __init__(self, server: _Optional[_Union[_records_pb2.NodeId, _Mapping]] = ..., path: _Optional[str] = ..., upload_token: _Optional[str] = ..., bytes: _Optional[int] = ..., authority: _Optional[str] = ...) -> None: ...

class Fetches(_message.Message):
    __slots__ = ("fetches", "tokens", "kms_authority")
    class Fetch(_message.Message):
        __slots__ = ("resource", "link", "target")
        RESOURCE_FIELD_NUMBER: _ClassVar[int]
        LINK_FIELD_NUMBER: _ClassVar[int]
        TARGET_FIELD_NUMBER: _ClassVar[int]
        resource: _records_pb2.LocalResource
        link: str
        target: str
        def __init__(self, resource: _Optional[_Union[_records_pb2.LocalResource, _Mapping]] = ..., link: _Optional[str] = ..., target: _Optional[str] = ...) -> None: ...
    FETCHES_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    KMS_AUTHORITY_FIELD_NUMBER: _ClassVar[int]
    fetches: _containers.RepeatedCompositeFieldContainer[Fetches.Fetch]
    tokens: bytes
    kms_authority: str
    def __init__(self, fetches: _Optional[_Iterable[_Union[Fetches.Fetch, _Mapping]]] = ..., tokens: _Optional[bytes] = ..., kms_authority: _Optional[str] = ...) -> None: ...

class LogFiles(_message.Message):
    __slots__ = ("files",)
    class File(_message.Message):
        __slots__ = ("name", "size", "changed_at")
        NAME_FIELD_NUMBER: _ClassVar[int]
        SIZE_FIELD_NUMBER: _ClassVar[int]
        CHANGED_AT_FIELD_NUMBER: _ClassVar[int]
        name: str
        size: int
        changed_at: float
        def __init__(self, name: _Optional[str] = ..., size: _Optional[int] = ..., changed_at: _Optional[float] = ...) -> None: ...
    FILES_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedCompositeFieldContainer[LogFiles.File]
    def __init__(self, files: _Optional[_Iterable[_Union[LogFiles.File, _Mapping]]] = ...) -> None: ...

class LogPiece(_message.Message):
    __slots__ = ("name", "offset", "data", "container_id")
    NAME_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_ID_FIELD_NUMBER: _ClassVar[int]
    name: str
    offset: int
    data: bytes
    container_id: _records_pb2.ContainerId
    def __init__(self, name: _Optional[str] = ..., offset: _Optional[int] = ..., data: _Optional[bytes] = ..., container_id: _Optional[_Union[_records_pb2.ContainerId, _Mapping]] = ...) -> None: ...

class AgentRegisterRequest(_message.Message):
    __slots__ = ("version", "pod_token", "node_id", "status")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    POD_TOKEN_FIELD_NUMBER: _ClassVar[int]
    NODE_ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    version: int
    pod_token: str
    node_id: _records_pb2.NodeId
    status: NodeStatus
    def __init__(self, version: _Optional[int] = ..., pod_token: _Optional[str] = ..., node_id: _Optional[_Union[_records_pb2.NodeId, _Mapping]] = ..., status: _Optional[_Union[NodeStatus, _Mapping]] = ...) -> None: ...

class AgentRegisterAnswer(_message.Message):
    __slots__ = ("action", "diagnostics", "session_token", "rm_identifier", "rm_version", "assignment", "container_keys", "node_keys", "attempt")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    SESSION_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RM_IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    RM_VERSION_FIELD_NUMBER: _ClassVar[int]
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_KEYS_FIELD_NUMBER: _ClassVar[int]
    NODE_KEYS_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    action: Action
    diagnostics: str
    session_token: bytes
    rm_identifier: int
    rm_version: str
    assignment: Assignment
    container_keys: _containers.RepeatedCompositeFieldContainer[Key]
    node_keys: _containers.RepeatedCompositeFieldContainer[Key]
    attempt: int
    def __init__(self, action: _Optional[_Union[Action, str]] = ..., diagnostics: _Optional[str] = ..., session_token: _Optional[bytes] = ..., rm_identifier: _Optional[int] = ..., rm_version: _Optional[str] = ..., assignment: _Optional[_Union[Assignment, _Mapping]] = ..., container_keys: _Optional[_Iterable[_Union[Key, _Mapping]]] = ..., node_keys: _Optional[_Iterable[_Union[Key, _Mapping]]] = ..., attempt: _Optional[int] = ...) -> None: ...

class AgentHeartbeatRequest(_message.Message):
    __slots__ = ("session_token", "response_id", "status", "last_container_key", "last_node_key")
    SESSION_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RESPONSE_ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    LAST_CONTAINER_KEY_FIELD_NUMBER: _ClassVar[int]
    LAST_NODE_KEY_FIELD_NUMBER: _ClassVar[int]
    session_token: bytes
    response_id: int
    status: NodeStatus
    last_container_key: int
    last_node_key: int
    def __init__(self, session_token: _Optional[bytes] = ..., response_id: _Optional[int] = ..., status: _Optional[_Union[NodeStatus, _Mapping]] = ..., last_container_key: _Optional[int] = ..., last_node_key: _Optional[int] = ...) -> None: ...

class AgentHeartbeatAnswer(_message.Message):
    __slots__ = ("action", "diagnostics", "response_id", "container_keys", "node_keys", "attempt", "signals", "ending", "acknowledged", "resource", "version", "assignment", "stop", "retire", "log_authority")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    RESPONSE_ID_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_KEYS_FIELD_NUMBER: _ClassVar[int]
    NODE_KEYS_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    SIGNALS_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    ACKNOWLEDGED_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    STOP_FIELD_NUMBER: _ClassVar[int]
    RETIRE_FIELD_NUMBER: _ClassVar[int]
    LOG_AUTHORITY_FIELD_NUMBER: _ClassVar[int]
    action: Action
    diagnostics: str
    response_id: int
    container_keys: _containers.RepeatedCompositeFieldContainer[Key]
    node_keys: _containers.RepeatedCompositeFieldContainer[Key]
    attempt: int
    signals: _containers.RepeatedScalarFieldContainer[_records_pb2.Signal]
    ending: _records_pb2.ContainerStatus
    acknowledged: bool
    resource: _records_pb2.Resource
    version: int
    assignment: Assignment
    stop: _records_pb2.ContainerStatus
    retire: bool
    log_authority: str
    def __init__(self, action: _Optional[_Union[Action, str]] = ..., diagnostics: _Optional[str] = ..., response_id: _Optional[int] = ..., container_keys: _Optional[_Iterable[_Union[Key, _Mapping]]] = ..., node_keys: _Optional[_Iterable[_Union[Key, _Mapping]]] = ..., attempt: _Optional[int] = ..., signals: _Optional[_Iterable[_Union[_records_pb2.Signal, str]]] = ..., ending: _Optional[_Union[_records_pb2.ContainerStatus, _Mapping]] = ..., acknowledged: _Optional[bool] = ..., resource: _Optional[_Union[_records_pb2.Resource, _Mapping]] = ..., version: _Optional[int] = ..., assignment: _Optional[_Union[Assignment, _Mapping]] = ..., stop: _Optional[_Union[_records_pb2.ContainerStatus, _Mapping]] = ..., retire: _Optional[bool] = ..., log_authority: _Optional[str] = ...) -> None: ...
