from kubeyarn.hadoop.proto import records_pb2 as _records_pb2
from kubeyarn.hadoop.proto import rpc_pb2 as _rpc_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Empty(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class OneApplication(_message.Message):
    __slots__ = ("application_id",)
    APPLICATION_ID_FIELD_NUMBER: _ClassVar[int]
    application_id: _records_pb2.ApplicationId
    def __init__(self, application_id: _Optional[_Union[_records_pb2.ApplicationId, _Mapping]] = ...) -> None: ...

class OneAttempt(_message.Message):
    __slots__ = ("application_attempt_id",)
    APPLICATION_ATTEMPT_ID_FIELD_NUMBER: _ClassVar[int]
    application_attempt_id: _records_pb2.AttemptId
    def __init__(self, application_attempt_id: _Optional[_Union[_records_pb2.AttemptId, _Mapping]] = ...) -> None: ...

class OneContainer(_message.Message):
    __slots__ = ("container_id",)
    CONTAINER_ID_FIELD_NUMBER: _ClassVar[int]
    container_id: _records_pb2.ContainerId
    def __init__(self, container_id: _Optional[_Union[_records_pb2.ContainerId, _Mapping]] = ...) -> None: ...

class NewApplicationAnswer(_message.Message):
    __slots__ = ("application_id", "maximum_capability")
    APPLICATION_ID_FIELD_NUMBER: _ClassVar[int]
    MAXIMUM_CAPABILITY_FIELD_NUMBER: _ClassVar[int]
    application_id: _records_pb2.ApplicationId
    maximum_capability: _records_pb2.Resource
    def __init__(self, application_id: _Optional[_Union[_records_pb2.ApplicationId, _Mapping]] = ..., maximum_capability: _Optional[_Union[_records_pb2.Resource, _Mapping]] = ...) -> None: ...

class SubmitRequest(_message.Message):
    __slots__ = ("application_submission_context",)
    APPLICATION_SUBMISSION_CONTEXT_FIELD_NUMBER: _ClassVar[int]
    application_submission_context: _records_pb2.SubmissionContext
    def __init__(self, application_submission_context: _Optional[_Union[_records_pb2.SubmissionContext, _Mapping]] = ...) -> None: ...

class KillRequest(_message.Message):
    __slots__ = ("application_id", "diagnostics")
    APPLICATION_ID_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    application_id: _records_pb2.ApplicationId
    diagnostics: str
    def __init__(self, application_id: _Optional[_Union[_records_pb2.ApplicationId, _Mapping]] = ..., diagnostics: _Optional[str] = ...) -> None: ...

class KillAnswer(_message.Message):
    __slots__ = ("is_kill_completed",)
    IS_KILL_COMPLETED_FIELD_NUMBER: _ClassVar[int]
    is_kill_completed: bool
    def __init__(self, is_kill_completed: _Optional[bool] = ...) -> None: ...

class MoveRequest(_message.Message):
    __slots__ = ("application_id", "target_queue")
    APPLICATION_ID_FIELD_NUMBER: _ClassVar[int]
    TARGET_QUEUE_FIELD_NUMBER: _ClassVar[int]
    application_id: _records_pb2.ApplicationId
    target_queue: str
    def __init__(self, application_id: _Optional[_Union[_records_pb2.ApplicationId, _Mapping]] = ..., target_queue: _Optional[str] = ...) -> None: ...

class PriorityRequest(_message.Message):
    __slots__ = ("application_id", "application_priority")
    APPLICATION_ID_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_PRIORITY_FIELD_NUMBER: _ClassVar[int]
    application_id: _records_pb2.ApplicationId
    application_priority: _records_pb2.Priority
    def __init__(self, application_id: _Optional[_Union[_records_pb2.ApplicationId, _Mapping]] = ..., application_priority: _Optional[_Union[_records_pb2.Priority, _Mapping]] = ...) -> None: ...

class PriorityAnswer(_message.Message):
    __slots__ = ("application_priority",)
    APPLICATION_PRIORITY_FIELD_NUMBER: _ClassVar[int]
    application_priority: _records_pb2.Priority
    def __init__(self, application_priority: _Optional[_Union[_records_pb2.Priority, _Mapping]] = ...) -> None: ...

class Expiry(_message.Message):
    __slots__ = ("application_timeout_type", "expire_time")
    APPLICATION_TIMEOUT_TYPE_FIELD_NUMBER: _ClassVar[int]
    EXPIRE_TIME_FIELD_NUMBER: _ClassVar[int]
    application_timeout_type: _records_pb2.TimeoutType
    expire_time: str
    def __init__(self, application_timeout_type: _Optional[_Union[_records_pb2.TimeoutType, str]] = ..., expire_time: _Optional[str] = ...) -> None: ...

class TimeoutsRequest(_message.Message):
    __slots__ = ("application_id", "application_timeouts")
    APPLICATION_ID_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_TIMEOUTS_FIELD_NUMBER: _ClassVar[int]
    application_id: _records_pb2.ApplicationId
    application_timeouts: _containers.RepeatedCompositeFieldContainer[Expiry]
    def __init__(self, application_id: _Optional[_Union[_records_pb2.ApplicationId, _Mapping]] = ..., application_timeouts: _Optional[_Iterable[_Union[Expiry, _Mapping]]] = ...) -> None: ...

class TimeoutsAnswer(_message.Message):
    __slots__ = ("application_timeouts",)
    APPLICATION_TIMEOUTS_FIELD_NUMBER: _ClassVar[int]
    application_timeouts: _containers.RepeatedCompositeFieldContainer[Expiry]
    def __init__(self, application_timeouts: _Optional[_Iterable[_Union[Expiry, _Mapping]]] = ...) -> None: ...

class ApplicationsRequest(_message.Message):
    __slots__ = ("application_types", "application_states", "users", "queues", "limit", "start_begin", "start_end", "finish_begin", "finish_end", "application_tags", "scope", "name")
    class Scope(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        SCOPE_ALL: _ClassVar[ApplicationsRequest.Scope]
        SCOPE_VIEWABLE: _ClassVar[ApplicationsRequest.Scope]
        SCOPE_OWN: _ClassVar[ApplicationsRequest.Scope]
    SCOPE_ALL: ApplicationsRequest.Scope
    SCOPE_VIEWABLE: ApplicationsRequest.Scope
    SCOPE_OWN: ApplicationsRequest.Scope
    APPLICATION_TYPES_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_STATES_FIELD_NUMBER: _ClassVar[int]
    USERS_FIELD_NUMBER: _ClassVar[int]
    QUEUES_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    START_BEGIN_FIELD_NUMBER: _ClassVar[int]
    START_END_FIELD_NUMBER: _ClassVar[int]
    FINISH_BEGIN_FIELD_NUMBER: _ClassVar[int]
    FINISH_END_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_TAGS_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    application_types: _containers.RepeatedScalarFieldContainer[str]
    application_states: _containers.RepeatedScalarFieldContainer[_records_pb2.ApplicationState]
    users: _containers.RepeatedScalarFieldContainer[str]
    queues: _containers.RepeatedScalarFieldContainer[str]
    limit: int
    start_begin: int
    start_end: int
    finish_begin: int
    finish_end: int
    application_tags: _containers.RepeatedScalarFieldContainer[str]
    scope: ApplicationsRequest.Scope
    name: str
    def __init__(self, application_types: _Optional[_Iterable[str]] = ..., application_states: _Optional[_Iterable[_Union[_records_pb2.ApplicationState, str]]] = ..., users: _Optional[_Iterable[str]] = ..., queues: _Optional[_Iterable[str]] = ..., limit: _Optional[int] = ..., start_begin: _Optional[int] = ..., start_end: _Optional[int] = ..., finish_begin: _Optional[int] = ..., finish_end: _Optional[int] = ..., application_tags: _Optional[_Iterable[str]] = ..., scope: _Optional[_Union[ApplicationsRequest.Scope, str]] = ..., name: _Optional[str] = ...) -> None: ...

class ApplicationAnswer(_message.Message):
    __slots__ = ("application_report",)
    APPLICATION_REPORT_FIELD_NUMBER: _ClassVar[int]
    application_report: _records_pb2.ApplicationReport
    def __init__(self, application_report: _Optional[_Union[_records_pb2.ApplicationReport, _Mapping]] = ...) -> None: ...

class ApplicationsAnswer(_message.Message):
    __slots__ = ("applications",)
    APPLICATIONS_FIELD_NUMBER: _ClassVar[int]
    applications: _containers.RepeatedCompositeFieldContainer[_records_pb2.ApplicationReport]
    def __init__(self, applications: _Optional[_Iterable[_Union[_records_pb2.ApplicationReport, _Mapping]]] = ...) -> None: ...

class AttemptAnswer(_message.Message):
    __slots__ = ("application_attempt_report",)
    APPLICATION_ATTEMPT_REPORT_FIELD_NUMBER: _ClassVar[int]
    application_attempt_report: _records_pb2.AttemptReport
    def __init__(self, application_attempt_report: _Optional[_Union[_records_pb2.AttemptReport, _Mapping]] = ...) -> None: ...

class AttemptsAnswer(_message.Message):
    __slots__ = ("application_attempts",)
    APPLICATION_ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    application_attempts: _containers.RepeatedCompositeFieldContainer[_records_pb2.AttemptReport]
    def __init__(self, application_attempts: _Optional[_Iterable[_Union[_records_pb2.AttemptReport, _Mapping]]] = ...) -> None: ...

class ContainerAnswer(_message.Message):
    __slots__ = ("container_report",)
    CONTAINER_REPORT_FIELD_NUMBER: _ClassVar[int]
    container_report: _records_pb2.ContainerReport
    def __init__(self, container_report: _Optional[_Union[_records_pb2.ContainerReport, _Mapping]] = ...) -> None: ...

class ContainersAnswer(_message.Message):
    __slots__ = ("containers",)
    CONTAINERS_FIELD_NUMBER: _ClassVar[int]
    containers: _containers.RepeatedCompositeFieldContainer[_records_pb2.ContainerReport]
    def __init__(self, containers: _Optional[_Iterable[_Union[_records_pb2.ContainerReport, _Mapping]]] = ...) -> None: ...

class MetricsAnswer(_message.Message):
    __slots__ = ("cluster_metrics",)
    CLUSTER_METRICS_FIELD_NUMBER: _ClassVar[int]
    cluster_metrics: _records_pb2.ClusterMetrics
    def __init__(self, cluster_metrics: _Optional[_Union[_records_pb2.ClusterMetrics, _Mapping]] = ...) -> None: ...

class NodesRequest(_message.Message):
    __slots__ = ("node_states",)
    NODE_STATES_FIELD_NUMBER: _ClassVar[int]
    node_states: _containers.RepeatedScalarFieldContainer[_records_pb2.NodeState]
    def __init__(self, node_states: _Optional[_Iterable[_Union[_records_pb2.NodeState, str]]] = ...) -> None: ...

class NodesAnswer(_message.Message):
    __slots__ = ("node_reports",)
    NODE_REPORTS_FIELD_NUMBER: _ClassVar[int]
    node_reports: _containers.RepeatedCompositeFieldContainer[_records_pb2.NodeReport]
    def __init__(self, node_reports: _Optional[_Iterable[_Union[_records_pb2.NodeReport, _Mapping]]] = ...) -> None: ...

class LabelsAnswer(_message.Message):
    __slots__ = ("node_labels",)
    NODE_LABELS_FIELD_NUMBER: _ClassVar[int]
    node_labels: _containers.RepeatedCompositeFieldContainer[_records_pb2.NodeLabel]
    def __init__(self, node_labels: _Optional[_Iterable[_Union[_records_pb2.NodeLabel, _Mapping]]] = ...) -> None: ...

class LabelledNodesRequest(_message.Message):
    __slots__ = ("node_labels",)
    NODE_LABELS_FIELD_NUMBER: _ClassVar[int]
    node_labels: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, node_labels: _Optional[_Iterable[str]] = ...) -> None: ...

class LabelledNodesAnswer(_message.Message):
    __slots__ = ("labels_to_nodes",)
    class Entry(_message.Message):
        __slots__ = ("node_labels", "node_id")
        NODE_LABELS_FIELD_NUMBER: _ClassVar[int]
        NODE_ID_FIELD_NUMBER: _ClassVar[int]
        node_labels: str
        node_id: _containers.RepeatedCompositeFieldContainer[_records_pb2.NodeId]
        def __init__(self, node_labels: _Optional[str] = ..., node_id: _Optional[_Iterable[_Union[_records_pb2.NodeId, _Mapping]]] = ...) -> None: ...
    LABELS_TO_NODES_FIELD_NUMBER: _ClassVar[int]
    labels_to_nodes: _containers.RepeatedCompositeFieldContainer[LabelledNodesAnswer.Entry]
    def __init__(self, labels_to_nodes: _Optional[_Iterable[_Union[LabelledNodesAnswer.Entry, _Mapping]]] = ...) -> None: ...

class NodeLabelsAnswer(_message.Message):
    __slots__ = ("node_to_labels",)
    class Entry(_message.Message):
        __slots__ = ("node_id", "node_labels")
        NODE_ID_FIELD_NUMBER: _ClassVar[int]
        NODE_LABELS_FIELD_NUMBER: _ClassVar[int]
        node_id: _records_pb2.NodeId
        node_labels: _containers.RepeatedScalarFieldContainer[str]
        def __init__(self, node_id: _Optional[_Union[_records_pb2.NodeId, _Mapping]] = ..., node_labels: _Optional[_Iterable[str]] = ...) -> None: ...
    NODE_TO_LABELS_FIELD_NUMBER: _ClassVar[int]
    node_to_labels: _containers.RepeatedCompositeFieldContainer[NodeLabelsAnswer.Entry]
    def __init__(self, node_to_labels: _Optional[_Iterable[_Union[NodeLabelsAnswer.Entry, _Mapping]]] = ...) -> None: ...

class QueueRequest(_message.Message):
    __slots__ = ("queue_name", "include_applications", "include_child_queues", "recursive")
    QUEUE_NAME_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_APPLICATIONS_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_CHILD_QUEUES_FIELD_NUMBER: _ClassVar[int]
    RECURSIVE_FIELD_NUMBER: _ClassVar[int]
    queue_name: str
    include_applications: bool
    include_child_queues: bool
    recursive: bool
    def __init__(self, queue_name: _Optional[str] = ..., include_applications: _Optional[bool] = ..., include_child_queues: _Optional[bool] = ..., recursive: _Optional[bool] = ...) -> None: ...

class QueueAnswer(_message.Message):
    __slots__ = ("queue_info",)
    QUEUE_INFO_FIELD_NUMBER: _ClassVar[int]
    queue_info: _records_pb2.QueueInfo
    def __init__(self, queue_info: _Optional[_Union[_records_pb2.QueueInfo, _Mapping]] = ...) -> None: ...

class QueueRightsAnswer(_message.Message):
    __slots__ = ("queue_user_acls",)
    QUEUE_USER_ACLS_FIELD_NUMBER: _ClassVar[int]
    queue_user_acls: _containers.RepeatedCompositeFieldContainer[_records_pb2.QueueRights]
    def __init__(self, queue_user_acls: _Optional[_Iterable[_Union[_records_pb2.QueueRights, _Mapping]]] = ...) -> None: ...

class ResourceTypesAnswer(_message.Message):
    __slots__ = ("resource_type_info",)
    RESOURCE_TYPE_INFO_FIELD_NUMBER: _ClassVar[int]
    resource_type_info: _containers.RepeatedCompositeFieldContainer[_records_pb2.ResourceType]
    def __init__(self, resource_type_info: _Optional[_Iterable[_Union[_records_pb2.ResourceType, _Mapping]]] = ...) -> None: ...

class ProfilesAnswer(_message.Message):
    __slots__ = ("resource_profiles",)
    RESOURCE_PROFILES_FIELD_NUMBER: _ClassVar[int]
    resource_profiles: _records_pb2.ResourceProfiles
    def __init__(self, resource_profiles: _Optional[_Union[_records_pb2.ResourceProfiles, _Mapping]] = ...) -> None: ...

class ProfileRequest(_message.Message):
    __slots__ = ("profile",)
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    profile: str
    def __init__(self, profile: _Optional[str] = ...) -> None: ...

class ProfileAnswer(_message.Message):
    __slots__ = ("resources",)
    RESOURCES_FIELD_NUMBER: _ClassVar[int]
    resources: _records_pb2.Resource
    def __init__(self, resources: _Optional[_Union[_records_pb2.Resource, _Mapping]] = ...) -> None: ...

class SignalRequest(_message.Message):
    __slots__ = ("container_id", "command")
    CONTAINER_ID_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    container_id: _records_pb2.ContainerId
    command: _records_pb2.Signal
    def __init__(self, container_id: _Optional[_Union[_records_pb2.ContainerId, _Mapping]] = ..., command: _Optional[_Union[_records_pb2.Signal, str]] = ...) -> None: ...

class PlacementConstraint(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class RegisterRequest(_message.Message):
    __slots__ = ("host", "rpc_port", "tracking_url", "placement_constraints")
    HOST_FIELD_NUMBER: _ClassVar[int]
    RPC_PORT_FIELD_NUMBER: _ClassVar[int]
    TRACKING_URL_FIELD_NUMBER: _ClassVar[int]
    PLACEMENT_CONSTRAINTS_FIELD_NUMBER: _ClassVar[int]
    host: str
    rpc_port: int
    tracking_url: str
    placement_constraints: _containers.RepeatedCompositeFieldContainer[PlacementConstraint]
    def __init__(self, host: _Optional[str] = ..., rpc_port: _Optional[int] = ..., tracking_url: _Optional[str] = ..., placement_constraints: _Optional[_Iterable[_Union[PlacementConstraint, _Mapping]]] = ...) -> None: ...

class RegisterAnswer(_message.Message):
    __slots__ = ("maximum_capability", "client_to_am_token_master_key", "application_acls", "containers_from_previous_attempts", "queue", "nm_tokens_from_previous_attempts", "scheduler_resource_types", "resource_profiles", "resource_types")
    class Counted(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        COUNTED_MEMORY: _ClassVar[RegisterAnswer.Counted]
        COUNTED_CPU: _ClassVar[RegisterAnswer.Counted]
    COUNTED_MEMORY: RegisterAnswer.Counted
    COUNTED_CPU: RegisterAnswer.Counted
    MAXIMUM_CAPABILITY_FIELD_NUMBER: _ClassVar[int]
    CLIENT_TO_AM_TOKEN_MASTER_KEY_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_ACLS_FIELD_NUMBER: _ClassVar[int]
    CONTAINERS_FROM_PREVIOUS_ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    QUEUE_FIELD_NUMBER: _ClassVar[int]
    NM_TOKENS_FROM_PREVIOUS_ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    SCHEDULER_RESOURCE_TYPES_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_PROFILES_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_TYPES_FIELD_NUMBER: _ClassVar[int]
    maximum_capability: _records_pb2.Resource
    client_to_am_token_master_key: bytes
    application_acls: _containers.RepeatedCompositeFieldContainer[_records_pb2.Acl]
    containers_from_previous_attempts: _containers.RepeatedCompositeFieldContainer[_records_pb2.Container]
    queue: str
    nm_tokens_from_previous_attempts: _containers.RepeatedCompositeFieldContainer[_records_pb2.NodeToken]
    scheduler_resource_types: _containers.RepeatedScalarFieldContainer[RegisterAnswer.Counted]
    resource_profiles: _records_pb2.ResourceProfiles
    resource_types: _containers.RepeatedCompositeFieldContainer[_records_pb2.ResourceType]
    def __init__(self, maximum_capability: _Optional[_Union[_records_pb2.Resource, _Mapping]] = ..., client_to_am_token_master_key: _Optional[bytes] = ..., application_acls: _Optional[_Iterable[_Union[_records_pb2.Acl, _Mapping]]] = ..., containers_from_previous_attempts: _Optional[_Iterable[_Union[_records_pb2.Container, _Mapping]]] = ..., queue: _Optional[str] = ..., nm_tokens_from_previous_attempts: _Optional[_Iterable[_Union[_records_pb2.NodeToken, _Mapping]]] = ..., scheduler_resource_types: _Optional[_Iterable[_Union[RegisterAnswer.Counted, str]]] = ..., resource_profiles: _Optional[_Union[_records_pb2.ResourceProfiles, _Mapping]] = ..., resource_types: _Optional[_Iterable[_Union[_records_pb2.ResourceType, _Mapping]]] = ...) -> None: ...

class ContainerUpdate(_message.Message):
    __slots__ = ("container_version", "container_id", "update_type", "capability", "execution_type")
    class Type(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        TYPE_INCREASE_RESOURCE: _ClassVar[ContainerUpdate.Type]
        TYPE_DECREASE_RESOURCE: _ClassVar[ContainerUpdate.Type]
        TYPE_PROMOTE_EXECUTION_TYPE: _ClassVar[ContainerUpdate.Type]
        TYPE_DEMOTE_EXECUTION_TYPE: _ClassVar[ContainerUpdate.Type]
    TYPE_INCREASE_RESOURCE: ContainerUpdate.Type
    TYPE_DECREASE_RESOURCE: ContainerUpdate.Type
    TYPE_PROMOTE_EXECUTION_TYPE: ContainerUpdate.Type
    TYPE_DEMOTE_EXECUTION_TYPE: ContainerUpdate.Type
    CONTAINER_VERSION_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_ID_FIELD_NUMBER: _ClassVar[int]
    UPDATE_TYPE_FIELD_NUMBER: _ClassVar[int]
    CAPABILITY_FIELD_NUMBER: _ClassVar[int]
    EXECUTION_TYPE_FIELD_NUMBER: _ClassVar[int]
    container_version: int
    container_id: _records_pb2.ContainerId
    update_type: ContainerUpdate.Type
    capability: _records_pb2.Resource
    execution_type: _records_pb2.ExecutionType
    def __init__(self, container_version: _Optional[int] = ..., container_id: _Optional[_Union[_records_pb2.ContainerId, _Mapping]] = ..., update_type: _Optional[_Union[ContainerUpdate.Type, str]] = ..., capability: _Optional[_Union[_records_pb2.Resource, _Mapping]] = ..., execution_type: _Optional[_Union[_records_pb2.ExecutionType, str]] = ...) -> None: ...

class AllocateRequest(_message.Message):
    __slots__ = ("ask", "release", "blacklist_request", "response_id", "progress", "update_requests", "scheduling_requests", "tracking_url")
    class Blacklist(_message.Message):
        __slots__ = ("blacklist_additions", "blacklist_removals")
        BLACKLIST_ADDITIONS_FIELD_NUMBER: _ClassVar[int]
        BLACKLIST_REMOVALS_FIELD_NUMBER: _ClassVar[int]
        blacklist_additions: _containers.RepeatedScalarFieldContainer[str]
        blacklist_removals: _containers.RepeatedScalarFieldContainer[str]
        def __init__(self, blacklist_additions: _Optional[_Iterable[str]] = ..., blacklist_removals: _Optional[_Iterable[str]] = ...) -> None: ...
    ASK_FIELD_NUMBER: _ClassVar[int]
    RELEASE_FIELD_NUMBER: _ClassVar[int]
    BLACKLIST_REQUEST_FIELD_NUMBER: _ClassVar[int]
    RESPONSE_ID_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    UPDATE_REQUESTS_FIELD_NUMBER: _ClassVar[int]
    SCHEDULING_REQUESTS_FIELD_NUMBER: _ClassVar[int]
    TRACKING_URL_FIELD_NUMBER: _ClassVar[int]
    ask: _containers.RepeatedCompositeFieldContainer[_records_pb2.Ask]
    release: _containers.RepeatedCompositeFieldContainer[_records_pb2.ContainerId]
    blacklist_request: AllocateRequest.Blacklist
    response_id: int
    progress: float
    update_requests: _containers.RepeatedCompositeFieldContainer[ContainerUpdate]
    scheduling_requests: _containers.RepeatedCompositeFieldContainer[PlacementConstraint]
    tracking_url: str
    def __init__(self, ask: _Optional[_Iterable[_Union[_records_pb2.Ask, _Mapping]]] = ..., release: _Optional[_Iterable[_Union[_records_pb2.ContainerId, _Mapping]]] = ..., blacklist_request: _Optional[_Union[AllocateRequest.Blacklist, _Mapping]] = ..., response_id: _Optional[int] = ..., progress: _Optional[float] = ..., update_requests: _Optional[_Iterable[_Union[ContainerUpdate, _Mapping]]] = ..., scheduling_requests: _Optional[_Iterable[_Union[PlacementConstraint, _Mapping]]] = ..., tracking_url: _Optional[str] = ...) -> None: ...

class Preemption(_message.Message):
    __slots__ = ("contract",)
    class Contract(_message.Message):
        __slots__ = ("resource", "container")
        class Amount(_message.Message):
            __slots__ = ("resource",)
            RESOURCE_FIELD_NUMBER: _ClassVar[int]
            resource: _records_pb2.Ask
            def __init__(self, resource: _Optional[_Union[_records_pb2.Ask, _Mapping]] = ...) -> None: ...
        class Candidate(_message.Message):
            __slots__ = ("id",)
            ID_FIELD_NUMBER: _ClassVar[int]
            id: _records_pb2.ContainerId
            def __init__(self, id: _Optional[_Union[_records_pb2.ContainerId, _Mapping]] = ...) -> None: ...
        RESOURCE_FIELD_NUMBER: _ClassVar[int]
        CONTAINER_FIELD_NUMBER: _ClassVar[int]
        resource: _containers.RepeatedCompositeFieldContainer[Preemption.Contract.Amount]
        container: _containers.RepeatedCompositeFieldContainer[Preemption.Contract.Candidate]
        def __init__(self, resource: _Optional[_Iterable[_Union[Preemption.Contract.Amount, _Mapping]]] = ..., container: _Optional[_Iterable[_Union[Preemption.Contract.Candidate, _Mapping]]] = ...) -> None: ...
    CONTRACT_FIELD_NUMBER: _ClassVar[int]
    contract: Preemption.Contract
    def __init__(self, contract: _Optional[_Union[Preemption.Contract, _Mapping]] = ...) -> None: ...

class AllocateAnswer(_message.Message):
    __slots__ = ("response_id", "allocated_containers", "completed_container_statuses", "limit", "updated_nodes", "num_cluster_nodes", "preempt", "nm_tokens", "am_rm_token", "application_priority", "collector_info", "update_errors", "updated_containers", "containers_from_previous_attempts")
    class Updated(_message.Message):
        __slots__ = ("update_type", "container")
        UPDATE_TYPE_FIELD_NUMBER: _ClassVar[int]
        CONTAINER_FIELD_NUMBER: _ClassVar[int]
        update_type: ContainerUpdate.Type
        container: _records_pb2.Container
        def __init__(self, update_type: _Optional[_Union[ContainerUpdate.Type, str]] = ..., container: _Optional[_Union[_records_pb2.Container, _Mapping]] = ...) -> None: ...
    class UpdateError(_message.Message):
        __slots__ = ("reason", "update_request", "current_container_version")
        REASON_FIELD_NUMBER: _ClassVar[int]
        UPDATE_REQUEST_FIELD_NUMBER: _ClassVar[int]
        CURRENT_CONTAINER_VERSION_FIELD_NUMBER: _ClassVar[int]
        reason: str
        update_request: ContainerUpdate
        current_container_version: int
        def __init__(self, reason: _Optional[str] = ..., update_request: _Optional[_Union[ContainerUpdate, _Mapping]] = ..., current_container_version: _Optional[int] = ...) -> None: ...
    class Collector(_message.Message):
        __slots__ = ("collector_addr", "collector_token")
        COLLECTOR_ADDR_FIELD_NUMBER: _ClassVar[int]
        COLLECTOR_TOKEN_FIELD_NUMBER: _ClassVar[int]
        collector_addr: str
        collector_token: _rpc_pb2.Token
        def __init__(self, collector_addr: _Optional[str] = ..., collector_token: _Optional[_Union[_rpc_pb2.Token, _Mapping]] = ...) -> None: ...
    RESPONSE_ID_FIELD_NUMBER: _ClassVar[int]
    ALLOCATED_CONTAINERS_FIELD_NUMBER: _ClassVar[int]
    COMPLETED_CONTAINER_STATUSES_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    UPDATED_NODES_FIELD_NUMBER: _ClassVar[int]
    NUM_CLUSTER_NODES_FIELD_NUMBER: _ClassVar[int]
    PREEMPT_FIELD_NUMBER: _ClassVar[int]
    NM_TOKENS_FIELD_NUMBER: _ClassVar[int]
    AM_RM_TOKEN_FIELD_NUMBER: _ClassVar[int]
    APPLICATION_PRIORITY_FIELD_NUMBER: _ClassVar[int]
    COLLECTOR_INFO_FIELD_NUMBER: _ClassVar[int]
    UPDATE_ERRORS_FIELD_NUMBER: _ClassVar[int]
    UPDATED_CONTAINERS_FIELD_NUMBER: _ClassVar[int]
    CONTAINERS_FROM_PREVIOUS_ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    response_id: int
    allocated_containers: _containers.RepeatedCompositeFieldContainer[_records_pb2.Container]
    completed_container_statuses: _containers.RepeatedCompositeFieldContainer[_records_pb2.ContainerStatus]
    limit: _records_pb2.Resource
    updated_nodes: _containers.RepeatedCompositeFieldContainer[_records_pb2.NodeReport]
    num_cluster_nodes: int
    preempt: Preemption
    nm_tokens: _containers.RepeatedCompositeFieldContainer[_records_pb2.NodeToken]
    am_rm_token: _rpc_pb2.Token
    application_priority: _records_pb2.Priority
    collector_info: AllocateAnswer.Collector
    update_errors: _containers.RepeatedCompositeFieldContainer[AllocateAnswer.UpdateError]
    updated_containers: _containers.RepeatedCompositeFieldContainer[AllocateAnswer.Updated]
    containers_from_previous_attempts: _containers.RepeatedCompositeFieldContainer[_records_pb2.Container]
    def __init__(self, response_id: _Optional[int] = ..., allocated_containers: _Optional[_Iterable[_Union[_records_pb2.Container, _Mapping]]] = ..., completed_container_statuses: _Optional[_Iterable[_Union[_records_pb2.ContainerStatus, _Mapping]]] = ..., limit: _Optional[_Union[_records_pb2.Resource, _Mapping]] = ..., updated_nodes: _Optional[_Iterable[_Union[_records_pb2.NodeReport, _Mapping]]] = ..., num_cluster_nodes: _Optional[int] = ..., preempt: _Optional[_Union[Preemption, _Mapping]] = ..., nm_tokens: _Optional[_Iterable[_Union[_records_pb2.NodeToken, _Mapping]]] = ..., am_rm_token: _Optional[_Union[_rpc_pb2.Token, _Mapping]] = ..., application_priority: _Optional[_Union[_records_pb2.Priority, _Mapping]] = ..., collector_info: _Optional[_Union[AllocateAnswer.Collector, _Mapping]] = ..., update_errors: _Optional[_Iterable[_Union[AllocateAnswer.UpdateError, _Mapping]]] = ..., updated_containers: _Optional[_Iterable[_Union[AllocateAnswer.Updated, _Mapping]]] = ..., containers_from_previous_attempts: _Optional[_Iterable[_Union[_records_pb2.Container, _Mapping]]] = ...) -> None: ...

class FinishRequest(_message.Message):
    __slots__ = ("diagnostics", "tracking_url", "final_application_status")
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    TRACKING_URL_FIELD_NUMBER: _ClassVar[int]
    FINAL_APPLICATION_STATUS_FIELD_NUMBER: _ClassVar[int]
    diagnostics: str
    tracking_url: str
    final_application_status: _records_pb2.FinalStatus
    def __init__(self, diagnostics: _Optional[str] = ..., tracking_url: _Optional[str] = ..., final_application_status: _Optional[_Union[_records_pb2.FinalStatus, str]] = ...) -> None: ...

class FinishAnswer(_message.Message):
    __slots__ = ("is_unregistered",)
    IS_UNREGISTERED_FIELD_NUMBER: _ClassVar[int]
    is_unregistered: bool
    def __init__(self, is_unregistered: _Optional[bool] = ...) -> None: ...

class ContainerFailure(_message.Message):
    __slots__ = ("container_id", "exception")
    class Thrown(_message.Message):
        __slots__ = ("message", "trace", "class_name")
        MESSAGE_FIELD_NUMBER: _ClassVar[int]
        TRACE_FIELD_NUMBER: _ClassVar[int]
        CLASS_NAME_FIELD_NUMBER: _ClassVar[int]
        message: str
        trace: str
        class_name: str
        def __init__(self, message: _Optional[str] = ..., trace: _Optional[str] = ..., class_name: _Optional[str] = ...) -> None: ...
    CONTAINER_ID_FIELD_NUMBER: _ClassVar[int]
    EXCEPTION_FIELD_NUMBER: _ClassVar[int]
    container_id: _records_pb2.ContainerId
    exception: ContainerFailure.Thrown
    def __init__(self, container_id: _Optional[_Union[_records_pb2.ContainerId, _Mapping]] = ..., exception: _Optional[_Union[ContainerFailure.Thrown, _Mapping]] = ...) -> None: ...

class StartRequest(_message.Message):
    __slots__ = ("start_container_request",)
    class Start(_message.Message):
        __slots__ = ("container_launch_context", "container_token")
        CONTAINER_LAUNCH_CONTEXT_FIELD_NUMBER: _ClassVar[int]
        CONTAINER_TOKEN_FIELD_NUMBER: _ClassVar[int]
        container_launch_context: _records_pb2.LaunchContext
        container_token: _rpc_pb2.Token
        def __init__(self, container_launch_context: _Optional[_Union[_records_pb2.LaunchContext, _Mapping]] = ..., container_token: _Optional[_Union[_rpc_pb2.Token, _Mapping]] = ...) -> None: ...
    START_CONTAINER_REQUEST_FIELD_NUMBER: _ClassVar[int]
    start_container_request: _containers.RepeatedCompositeFieldContainer[StartRequest.Start]
    def __init__(self, start_container_request: _Optional[_Iterable[_Union[StartRequest.Start, _Mapping]]] = ...) -> None: ...

class StartAnswer(_message.Message):
    __slots__ = ("services_meta_data", "succeeded_requests", "failed_requests")
    class ServicesMetaDataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    SERVICES_META_DATA_FIELD_NUMBER: _ClassVar[int]
    SUCCEEDED_REQUESTS_FIELD_NUMBER: _ClassVar[int]
    FAILED_REQUESTS_FIELD_NUMBER: _ClassVar[int]
    services_meta_data: _containers.ScalarMap[str, bytes]
    succeeded_requests: _containers.RepeatedCompositeFieldContainer[_records_pb2.ContainerId]
    failed_requests: _containers.RepeatedCompositeFieldContainer[ContainerFailure]
    def __init__(self, services_meta_data: _Optional[_Mapping[str, bytes]] = ..., succeeded_requests: _Optional[_Iterable[_Union[_records_pb2.ContainerId, _Mapping]]] = ..., failed_requests: _Optional[_Iterable[_Union[ContainerFailure, _Mapping]]] = ...) -> None: ...

class UpdateRequest(_message.Message):
    __slots__ = ("update_container_token",)
    UPDATE_CONTAINER_TOKEN_FIELD_NUMBER: _ClassVar[int]
    update_container_token: _containers.RepeatedCompositeFieldContainer[_rpc_pb2.Token]
    def __init__(self, update_container_token: _Optional[_Iterable[_Union[_rpc_pb2.Token, _Mapping]]] = ...) -> None: ...

class IncreaseRequest(_message.Message):
    __slots__ = ("increase_containers",)
    INCREASE_CONTAINERS_FIELD_NUMBER: _ClassVar[int]
    increase_containers: _containers.RepeatedCompositeFieldContainer[_rpc_pb2.Token]
    def __init__(self, increase_containers: _Optional[_Iterable[_Union[_rpc_pb2.Token, _Mapping]]] = ...) -> None: ...

class SomeContainers(_message.Message):
    __slots__ = ("container_id",)
    CONTAINER_ID_FIELD_NUMBER: _ClassVar[int]
    container_id: _containers.RepeatedCompositeFieldContainer[_records_pb2.ContainerId]
    def __init__(self, container_id: _Optional[_Iterable[_Union[_records_pb2.ContainerId, _Mapping]]] = ...) -> None: ...

class StopAnswer(_message.Message):
    __slots__ = ("succeeded_requests", "failed_requests")
    SUCCEEDED_REQUESTS_FIELD_NUMBER: _ClassVar[int]
    FAILED_REQUESTS_FIELD_NUMBER: _ClassVar[int]
    succeeded_requests: _containers.RepeatedCompositeFieldContainer[_records_pb2.ContainerId]
    failed_requests: _containers.RepeatedCompositeFieldContainer[ContainerFailure]
    def __init__(self, succeeded_requests: _Optional[_Iterable[_Union[_records_pb2.ContainerId, _Mapping]]] = ..., failed_requests: _Optional[_Iterable[_Union[ContainerFailure, _Mapping]]] = ...) -> None: ...

class StatusesAnswer(_message.Message):
    __slots__ = ("status", "failed_requests")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    FAILED_REQUESTS_FIELD_NUMBER: _ClassVar[int]
    status: _containers.RepeatedCompositeFieldContainer[_records_pb2.ContainerStatus]
    failed_requests: _containers.RepeatedCompositeFieldContainer[ContainerFailure]
    def __init__(self, status: _Optional[_Iterable[_Union[_records_pb2.ContainerStatus, _Mapping]]] = ..., failed_requests: _Optional[_Iterable[_Union[ContainerFailure, _Mapping]]] = ...) -> None: ...

class TokenRequest(_message.Message):
    __slots__ = ("renewer",)
    RENEWER_FIELD_NUMBER: _ClassVar[int]
    renewer: str
    def __init__(self, renewer: _Optional[str] = ...) -> None: ...

class OneToken(_message.Message):
    __slots__ = ("token",)
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    token: _rpc_pb2.Token
    def __init__(self, token: _Optional[_Union[_rpc_pb2.Token, _Mapping]] = ...) -> None: ...

class RenewalAnswer(_message.Message):
    __slots__ = ("new_expiry_time",)
    NEW_EXPIRY_TIME_FIELD_NUMBER: _ClassVar[int]
    new_expiry_time: int
    def __init__(self, new_expiry_time: _Optional[int] = ...) -> None: ...
