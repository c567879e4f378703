from kubeyarn.hadoop.proto import rpc_pb2 as _rpc_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ResourceKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RESOURCE_COUNTABLE: _ClassVar[ResourceKind]

class ContainerState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CONTAINER_NEW: _ClassVar[ContainerState]
    CONTAINER_RUNNING: _ClassVar[ContainerState]
    CONTAINER_COMPLETE: _ClassVar[ContainerState]

class ContainerStage(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    STAGE_SCHEDULED: _ClassVar[ContainerStage]
    STAGE_RUNNING: _ClassVar[ContainerStage]
    STAGE_COMPLETING: _ClassVar[ContainerStage]
    STAGE_DONE: _ClassVar[ContainerStage]

class ExecutionType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    EXECUTION_GUARANTEED: _ClassVar[ExecutionType]
    EXECUTION_OPPORTUNISTIC: _ClassVar[ExecutionType]

class Signal(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SIGNAL_OUTPUT_THREAD_DUMP: _ClassVar[Signal]
    SIGNAL_GRACEFUL_SHUTDOWN: _ClassVar[Signal]
    SIGNAL_FORCEFUL_SHUTDOWN: _ClassVar[Signal]

class ApplicationState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    APPLICATION_NEW: _ClassVar[ApplicationState]
    APPLICATION_NEW_SAVING: _ClassVar[ApplicationState]
    APPLICATION_SUBMITTED: _ClassVar[ApplicationState]
    APPLICATION_ACCEPTED: _ClassVar[ApplicationState]
    APPLICATION_RUNNING: _ClassVar[ApplicationState]
    APPLICATION_FINISHED: _ClassVar[ApplicationState]
    APPLICATION_FAILED: _ClassVar[ApplicationState]
    APPLICATION_KILLED: _ClassVar[ApplicationState]

class AttemptState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ATTEMPT_NEW: _ClassVar[AttemptState]
    ATTEMPT_SUBMITTED: _ClassVar[AttemptState]
    ATTEMPT_SCHEDULED: _ClassVar[AttemptState]
    ATTEMPT_ALLOCATED_SAVING: _ClassVar[AttemptState]
    ATTEMPT_ALLOCATED: _ClassVar[AttemptState]
    ATTEMPT_LAUNCHED: _ClassVar[AttemptState]
    ATTEMPT_FAILED: _ClassVar[AttemptState]
    ATTEMPT_RUNNING: _ClassVar[AttemptState]
    ATTEMPT_FINISHING: _ClassVar[AttemptState]
    ATTEMPT_FINISHED: _ClassVar[AttemptState]
    ATTEMPT_KILLED: _ClassVar[AttemptState]

class FinalStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FINAL_UNDEFINED: _ClassVar[FinalStatus]
    FINAL_SUCCEEDED: _ClassVar[FinalStatus]
    FINAL_FAILED: _ClassVar[FinalStatus]
    FINAL_KILLED: _ClassVar[FinalStatus]
    FINAL_ENDED: _ClassVar[FinalStatus]

class TimeoutType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TIMEOUT_LIFETIME: _ClassVar[TimeoutType]

class NodeState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    NODE_NEW: _ClassVar[NodeState]
    NODE_RUNNING: _ClassVar[NodeState]
    NODE_UNHEALTHY: _ClassVar[NodeState]
    NODE_DECOMMISSIONED: _ClassVar[NodeState]
    NODE_LOST: _ClassVar[NodeState]
    NODE_REBOOTED: _ClassVar[NodeState]
    NODE_DECOMMISSIONING: _ClassVar[NodeState]
    NODE_SHUTDOWN: _ClassVar[NodeState]
RESOURCE_COUNTABLE: ResourceKind
CONTAINER_NEW: ContainerState
CONTAINER_RUNNING: ContainerState
CONTAINER_COMPLETE: ContainerState
STAGE_SCHEDULED: ContainerStage
STAGE_RUNNING: ContainerStage
STAGE_COMPLETING: ContainerStage
STAGE_DONE: ContainerStage
EXECUTION_GUARANTEED: ExecutionType
EXECUTION_OPPORTUNISTIC: ExecutionType
SIGNAL_OUTPUT_THREAD_DUMP: Signal
SIGNAL_GRACEFUL_SHUTDOWN: Signal
SIGNAL_FORCEFUL_SHUTDOWN: Signal
APPLICATION_NEW: ApplicationState
APPLICATION_NEW_SAVING: ApplicationState
APPLICATION_SUBMITTED: ApplicationState
APPLICATION_ACCEPTED: ApplicationState
APPLICATION_RUNNING: ApplicationState
APPLICATION_FINISHED: ApplicationState
APPLICATION_FAILED: ApplicationState
APPLICATION_KILLED: ApplicationState
ATTEMPT_NEW: AttemptState
ATTEMPT_SUBMITTED: AttemptState
ATTEMPT_SCHEDULED: AttemptState
ATTEMPT_ALLOCATED_SAVING: AttemptState
ATTEMPT_ALLOCATED: AttemptState
ATTEMPT_LAUNCHED: AttemptState
ATTEMPT_FAILED: AttemptState
ATTEMPT_RUNNING: AttemptState
ATTEMPT_FINISHING: AttemptState
ATTEMPT_FINISHED: AttemptState
ATTEMPT_KILLED: AttemptState
FINAL_UNDEFINED: FinalStatus
FINAL_SUCCEEDED: FinalStatus
FINAL_FAILED: FinalStatus
FINAL_KILLED: FinalStatus
FINAL_ENDED: FinalStatus
TIMEOUT_LIFETIME: TimeoutType
NODE_NEW: NodeState
NODE_RUNNING: NodeState
NODE_UNHEALTHY: NodeState
NODE_DECOMMISSIONED: NodeState
NODE_LOST: NodeState
NODE_REBOOTED: NodeState
NODE_DECOMMISSIONING: NodeState
NODE_SHUTDOWN: NodeState

class ApplicationId(_message.Message):
    __slots__ = ("id", "cluster_timestamp")
    ID_FIELD_NUMBER: _ClassVar[int]
    CLUSTER_TIMESTAMP_FIELD_NUMBER: _ClassVar[int]
    id: int
    cluster_timestamp: int
    def __init__(self, id: _Optional[int] = ..., cluster_timestamp: _Optional[int] = ...) -> None: ...

class AttemptId(_message.Message):
    __slots__ = ("application_id", "attempt_id")
    APPLICATION_ID_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_ID_FIELD_NUMBER: _ClassVar[int]
    application_id: ApplicationId
    attempt_id: int
    def __init__(self, application_id: _Optional[_Union[ApplicationId, _Mapping]] = ..., attempt_id: _Optional[int] = ...) -> None: ...

class ContainerId(_message.Message):
    __slots__ = ("app_attempt_id", "id")
    APP_ATTEMPT_ID_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    app_attempt_id: AttemptId
    id: int
    def __init__(self, app_attempt_id: _Optional[_Union[AttemptId, _Mapping]] = ..., id: _Optional[int] = ...) -> None: ...

class NodeId(_message.Message):
    __slots__ = ("host", "port")
    HOST_FIELD_NUMBER: _ClassVar[int]
    PORT_FIELD_NUMBER: _ClassVar[int]
    host: str
    port: int
    def __init__(self, host: _Optional[str] = ..., port: _Optional[int] = ...) -> None: ...

class Amount(_message.Message):
    __slots__ = ("key", "value", "units", "type")
    KEY_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    UNITS_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    key: str
    value: int
    units: str
    type: ResourceKind
    def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ..., units: _Optional[str] = ..., type: _Optional[_Union[ResourceKind, str]] = ...) -> None: ...

class Resource(_message.Message):
    __slots__ = ("memory", "virtual_cores", "resource_value_map")
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    VIRTUAL_CORES_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_VALUE_MAP_FIELD_NUMBER: _ClassVar[int]
    memory: int
    virtual_cores: int
    resource_value_map: _containers.RepeatedCompositeFieldContainer[Amount]
    def __init__(self, memory: _Optional[int] = ..., virtual_cores: _Optional[int] = ..., resource_value_map: _Optional[_Iterable[_Union[Amount, _Mapping]]] = ...) -> None: ...

class ResourceType(_message.Message):
    __slots__ = ("name", "units", "type")
    NAME_FIELD_NUMBER: _ClassVar[int]
    UNITS_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    name: str
    units: str
    type: ResourceKind
    def __init__(self, name: _Optional[str] = ..., units: _Optional[str] = ..., type: _Optional[_Union[ResourceKind, str]] = ...) -> None: ...

class ResourceProfiles(_message.Message):
    __slots__ = ("resource_profiles_map",)
    class ResourceProfilesMapEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Resource
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Resource, _Mapping]] = ...) -> None: ...
    RESOURCE_PROFILES_MAP_FIELD_NUMBER: _ClassVar[int]
    resource_profiles_map: _containers.MessageMap[str, Resource]
    def __init__(self, resource_profiles_map: _Optional[_Mapping[str, Resource]] = ...) -> None: ...

class Priority(_message.Message):
    __slots__ = ("priority",)
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    priority: int
    def __init__(self, priority: _Optional[int] = ...) -> None: ...

class Ask(_message.Message):
    __slots__ = ("priority", "resource_name", "capability", "num_containers", "relax_locality", "node_label_expression", "execution_type_request", "allocation_request_id")
    class Execution(_message.Message):
        __slots__ = ("execution_type", "enforce_execution_type")
        EXECUTION_TYPE_FIELD_NUMBER: _ClassVar[int]
        ENFORCE_EXECUTION_TYPE_FIELD_NUMBER: _ClassVar[int]
        execution_type: ExecutionType
        enforce_execution_type: bool
        def __init__(self, execution_type: _Optional[_Union[ExecutionType, str]] = ..., enforce_execution_type: _Optional[bool] = ...) -> None: ...
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_NAME_FIELD_NUMBER: _ClassVar[int]
    CAPABILITY_FIELD_NUMBER: _ClassVar[int]
    NUM_CONTAINERS_FIELD_NUMBER: _ClassVar[int]
    RELAX_LOCALITY_FIELD_NUMBER: _ClassVar[int]
    NODE_LABEL_EXPRESSION_FIELD_NUMBER: _ClassVar[int]
    EXECUTION_TYPE_REQUEST_FIELD_NUMBER: _ClassVar[int]
    ALLOCATION_REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    priority: Priority
    resource_name: str
    capability: Resource
    num_containers: int
    relax_locality: bool
    node_label_expression: str
    execution_type_request: Ask.Execution
    allocation_request_id: int
    def __init__(self, priority: _Optional[_Union[Priority, _Mapping]] = ..., resource_name: _Optional[str] = ..., capability: _Optional[_Union[Resource, _Mapping]] = ..., num_containers: _Optional[int] = ..., relax_locality: _Optional[bool] = ..., node_label_expression: _Optional[str] = ..., execution_type_request: _Optional[_Union[Ask.Execution, _Mapping]] = ..., allocation_request_id: _Optional[int] = ...) -> None: ...

class Container(_message.Message):
    __slots__ = ("id", "node_id", "node_http_address", "resource", "priority", "container_token", "execution_type", "allocation_request_id", "version")
    ID_FIELD_NUMBER: _ClassVar[int]
    NODE_ID_FIELD_NUMBER: _ClassVar[int]
    NODE_HTTP_ADDRESS_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_TOKEN_FIELD_NUMBER: _ClassVar[int]
    EXECUTION_TYPE_FIELD_NUMBER: _ClassVar[int]
    ALLOCATION_REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    id: ContainerId
    node_id: NodeId
    node_http_address: str
    resource: Resource
    priority: Priority
    container_token: _rpc_pb2.Token
    execution_type: ExecutionType
    allocation_request_id: int
    version: int
    def __init__(self, id: _Optional[_Union[ContainerId, _Mapping]] = ..., node_id: _Optional[_Union[NodeId, _Mapping]] = ..., node_http_address: _Optional[str] = ..., resource: _Optional[_Union[Resource, _Mapping]] = ..., priority: _Optional[_Union[Priority, _Mapping]] = ..., container_token: _Optional[_Union[_rpc_pb2.Token, _Mapping]] = ..., execution_type: _Optional[_Union[ExecutionType, str]] = ..., allocation_request_id: _Optional[int] = ..., version: _Optional[int] = ...) -> None: ...

class NodeToken(_message.Message):
    __slots__ = ("node_id", "token")
    NODE_ID_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    node_id: NodeId
    token: _rpc_pb2.Token
    def __init__(self, node_id: _Optional[_Union[NodeId, _Mapping]] = ..., token: _Optional[_Union[_rpc_pb2.Token, _Mapping]] = ...) -> None: ...

class ContainerStatus(_message.Message):
    __slots__ = ("container_id", "state", "diagnostics", "exit_status", "capability", "execution_type", "container_sub_state")
    CONTAINER_ID_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    EXIT_STATUS_FIELD_NUMBER: _ClassVar[int]
    CAPABILITY_FIELD_NUMBER: _ClassVar[int]
    EXECUTION_TYPE_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_SUB_STATE_FIELD_NUMBER: _ClassVar[int]
    container_id: ContainerId
    state: ContainerState
    diagnostics: str
    exit_status: int
    capability: Resource
    execution_type: ExecutionType
    container_sub_state: ContainerStage
    def __init__(self, container_id: _Optional[_Union[ContainerId, _Mapping]] = ..., state: _Optional[_Union[ContainerState, str]] = ..., diagnostics: _Optional[str] = ..., exit_status: _Optional[int] = ..., capability: _Optional[_Union[Resource, _Mapping]] = ..., execution_type: _Optional[_Union[ExecutionType, str]] = ..., container_sub_state: _Optional[_Union[ContainerStage, str]] = ...) -> None: ...

class ContainerReport(_message.Message):
    __slots__ = ("container_id", "resource", "node_id", "priority", "creation_time", "finish_time", "diagnostics_info", "log_url", "container_exit_status", "container_state", "node_http_address", "execution_type")
    CONTAINER_ID_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_FIELD_NUMBER: _ClassVar[int]
    NODE_ID_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    CREATION_TIME_FIELD_NUMBER: _ClassVar[int]
    FINISH_TIME_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_INFO_FIELD_NUMBER: _ClassVar[int]
    LOG_URL_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_EXIT_STATUS_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_STATE_FIELD_NUMBER: _ClassVar[int]
    NODE_HTTP_ADDRESS_FIELD_NUMBER: _ClassVar[int]
    EXECUTION_TYPE_FIELD_NUMBER: _ClassVar[int]
    container_id: ContainerId
    resource: Resource
    node_id: NodeId
    priority: Priority
    creation_time: int
    finish_time: int
    diagnostics_info: str
    log_url: str
    container_exit_status: int
    container_state: ContainerState
    node_http_address: str
    execution_type: ExecutionType
    def __init__(self, container_id: _Optional[_Union[ContainerId, _Mapping]] = ..., resource: _Optional[_Union[Resource, _Mapping]] = ..., node_id: _Optional[_Union[NodeId, _Mapping]] = ..., priority: _Optional[_Union[Priority, _Mapping]] = ..., creation_time: _Optional[int] = ..., finish_time: _Optional[int] = ..., diagnostics_info: _Optional[str] = ..., log_url: _Optional[str] = ..., container_exit_status: _Optional[int] = ..., container_state: _Optional[_Union[ContainerState, str]] = ..., node_http_address: _Optional[str] = ..., execution_type: _Optional[_Union[ExecutionType, str]] = ...) -> None: ...

class LocalResource(_message.Message):
    __slots__ = ("resource", "size", "timestamp", "type", "visibility", "pattern")
    class Type(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        TYPE_ARCHIVE: _ClassVar[LocalResource.Type]
        TYPE_FILE: _ClassVar[LocalResource.Type]
        TYPE_PATTERN: _ClassVar[LocalResource.Type]
    TYPE_ARCHIVE: LocalResource.Type
    TYPE_FILE: LocalResource.Type
    TYPE_PATTERN: LocalResource.Type
    class Visibility(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        VISIBILITY_PUBLIC: _ClassVar[LocalResource.Visibility]
        VISIBILITY_PRIVATE: _ClassVar[LocalResource.Visibility]
        VISIBILITY_APPLICATION: _ClassVar[LocalResource.Visibility]
    VISIBILITY_PUBLIC: LocalResource.Visibility
    VISIBILITY_PRIVATE: LocalResource.Visibility
    VISIBILITY_APPLICATION: LocalResource.Visibility
    class Url(_message.Message):
        __slots__ = ("scheme", "host", "port", "file", "user_info")
        SCHEME_FIELD_NUMBER: _ClassVar[int]
        HOST_FIELD_NUMBER: _ClassVar[int]
        PORT_FIELD_NUMBER: _ClassVar[int]
        FILE_FIELD_NUMBER: _ClassVar[int]
        USER_INFO_FIELD_NUMBER: _ClassVar[int]
        scheme: str
        host: str
        port: int
        file: str
        user_info: str
        def __init__(self, scheme: _Optional[str] = ..., host: _Optional[str] = ..., port: _Optional[int] = ..., file: _Optional[str] = ..., user_info: _Optional[str] = ...) -> None: ...
    RESOURCE_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMP_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    VISIBILITY_FIELD_NUMBER: _ClassVar[int]
    PATTERN_FIELD_NUMBER: _ClassVar[int]
    resource: LocalResource.Url
    size: int
    timestamp: int
    type: LocalResource.Type
    visibility: LocalResource.Visibility
    pattern: str
    def __init__(self, resource: _Optional[_Union[LocalResource.Url, _Mapping]] = ..., size: _Optional[int] = ..., timestamp: _Optional[int] = ..., type: _Optional[_Union[LocalResource.Type, str]] = ..., visibility: _Optional[_Union[LocalResource.Visibility, str]] = ..., pattern: _Optional[str] = ...) -> None: ...

class Acl(_message.Message):
    __slots__ = ("access_type", "acl")
    class Access(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        ACCESS_VIEW_APP: _ClassVar[Acl.Access]
        ACCESS_MODIFY_APP: _ClassVar[Acl.Access]
    ACCESS_VIEW_APP: Acl.Access
    ACCESS_MODIFY_APP: Acl.Access
    ACCESS_TYPE_FIELD_NUMBER: _ClassVar[int]
    ACL_FIELD_NUMBER: _ClassVar[int]
    access_type: Acl.Access
    acl: str
    def __init__(self, access_type: _Optional[_Union[Acl.Access, str]] = ..., acl: _Optional[str] = ...) -> None: ...

class LaunchContext(_message.Message):
    __slots__ = ("local_resources", "tokens", "service_data", "environment", "command", "application_acls", "container_retry_context")
    class Retries(_message.Message):
        __slots__ = ("retry_policy", "max_retries")
        class Policy(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
            __slots__ = ()
            POLICY_NEVER_RETRY: _ClassVar[LaunchContext.Retries.Policy]
            POLICY_ON_ALL_ERRORS: _ClassVar[LaunchContext.Retries.Policy]
            POLICY_ON_SPECIFIC_ERROR_CODES: _ClassVar[LaunchContext.Retries.Policy]
        POLICY_NEVER_RETRY: LaunchContext.Retries.Policy
        POLICY_ON_ALL_ERRORS: LaunchContext.Retries.Policy
        POLICY_ON_SPECIFIC_ERROR_CODES: LaunchContext.Retries.Policy
        RETRY_POLICY_FIELD_NUMBER: _ClassVar[int]
        MAX_RETRIES_FIELD_NUMBER: _ClassVar[int]
        retry_policy: LaunchContext.Retries.Policy
        max_retries: int
        def __init__(self, retry_policy: _Optional[_Union[LaunchContext.Retries.Policy, str]] = ..., max_retries: _Optional[int] = ...) -> None: ...
    class LocalResourcesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: LocalResource
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[LocalResource, _Mapping]] = ...) -> None: ...
    class ServiceDataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    class EnvironmentEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    LOCAL_RESOURCES_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    SERVICE_DATA_FIELD_NUMBER: _ClassVar[int]
    ENVIRONMENT_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_ACLS_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_RETRY_CONTEXT_FIELD_NUMBER: _ClassVar[int]
    local_resources: _containers.MessageMap[str, LocalResource]
    tokens: bytes
    service_data: _containers.ScalarMap[str, bytes]
    environment: _containers.ScalarMap[str, str]
    command: _containers.RepeatedScalarFieldContainer[str]
    application_acls: _containers.RepeatedCompositeFieldContainer[Acl]
    container_retry_context: LaunchContext.Retries
    def __init__(self, local_resources: _Optional[_Mapping[str, LocalResource]] = ..., tokens: _Optional[bytes] = ..., service_data: _Optional[_Mapping[str, bytes]] = ..., environment: _Optional[_Mapping[str, str]] = ..., command: _Optional[_Iterable[str]] = ..., application_acls: _Optional[_Iterable[_Union[Acl, _Mapping]]] = ..., container_retry_context: _Optional[_Union[LaunchContext.Retries, _Mapping]] = ...) -> None: ...

class SubmissionContext(_message.Message):
    __slots__ = ("application_id", "application_name", "queue", "priority", "am_container_spec", "cancel_tokens_when_complete", "unmanaged_am", "max_app_attempts", "resource", "application_type", "keep_containers_across_application_attempts", "application_tags", "attempt_failures_validity_interval", "reservation_id", "node_label_expression", "am_container_resource_request", "application_timeouts")
    class Timeout(_message.Message):
        __slots__ = ("application_timeout_type", "timeout")
        APPLICATION_TIMEOUT_TYPE_FIELD_NUMBER: _ClassVar[int]
        TIMEOUT_FIELD_NUMBER: _ClassVar[int]
        application_timeout_type: TimeoutType
        timeout: int
        def __init__(self, application_timeout_type: _Optional[_Union[TimeoutType, str]] = ..., timeout: _Optional[int] = ...) -> None: ...
    class Reservation(_message.Message):
        __slots__ = ()
        def __init__(self) -> None: ...
    APPLICATION_ID_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_NAME_FIELD_NUMBER: _ClassVar[int]
    QUEUE_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    AM_CONTAINER_SPEC_FIELD_NUMBER: _ClassVar[int]
    CANCEL_TOKENS_WHEN_COMPLETE_FIELD_NUMBER: _ClassVar[int]
    UNMANAGED_AM_FIELD_NUMBER: _ClassVar[int]
    MAX_APP_ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_TYPE_FIELD_NUMBER: _ClassVar[int]
    KEEP_CONTAINERS_ACROSS_APPLICATION_ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_TAGS_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FAILURES_VALIDITY_INTERVAL_FIELD_NUMBER: _ClassVar[int]
    RESERVATION_ID_FIELD_NUMBER: _ClassVar[int]
    NODE_LABEL_EXPRESSION_FIELD_NUMBER: _ClassVar[int]
    AM_CONTAINER_RESOURCE_REQUEST_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_TIMEOUTS_FIELD_NUMBER: _ClassVar[int]
    application_id: ApplicationId
    application_name: str
    queue: str
    priority: Priority
    am_container_spec: LaunchContext
    cancel_tokens_when_complete: bool
    unmanaged_am: bool
    max_app_attempts: int
    resource: Resource
    application_type: str
    keep_containers_across_application_attempts: bool
    application_tags: _containers.RepeatedScalarFieldContainer[str]
    attempt_failures_validity_interval: int
    reservation_id: SubmissionContext.Reservation
    node_label_expression: str
    am_container_resource_request: _containers.RepeatedCompositeFieldContainer[Ask]
    application_timeouts: _containers.RepeatedCompositeFieldContainer[SubmissionContext.Timeout]
    def __init__(self, application_id: _Optional[_Union[ApplicationId, _Mapping]] = ..., application_name: _Optional[str] = ..., queue: _Optional[str] = ..., priority: _Optional[_Union[Priority, _Mapping]] = ..., am_container_spec: _Optional[_Union[LaunchContext, _Mapping]] = ..., cancel_tokens_when_complete: _Optional[bool] = ..., unmanaged_am: _Optional[bool] = ..., max_app_attempts: _Optional[int] = ..., resource: _Optional[_Union[Resource, _Mapping]] = ..., application_type: _Optional[str] = ..., keep_containers_across_application_attempts: _Optional[bool] = ..., application_tags: _Optional[_Iterable[str]] = ..., attempt_failures_validity_interval: _Optional[int] = ..., reservation_id: _Optional[_Union[SubmissionContext.Reservation, _Mapping]] = ..., node_label_expression: _Optional[str] = ..., am_container_resource_request: _Optional[_Iterable[_Union[Ask, _Mapping]]] = ..., application_timeouts: _Optional[_Iterable[_Union[SubmissionContext.Timeout, _Mapping]]] = ...) -> None: ...

class Usage(_message.Message):
    __slots__ = ("num_used_containers", "num_reserved_containers", "used_resources", "reserved_resources", "needed_resources", "memory_seconds", "vcore_seconds", "queue_usage_percentage", "cluster_usage_percentage", "preempted_memory_seconds", "preempted_vcore_seconds", "application_resource_usage_map", "application_preempted_resource_usage_map")
    class ApplicationResourceUsageMapEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class ApplicationPreemptedResourceUsageMapEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    NUM_USED_CONTAINERS_FIELD_NUMBER: _ClassVar[int]
    NUM_RESERVED_CONTAINERS_FIELD_NUMBER: _ClassVar[int]
    USED_RESOURCES_FIELD_NUMBER: _ClassVar[int]
    RESERVED_RESOURCES_FIELD_NUMBER: _ClassVar[int]
    NEEDED_RESOURCES_FIELD_NUMBER: _ClassVar[int]
    MEMORY_SECONDS_FIELD_NUMBER: _ClassVar[int]
    VCORE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    QUEUE_USAGE_PERCENTAGE_FIELD_NUMBER: _ClassVar[int]
    CLUSTER_USAGE_PERCENTAGE_FIELD_NUMBER: _ClassVar[int]
    PREEMPTED_MEMORY_SECONDS_FIELD_NUMBER: _ClassVar[int]
    PREEMPTED_VCORE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_RESOURCE_USAGE_MAP_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_PREEMPTED_RESOURCE_USAGE_MAP_FIELD_NUMBER: _ClassVar[int]
    num_used_containers: int
    num_reserved_containers: int
    used_resources: Resource
    reserved_resources: Resource
    needed_resources: Resource
    memory_seconds: int
    vcore_seconds: int
    queue_usage_percentage: float
    cluster_usage_percentage: float
    preempted_memory_seconds: int
    preempted_vcore_seconds: int
    application_resource_usage_map: _containers.ScalarMap[str, int]
    application_preempted_resource_usage_map: _containers.ScalarMap[str, int]
    def __init__(self, num_used_containers: _Optional[int] = ..., num_reserved_containers: _Optional[int] = ..., used_resources: _Optional[_Union[Resource, _Mapping]] = ..., reserved_resources: _Optional[_Union[Resource, _Mapping]] = ..., needed_resources: _Optional[_Union[Resource, _Mapping]] = ..., memory_seconds: _Optional[int] = ..., vcore_seconds: _Optional[int] = ..., queue_usage_percentage: _Optional[float] = ..., cluster_usage_percentage: _Optional[float] = ..., preempted_memory_seconds: _Optional[int] = ..., preempted_vcore_seconds: _Optional[int] = ..., application_resource_usage_map: _Optional[_Mapping[str, int]] = ..., application_preempted_resource_usage_map: _Optional[_Mapping[str, int]] = ...) -> None: ...

class ApplicationReport(_message.Message):
    __slots__ = ("application_id", "user", "queue", "name", "host", "rpc_port", "client_to_am_token", "yarn_application_state", "tracking_url", "diagnostics", "start_time", "finish_time", "final_application_status", "app_resource_usage", "original_tracking_url", "current_application_attempt_id", "progress", "application_type", "am_rm_token", "application_tags", "log_aggregation_status", "unmanaged_application", "priority", "app_node_label_expression", "am_node_label_expression", "app_timeouts", "launch_time", "submit_time", "rm_cluster_id")
    class Logs(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        LOGS_DISABLED: _ClassVar[ApplicationReport.Logs]
        LOGS_RUNNING: _ClassVar[ApplicationReport.Logs]
        LOGS_SUCCEEDED: _ClassVar[ApplicationReport.Logs]
        LOGS_FAILED: _ClassVar[ApplicationReport.Logs]
    LOGS_DISABLED: ApplicationReport.Logs
    LOGS_RUNNING: ApplicationReport.Logs
    LOGS_SUCCEEDED: ApplicationReport.Logs
    LOGS_FAILED: ApplicationReport.Logs
    class Expiry(_message.Message):
        __slots__ = ("application_timeout_type", "expire_time", "remaining_time")
        APPLICATION_TIMEOUT_TYPE_FIELD_NUMBER: _ClassVar[int]
        EXPIRE_TIME_FIELD_NUMBER: _ClassVar[int]
        REMAINING_TIME_FIELD_NUMBER: _ClassVar[int]
        application_timeout_type: TimeoutType
        expire_time: str
        remaining_time: int
        def __init__(self, application_timeout_type: _Optional[_Union[TimeoutType, str]] = ..., expire_time: _Optional[str] = ..., remaining_time: _Optional[int] = ...) -> None: ...
    class Timeout(_message.Message):
        __slots__ = ("application_timeout_type", "application_timeout")
        APPLICATION_TIMEOUT_TYPE_FIELD_NUMBER: _ClassVar[int]
        APPLICATION_TIMEOUT_FIELD_NUMBER: _ClassVar[int]
        application_timeout_type: TimeoutType
        application_timeout: ApplicationReport.Expiry
        def __init__(self, application_timeout_type: _Optional[_Union[TimeoutType, str]] = ..., application_timeout: _Optional[_Union[ApplicationReport.Expiry, _Mapping]] = ...) -> None: ...
    APPLICATION_ID_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    QUEUE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    HOST_FIELD_NUMBER: _ClassVar[int]
    RPC_PORT_FIELD_NUMBER: _ClassVar[int]
    CLIENT_TO_AM_TOKEN_FIELD_NUMBER: _ClassVar[int]
    YARN_APPLICATION_STATE_FIELD_NUMBER: _ClassVar[int]
    TRACKING_URL_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    FINISH_TIME_FIELD_NUMBER: _ClassVar[int]
    FINAL_APPLICATION_STATUS_FIELD_NUMBER: _ClassVar[int]
    APP_RESOURCE_USAGE_FIELD_NUMBER: _ClassVar[int]
    ORIGINAL_TRACKING_URL_FIELD_NUMBER: _ClassVar[int]
    CURRENT_APPLICATION_ATTEMPT_ID_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_TYPE_FIELD_NUMBER: _ClassVar[int]
    AM_RM_TOKEN_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_TAGS_FIELD_NUMBER: _ClassVar[int]
    LOG_AGGREGATION_STATUS_FIELD_NUMBER: _ClassVar[int]
    UNMANAGED_APPLICATION_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    APP_NODE_LABEL_EXPRESSION_FIELD_NUMBER: _ClassVar[int]
    AM_NODE_LABEL_EXPRESSION_FIELD_NUMBER: _ClassVar[int]
    APP_TIMEOUTS_FIELD_NUMBER: _ClassVar[int]
    LAUNCH_TIME_FIELD_NUMBER: _ClassVar[int]
    SUBMIT_TIME_FIELD_NUMBER: _ClassVar[int]
    RM_CLUSTER_ID_FIELD_NUMBER: _ClassVar[int]
    application_id: ApplicationId
    user: str
    queue: str
    name: str
    host: str
    rpc_port: int
    client_to_am_token: _rpc_pb2.Token
    yarn_application_state: ApplicationState
    tracking_url: str
    diagnostics: str
    start_time: int
    finish_time: int
    final_application_status: FinalStatus
    app_resource_usage: Usage
    original_tracking_url: str
    current_application_attempt_id: AttemptId
    progress: float
    application_type: str
    am_rm_token: _rpc_pb2.Token
    application_tags: _containers.RepeatedScalarFieldContainer[str]
    log_aggregation_status: ApplicationReport.Logs
    unmanaged_application: bool
    priority: Priority
    app_node_label_expression: str
    am_node_label_expression: str
    app_timeouts: _containers.RepeatedCompositeFieldContainer[ApplicationReport.Timeout]
    launch_time: int
    submit_time: int
    rm_cluster_id: str
    def __init__(self, application_id: _Optional[_Union[ApplicationId, _Mapping]] = ..., user: _Optional[str] = ..., queue: _Optional[str] = ..., name: _Optional[str] = ..., host: _Optional[str] = ..., rpc_port: _Optional[int] = ..., client_to_am_token: _Optional[_Union[_rpc_pb2.Token, _Mapping]] = ..., yarn_application_state: _Optional[_Union[ApplicationState, str]] = ..., tracking_url: _Optional[str] = ..., diagnostics: _Optional[str] = ..., start_time: _Optional[int] = ..., finish_time: _Optional[int] = ..., final_application_status: _Optional[_Union[FinalStatus, str]] = ..., app_resource_usage: _Optional[_Union[Usage, _Mapping]] = ..., original_tracking_url: _Optional[str] = ..., current_application_attempt_id: _Optional[_Union[AttemptId, _Mapping]] = ..., progress: _Optional[float] = ..., application_type: _Optional[str] = ..., am_rm_token: _Optional[_Union[_rpc_pb2.Token, _Mapping]] = ..., application_tags: _Optional[_Iterable[str]] = ..., log_aggregation_status: _Optional[_Union[ApplicationReport.Logs, str]] = ..., unmanaged_application: _Optional[bool] = ..., priority: _Optional[_Union[Priority, _Mapping]] = ..., app_node_label_expression: _Optional[str] = ..., am_node_label_expression: _Optional[str] = ..., app_timeouts: _Optional[_Iterable[_Union[ApplicationReport.Timeout, _Mapping]]] = ..., launch_time: _Optional[int] = ..., submit_time: _Optional[int] = ..., rm_cluster_id: _Optional[str] = ...) -> None: ...

class AttemptReport(_message.Message):
    __slots__ = ("application_attempt_id", "host", "rpc_port", "tracking_url", "diagnostics", "yarn_application_attempt_state", "am_container_id", "original_tracking_url", "start_time", "finish_time")
    APPLICATION_ATTEMPT_ID_FIELD_NUMBER: _ClassVar[int]
    HOST_FIELD_NUMBER: _ClassVar[int]
    RPC_PORT_FIELD_NUMBER: _ClassVar[int]
    TRACKING_URL_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    YARN_APPLICATION_ATTEMPT_STATE_FIELD_NUMBER: _ClassVar[int]
    AM_CONTAINER_ID_FIELD_NUMBER: _ClassVar[int]
    ORIGINAL_TRACKING_URL_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    FINISH_TIME_FIELD_NUMBER: _ClassVar[int]
    application_attempt_id: AttemptId
    host: str
    rpc_port: int
    tracking_url: str
    diagnostics: str
    yarn_application_attempt_state: AttemptState
    am_container_id: ContainerId
    original_tracking_url: str
    start_time: int
    finish_time: int
    def __init__(self, application_attempt_id: _Optional[_Union[AttemptId, _Mapping]] = ..., host: _Optional[str] = ..., rpc_port: _Optional[int] = ..., tracking_url: _Optional[str] = ..., diagnostics: _Optional[str] = ..., yarn_application_attempt_state: _Optional[_Union[AttemptState, str]] = ..., am_container_id: _Optional[_Union[ContainerId, _Mapping]] = ..., original_tracking_url: _Optional[str] = ..., start_time: _Optional[int] = ..., finish_time: _Optional[int] = ...) -> None: ...

class NodeReport(_message.Message):
    __slots__ = ("node_id", "http_address", "rack_name", "used", "capability", "num_containers", "node_state", "health_report", "last_health_report_time", "node_labels", "decommissioning_timeout", "node_update_type")
    class Update(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        UPDATE_USABLE: _ClassVar[NodeReport.Update]
        UPDATE_UNUSABLE: _ClassVar[NodeReport.Update]
        UPDATE_DECOMMISSIONING: _ClassVar[NodeReport.Update]
    UPDATE_USABLE: NodeReport.Update
    UPDATE_UNUSABLE: NodeReport.Update
    UPDATE_DECOMMISSIONING: NodeReport.Update
    NODE_ID_FIELD_NUMBER: _ClassVar[int]
    HTTP_ADDRESS_FIELD_NUMBER: _ClassVar[int]
    RACK_NAME_FIELD_NUMBER: _ClassVar[int]
    USED_FIELD_NUMBER: _ClassVar[int]
    CAPABILITY_FIELD_NUMBER: _ClassVar[int]
    NUM_CONTAINERS_FIELD_NUMBER: _ClassVar[int]
    NODE_STATE_FIELD_NUMBER: _ClassVar[int]
    HEALTH_REPORT_FIELD_NUMBER: _ClassVar[int]
    LAST_HEALTH_REPORT_TIME_FIELD_NUMBER: _ClassVar[int]
    NODE_LABELS_FIELD_NUMBER: _ClassVar[int]
    DECOMMISSIONING_TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    NODE_UPDATE_TYPE_FIELD_NUMBER: _ClassVar[int]
    node_id: NodeId
    http_address: str
    rack_name: str
    used: Resource
    capability: Resource
    num_containers: int
    node_state: NodeState
    health_report: str
    last_health_report_time: int
    node_labels: _containers.RepeatedScalarFieldContainer[str]
    decommissioning_timeout: int
    node_update_type: NodeReport.Update
    def __init__(self, node_id: _Optional[_Union[NodeId, _Mapping]] = ..., http_address: _Optional[str] = ..., rack_name: _Optional[str] = ..., used: _Optional[_Union[Resource, _Mapping]] = ..., capability: _Optional[_Union[Resource, _Mapping]] = ..., num_containers: _Optional[int] = ..., node_state: _Optional[_Union[NodeState, str]] = ..., health_report: _Optional[str] = ..., last_health_report_time: _Optional[int] = ..., node_labels: _Optional[_Iterable[str]] = ..., decommissioning_timeout: _Optional[int] = ..., node_update_type: _Optional[_Union[NodeReport.Update, str]] = ...) -> None: ...

class NodeLabel(_message.Message):
    __slots__ = ("name", "is_exclusive")
    NAME_FIELD_NUMBER: _ClassVar[int]
    IS_EXCLUSIVE_FIELD_NUMBER: _ClassVar[int]
    name: str
    is_exclusive: bool
    def __init__(self, name: _Optional[str] = ..., is_exclusive: _Optional[bool] = ...) -> None: ...

class ClusterMetrics(_message.Message):
    __slots__ = ("num_node_managers", "num_decommissioned_nms", "num_active_nms", "num_lost_nms", "num_unhealthy_nms", "num_rebooted_nms", "num_decommissioning_nms", "num_shutdown_nms")
    NUM_NODE_MANAGERS_FIELD_NUMBER: _ClassVar[int]
    NUM_DECOMMISSIONED_NMS_FIELD_NUMBER: _ClassVar[int]
    NUM_ACTIVE_NMS_FIELD_NUMBER: _ClassVar[int]
    NUM_LOST_NMS_FIELD_NUMBER: _ClassVar[int]
    NUM_UNHEALTHY_NMS_FIELD_NUMBER: _ClassVar[int]
    NUM_REBOOTED_NMS_FIELD_NUMBER: _ClassVar[int]
    NUM_DECOMMISSIONING_NMS_FIELD_NUMBER: _ClassVar[int]
    NUM_SHUTDOWN_NMS_FIELD_NUMBER: _ClassVar[int]
    num_node_managers: int
    num_decommissioned_nms: int
    num_active_nms: int
    num_lost_nms: int
    num_unhealthy_nms: int
    num_rebooted_nms: int
    num_decommissioning_nms: int
    num_shutdown_nms: int
    def __init__(self, num_node_managers: _Optional[int] = ..., num_decommissioned_nms: _Optional[int] = ..., num_active_nms: _Optional[int] = ..., num_lost_nms: _Optional[int] = ..., num_unhealthy_nms: _Optional[int] = ..., num_rebooted_nms: _Optional[int] = ..., num_decommissioning_nms: _Optional[int] = ..., num_shutdown_nms: _Optional[int] = ...) -> None: ...

class QueueStatistics(_message.Message):
    __slots__ = ("num_apps_submitted", "num_apps_running", "num_apps_pending", "num_apps_completed", "num_apps_killed", "num_apps_failed", "num_active_users", "available_memory_mb", "allocated_memory_mb", "pending_memory_mb", "reserved_memory_mb", "available_vcores", "allocated_vcores", "pending_vcores", "reserved_vcores", "allocated_containers", "pending_containers", "reserved_containers")
    NUM_APPS_SUBMITTED_FIELD_NUMBER: _ClassVar[int]
    NUM_APPS_RUNNING_FIELD_NUMBER: _ClassVar[int]
    NUM_APPS_PENDING_FIELD_NUMBER: _ClassVar[int]
    NUM_APPS_COMPLETED_FIELD_NUMBER: _ClassVar[int]
    NUM_APPS_KILLED_FIELD_NUMBER: _ClassVar[int]
    NUM_APPS_FAILED_FIELD_NUMBER: _ClassVar[int]
    NUM_ACTIVE_USERS_FIELD_NUMBER: _ClassVar[int]
    AVAILABLE_MEMORY_MB_FIELD_NUMBER: _ClassVar[int]
    ALLOCATED_MEMORY_MB_FIELD_NUMBER: _ClassVar[int]
    PENDING_MEMORY_MB_FIELD_NUMBER: _ClassVar[int]
    RESERVED_MEMORY_MB_FIELD_NUMBER: _ClassVar[int]
    AVAILABLE_VCORES_FIELD_NUMBER: _ClassVar[int]
    ALLOCATED_VCORES_FIELD_NUMBER: _ClassVar[int]
    PENDING_VCORES_FIELD_NUMBER: _ClassVar[int]
    RESERVED_VCORES_FIELD_NUMBER: _ClassVar[int]
    ALLOCATED_CONTAINERS_FIELD_NUMBER: _ClassVar[int]
    PENDING_CONTAINERS_FIELD_NUMBER: _ClassVar[int]
    RESERVED_CONTAINERS_FIELD_NUMBER: _ClassVar[int]
    num_apps_submitted: int
    num_apps_running: int
    num_apps_pending: int
    num_apps_completed: int
    num_apps_killed: int
    num_apps_failed: int
    num_active_users: int
    available_memory_mb: int
    allocated_memory_mb: int
    pending_memory_mb: int
    reserved_memory_mb: int
    available_vcores: int
    allocated_vcores: int
    pending_vcores: int
    reserved_vcores: int
    allocated_containers: int
    pending_containers: int
    reserved_containers: int
    def __init__(self, num_apps_submitted: _Optional[int] = ..., num_apps_running: _Optional[int] = ..., num_apps_pending: _Optional[int] = ..., num_apps_completed: _Optional[int] = ..., num_apps_killed: _Optional[int] = ..., num_apps_failed: _Optional[int] = ..., num_active_users: _Optional[int] = ..., available_memory_mb: _Optional[int] = ..., allocated_memory_mb: _Optional[int] = ..., pending_memory_mb: _Optional[int] = ..., reserved_memory_mb: _Optional[int] = ..., available_vcores: _Optional[int] = ..., allocated_vcores: _Optional[int] = ..., pending_vcores: _Optional[int] = ..., reserved_vcores: _Optional[int] = ..., allocated_containers: _Optional[int] = ..., pending_containers: _Optional[int] = ..., reserved_containers: _Optional[int] = ...) -> None: ...

class QueueInfo(_message.Message):
    __slots__ = ("queue_name", "capacity", "maximum_capacity", "current_capacity", "state", "child_queues", "applications", "accessible_node_labels", "default_node_label_expression", "queue_statistics", "preemption_disabled", "intra_queue_preemption_disabled", "weight", "queue_path", "max_parallel_apps", "scheduler_type")
    class State(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        STATE_STOPPED: _ClassVar[QueueInfo.State]
        STATE_RUNNING: _ClassVar[QueueInfo.State]
        STATE_DRAINING: _ClassVar[QueueInfo.State]
    STATE_STOPPED: QueueInfo.State
    STATE_RUNNING: QueueInfo.State
    STATE_DRAINING: QueueInfo.State
    QUEUE_NAME_FIELD_NUMBER: _ClassVar[int]
    CAPACITY_FIELD_NUMBER: _ClassVar[int]
    MAXIMUM_CAPACITY_FIELD_NUMBER: _ClassVar[int]
    CURRENT_CAPACITY_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    CHILD_QUEUES_FIELD_NUMBER: _ClassVar[int]
    APPLICATIONS_FIELD_NUMBER: _ClassVar[int]
    ACCESSIBLE_NODE_LABELS_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_NODE_LABEL_EXPRESSION_FIELD_NUMBER: _ClassVar[int]
    QUEUE_STATISTICS_FIELD_NUMBER: _ClassVar[int]
    PREEMPTION_DISABLED_FIELD_NUMBER: _ClassVar[int]
    INTRA_QUEUE_PREEMPTION_DISABLED_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_FIELD_NUMBER: _ClassVar[int]
    QUEUE_PATH_FIELD_NUMBER: _ClassVar[int]
    MAX_PARALLEL_APPS_FIELD_NUMBER: _ClassVar[int]
    SCHEDULER_TYPE_FIELD_NUMBER: _ClassVar[int]
    queue_name: str
    capacity: float
    maximum_capacity: float
    current_capacity: float
    state: QueueInfo.State
    child_queues: _containers.RepeatedCompositeFieldContainer[QueueInfo]
    applications: _containers.RepeatedCompositeFieldContainer[ApplicationReport]
    accessible_node_labels: _containers.RepeatedScalarFieldContainer[str]
    default_node_label_expression: str
    queue_statistics: QueueStatistics
    preemption_disabled: bool
    intra_queue_preemption_disabled: bool
    weight: float
    queue_path: str
    max_parallel_apps: int
    scheduler_type: str
    def __init__(self, queue_name: _Optional[str] = ..., capacity: _Optional[float] = ..., maximum_capacity: _Optional[float] = ..., current_capacity: _Optional[float] = ..., state: _Optional[_Union[QueueInfo.State, str]] = ..., child_queues: _Optional[_Iterable[_Union[QueueInfo, _Mapping]]] = ..., applications: _Optional[_Iterable[_Union[ApplicationReport, _Mapping]]] = ..., accessible_node_labels: _Optional[_Iterable[str]] = ..., default_node_label_expression: _Optional[str] = ..., queue_statistics: _Optional[_Union[QueueStatistics, _Mapping]] = ..., preemption_disabled: _Optional[bool] = ..., intra_queue_preemption_disabled: _Optional[bool] = ..., weight: _Optional[float] = ..., queue_path: _Optional[str] = ..., max_parallel_apps: _Optional[int] = ..., scheduler_type: _Optional[str] = ...) -> None: ...

class QueueRights(_message.Message):
    __slots__ = ("queue_name", "user_acls")
    class Right(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        RIGHT_SUBMIT_APPLICATIONS: _ClassVar[QueueRights.Right]
        RIGHT_ADMINISTER_QUEUE: _ClassVar[QueueRights.Right]
    RIGHT_SUBMIT_APPLICATIONS: QueueRights.Right
    RIGHT_ADMINISTER_QUEUE: QueueRights.Right
    QUEUE_NAME_FIELD_NUMBER: _ClassVar[int]
    USER_ACLS_FIELD_NUMBER: _ClassVar[int]
    queue_name: str
    user_acls: _containers.RepeatedScalarFieldContainer[QueueRights.Right]
    def __init__(self, queue_name: _Optional[str] = ..., user_acls: _Optional[_Iterable[_Union[QueueRights.Right, str]]] = ...) -> None: ...

class MasterIdentifier(_message.Message):
    __slots__ = ("app_attempt_id", "key_id")
    APP_ATTEMPT_ID_FIELD_NUMBER: _ClassVar[int]
    KEY_ID_FIELD_NUMBER: _ClassVar[int]
    app_attempt_id: AttemptId
    key_id: int
    def __init__(self, app_attempt_id: _Optional[_Union[AttemptId, _Mapping]] = ..., key_id: _Optional[int] = ...) -> None: ...

class NodeIdentifier(_message.Message):
    __slots__ = ("app_attempt_id", "node_id", "app_submitter", "key_id")
    APP_ATTEMPT_ID_FIELD_NUMBER: _ClassVar[int]
    NODE_ID_FIELD_NUMBER: _ClassVar[int]
    APP_SUBMITTER_FIELD_NUMBER: _ClassVar[int]
    KEY_ID_FIELD_NUMBER: _ClassVar[int]
    app_attempt_id: AttemptId
    node_id: NodeId
    app_submitter: str
    key_id: int
    def __init__(self, app_attempt_id: _Optional[_Union[AttemptId, _Mapping]] = ..., node_id: _Optional[_Union[NodeId, _Mapping]] = ..., app_submitter: _Optional[str] = ..., key_id: _Optional[int] = ...) -> None: ...

class ContainerIdentifier(_message.Message):
    __slots__ = ("container_id", "nm_host_addr", "app_submitter", "resource", "expiry_time_stamp", "master_key_id", "rm_identifier", "priority", "creation_time", "node_label_expression", "container_type", "version", "allocation_request_id")
    class Type(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        TYPE_APPLICATION_MASTER: _ClassVar[ContainerIdentifier.Type]
        TYPE_TASK: _ClassVar[ContainerIdentifier.Type]
    TYPE_APPLICATION_MASTER: ContainerIdentifier.Type
    TYPE_TASK: ContainerIdentifier.Type
    CONTAINER_ID_FIELD_NUMBER: _ClassVar[int]
    NM_HOST_ADDR_FIELD_NUMBER: _ClassVar[int]
    APP_SUBMITTER_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_FIELD_NUMBER: _ClassVar[int]
    EXPIRY_TIME_STAMP_FIELD_NUMBER: _ClassVar[int]
    MASTER_KEY_ID_FIELD_NUMBER: _ClassVar[int]
    RM_IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    CREATION_TIME_FIELD_NUMBER: _ClassVar[int]
    NODE_LABEL_EXPRESSION_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_TYPE_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    ALLOCATION_REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    container_id: ContainerId
    nm_host_addr: str
    app_submitter: str
    resource: Resource
    expiry_time_stamp: int
    master_key_id: int
    rm_identifier: int
    priority: Priority
    creation_time: int
    node_label_expression: str
    container_type: ContainerIdentifier.Type
    version: int
    allocation_request_id: int
    def __init__(self, container_id: _Optional[_Union[ContainerId, _Mapping]] = ..., nm_host_addr: _Optional[str] = ..., app_submitter: _Optional[str] = ..., resource: _Optional[_Union[Resource, _Mapping]] = ..., expiry_time_stamp: _Optional[int] = ..., master_key_id: _Optional[int] = ..., rm_identifier: _Optional[int] = ..., priority: _Optional[_Union[Priority, _Mapping]] = ..., creation_time: _Optional[int] = ..., node_label_expression: _Optional[str] = ..., container_type: _Optional[_Union[ContainerIdentifier.Type, str]] = ..., version: _Optional[int] = ..., allocation_request_id: _Optional[int] = ...) -> None: ...

class ClientToMasterIdentifier(_message.Message):
    __slots__ = ("app_attempt_id", "client_name")
    APP_ATTEMPT_ID_FIELD_NUMBER: _ClassVar[int]
    CLIENT_NAME_FIELD_NUMBER: _ClassVar[int]
    app_attempt_id: AttemptId
    client_name: str
    def __init__(self, app_attempt_id: _Optional[_Union[AttemptId, _Mapping]] = ..., client_name: _Optional[str] = ...) -> None: ...

class DelegationIdentifier(_message.Message):
    __slots__ = ("owner", "renewer", "real_user", "issue_date", "max_date", "sequence_number")
    OWNER_FIELD_NUMBER: _ClassVar[int]
    RENEWER_FIELD_NUMBER: _ClassVar[int]
    REAL_USER_FIELD_NUMBER: _ClassVar[int]
    ISSUE_DATE_FIELD_NUMBER: _ClassVar[int]
    MAX_DATE_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_NUMBER_FIELD_NUMBER: _ClassVar[int]
    owner: str
    renewer: str
    real_user: str
    issue_date: int
    max_date: int
    sequence_number: int
    def __init__(self, owner: _Optional[str] = ..., renewer: _Optional[str] = ..., real_user: _Optional[str] = ..., issue_date: _Optional[int] = ..., max_date: _Optional[int] = ..., sequence_number: _Optional[int] = ...) -> None: ...
