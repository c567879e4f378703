from kubeyarn.hadoop.proto import calls_pb2 as _calls_pb2
from kubeyarn.hadoop.proto import records_pb2 as _records_pb2
from kubeyarn.hadoop.proto import rpc_pb2 as _rpc_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class NodeAction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ACTION_NORMAL: _ClassVar[NodeAction]
    ACTION_RESYNC: _ClassVar[NodeAction]
    ACTION_SHUTDOWN: _ClassVar[NodeAction]
ACTION_NORMAL: NodeAction
ACTION_RESYNC: NodeAction
ACTION_SHUTDOWN: NodeAction

class MasterKey(_message.Message):
    __slots__ = ("key_id", "bytes")
    KEY_ID_FIELD_NUMBER: _ClassVar[int]
    BYTES_FIELD_NUMBER: _ClassVar[int]
    key_id: int
    bytes: bytes
    def __init__(self, key_id: _Optional[int] = ..., bytes: _Optional[bytes] = ...) -> None: ...

class ReportedLabels(_message.Message):
    __slots__ = ("node_labels",)
    NODE_LABELS_FIELD_NUMBER: _ClassVar[int]
    node_labels: _containers.RepeatedCompositeFieldContainer[_records_pb2.NodeLabel]
    def __init__(self, node_labels: _Optional[_Iterable[_Union[_records_pb2.NodeLabel, _Mapping]]] = ...) -> None: ...

class ReportedAttributes(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class NodeManagerStatus(_message.Message):
    __slots__ = ("node_id", "response_id", "containers_statuses", "node_health_status")
    class Health(_message.Message):
        __slots__ = ("is_node_healthy", "health_report", "last_health_report_time")
        IS_NODE_HEALTHY_FIELD_NUMBER: _ClassVar[int]
        HEALTH_REPORT_FIELD_NUMBER: _ClassVar[int]
        LAST_HEALTH_REPORT_TIME_FIELD_NUMBER: _ClassVar[int]
        is_node_healthy: bool
        health_report: str
        last_health_report_time: int
        def __init__(self, is_node_healthy: _Optional[bool] = ..., health_report: _Optional[str] = ..., last_health_report_time: _Optional[int] = ...) -> None: ...
    NODE_ID_FIELD_NUMBER: _ClassVar[int]
    RESPONSE_ID_FIELD_NUMBER: _ClassVar[int]
    CONTAINERS_STATUSES_FIELD_NUMBER: _ClassVar[int]
    NODE_HEALTH_STATUS_FIELD_NUMBER: _ClassVar[int]
    node_id: _records_pb2.NodeId
    response_id: int
    containers_statuses: _containers.RepeatedCompositeFieldContainer[_records_pb2.ContainerStatus]
    node_health_status: NodeManagerStatus.Health
    def __init__(self, node_id: _Optional[_Union[_records_pb2.NodeId, _Mapping]] = ..., response_id: _Optional[int] = ..., containers_statuses: _Optional[_Iterable[_Union[_records_pb2.ContainerStatus, _Mapping]]] = ..., node_health_status: _Optional[_Union[NodeManagerStatus.Health, _Mapping]] = ...) -> None: ...

class AppCollector(_message.Message):
    __slots__ = ("app_id", "app_collector_addr", "rm_identifier", "version", "app_collector_token")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    APP_COLLECTOR_ADDR_FIELD_NUMBER: _ClassVar[int]
    RM_IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    APP_COLLECTOR_TOKEN_FIELD_NUMBER: _ClassVar[int]
    app_id: _records_pb2.ApplicationId
    app_collector_addr: str
    rm_identifier: int
    version: int
    app_collector_token: _rpc_pb2.Token
    def __init__(self, app_id: _Optional[_Union[_records_pb2.ApplicationId, _Mapping]] = ..., app_collector_addr: _Optional[str] = ..., rm_identifier: _Optional[int] = ..., version: _Optional[int] = ..., app_collector_token: _Optional[_Union[_rpc_pb2.Token, _Mapping]] = ...) -> None: ...

class NodeRegisterRequest(_message.Message):
    __slots__ = ("node_id", "http_port", "resource", "nm_version", "container_statuses", "running_applications", "node_labels", "node_attributes", "node_status")
    class Status(_message.Message):
        __slots__ = ("container_id", "container_state", "resource", "diagnostics", "container_exit_status")
        CONTAINER_ID_FIELD_NUMBER: _ClassVar[int]
        CONTAINER_STATE_FIELD_NUMBER: _ClassVar[int]
        RESOURCE_FIELD_NUMBER: _ClassVar[int]
        DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
        CONTAINER_EXIT_STATUS_FIELD_NUMBER: _ClassVar[int]
        container_id: _records_pb2.ContainerId
        container_state: _records_pb2.ContainerState
        resource: _records_pb2.Resource
        diagnostics: str
        container_exit_status: int
        def __init__(self, container_id: _Optional[_Union[_records_pb2.ContainerId, _Mapping]] = ..., container_state: _Optional[_Union[_records_pb2.ContainerState, str]] = ..., resource: _Optional[_Union[_records_pb2.Resource, _Mapping]] = ..., diagnostics: _Optional[str] = ..., container_exit_status: _Optional[int] = ...) -> None: ...
    NODE_ID_FIELD_NUMBER: _ClassVar[int]
    HTTP_PORT_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_FIELD_NUMBER: _ClassVar[int]
    NM_VERSION_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_STATUSES_FIELD_NUMBER: _ClassVar[int]
    RUNNING_APPLICATIONS_FIELD_NUMBER: _ClassVar[int]
    NODE_LABELS_FIELD_NUMBER: _ClassVar[int]
    NODE_ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    NODE_STATUS_FIELD_NUMBER: _ClassVar[int]
    node_id: _records_pb2.NodeId
    http_port: int
    resource: _records_pb2.Resource
    nm_version: str
    container_statuses: _containers.RepeatedCompositeFieldContainer[NodeRegisterRequest.Status]
    running_applications: _containers.RepeatedCompositeFieldContainer[_records_pb2.ApplicationId]
    node_labels: ReportedLabels
    node_attributes: ReportedAttributes
    node_status: NodeManagerStatus
    def __init__(self, node_id: _Optional[_Union[_records_pb2.NodeId, _Mapping]] = ..., http_port: _Optional[int] = ..., resource: _Optional[_Union[_records_pb2.Resource, _Mapping]] = ..., nm_version: _Optional[str] = ..., container_statuses: _Optional[_Iterable[_Union[NodeRegisterRequest.Status, _Mapping]]] = ..., running_applications: _Optional[_Iterable[_Union[_records_pb2.ApplicationId, _Mapping]]] = ..., node_labels: _Optional[_Union[ReportedLabels, _Mapping]] = ..., node_attributes: _Optional[_Union[ReportedAttributes, _Mapping]] = ..., node_status: _Optional[_Union[NodeManagerStatus, _Mapping]] = ...) -> None: ...

class NodeRegisterAnswer(_message.Message):
    __slots__ = ("container_token_master_key", "nm_token_master_key", "node_action", "rm_identifier", "diagnostics_message", "rm_version", "are_node_labels_accepted_by_rm", "resource")
    CONTAINER_TOKEN_MASTER_KEY_FIELD_NUMBER: _ClassVar[int]
    NM_TOKEN_MASTER_KEY_FIELD_NUMBER: _ClassVar[int]
    NODE_ACTION_FIELD_NUMBER: _ClassVar[int]
    RM_IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    RM_VERSION_FIELD_NUMBER: _ClassVar[int]
    ARE_NODE_LABELS_ACCEPTED_BY_RM_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_FIELD_NUMBER: _ClassVar[int]
    container_token_master_key: MasterKey
    nm_token_master_key: MasterKey
    node_action: NodeAction
    rm_identifier: int
    diagnostics_message: str
    rm_version: str
    are_node_labels_accepted_by_rm: bool
    resource: _records_pb2.Resource
    def __init__(self, container_token_master_key: _Optional[_Union[MasterKey, _Mapping]] = ..., nm_token_master_key: _Optional[_Union[MasterKey, _Mapping]] = ..., node_action: _Optional[_Union[NodeAction, str]] = ..., rm_identifier: _Optional[int] = ..., diagnostics_message: _Optional[str] = ..., rm_version: _Optional[str] = ..., are_node_labels_accepted_by_rm: _Optional[bool] = ..., resource: _Optional[_Union[_records_pb2.Resource, _Mapping]] = ...) -> None: ...

class NodeHeartbeatRequest(_message.Message):
    __slots__ = ("node_status", "last_known_container_token_master_key", "last_known_nm_token_master_key", "node_labels", "registering_collectors", "node_attributes")
    NODE_STATUS_FIELD_NUMBER: _ClassVar[int]
    LAST_KNOWN_CONTAINER_TOKEN_MASTER_KEY_FIELD_NUMBER: _ClassVar[int]
    LAST_KNOWN_NM_TOKEN_MASTER_KEY_FIELD_NUMBER: _ClassVar[int]
    NODE_LABELS_FIELD_NUMBER: _ClassVar[int]
    REGISTERING_COLLECTORS_FIELD_NUMBER: _ClassVar[int]
    NODE_ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    node_status: NodeManagerStatus
    last_known_container_token_master_key: MasterKey
    last_known_nm_token_master_key: MasterKey
    node_labels: ReportedLabels
    registering_collectors: _containers.RepeatedCompositeFieldContainer[AppCollector]
    node_attributes: ReportedAttributes
    def __init__(self, node_status: _Optional[_Union[NodeManagerStatus, _Mapping]] = ..., last_known_container_token_master_key: _Optional[_Union[MasterKey, _Mapping]] = ..., last_known_nm_token_master_key: _Optional[_Union[MasterKey, _Mapping]] = ..., node_labels: _Optional[_Union[ReportedLabels, _Mapping]] = ..., registering_collectors: _Optional[_Iterable[_Union[AppCollector, _Mapping]]] = ..., node_attributes: _Optional[_Union[ReportedAttributes, _Mapping]] = ...) -> None: ...

class NodeHeartbeatAnswer(_message.Message):
    __slots__ = ("response_id", "container_token_master_key", "nm_token_master_key", "node_action", "containers_to_cleanup", "applications_to_cleanup", "next_heart_beat_interval", "diagnostics_message", "containers_to_be_removed_from_nm", "are_node_labels_accepted_by_rm", "containers_to_signal", "resource", "app_collectors", "containers_to_update")
    RESPONSE_ID_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_TOKEN_MASTER_KEY_FIELD_NUMBER: _ClassVar[int]
    NM_TOKEN_MASTER_KEY_FIELD_NUMBER: _ClassVar[int]
    NODE_ACTION_FIELD_NUMBER: _ClassVar[int]
    CONTAINERS_TO_CLEANUP_FIELD_NUMBER: _ClassVar[int]
    APPLICATIONS_TO_CLEANUP_FIELD_NUMBER: _ClassVar[int]
    NEXT_HEART_BEAT_INTERVAL_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    CONTAINERS_TO_BE_REMOVED_FROM_NM_FIELD_NUMBER: _ClassVar[int]
    ARE_NODE_LABELS_ACCEPTED_BY_RM_FIELD_NUMBER: _ClassVar[int]
    CONTAINERS_TO_SIGNAL_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_FIELD_NUMBER: _ClassVar[int]
    APP_COLLECTORS_FIELD_NUMBER: _ClassVar[int]
    CONTAINERS_TO_UPDATE_FIELD_NUMBER: _ClassVar[int]
    response_id: int
    container_token_master_key: MasterKey
    nm_token_master_key: MasterKey
    node_action: NodeAction
    containers_to_cleanup: _containers.RepeatedCompositeFieldContainer[_records_pb2.ContainerId]
    applications_to_cleanup: _containers.RepeatedCompositeFieldContainer[_records_pb2.ApplicationId]
    next_heart_beat_interval: int
    diagnostics_message: str
    containers_to_be_removed_from_nm: _containers.RepeatedCompositeFieldContainer[_records_pb2.ContainerId]
    are_node_labels_accepted_by_rm: bool
    containers_to_signal: _containers.RepeatedCompositeFieldContainer[_calls_pb2.SignalRequest]
    resource: _records_pb2.Resource
    app_collectors: _containers.RepeatedCompositeFieldContainer[AppCollector]
    containers_to_update: _containers.RepeatedCompositeFieldContainer[_records_pb2.Container]
    def __init__(self, response_id: _Optional[int] = ..., container_token_master_key: _Optional[_Union[MasterKey, _Mapping]] = ..., nm_token_master_key: _Optional[_Union[MasterKey, _Mapping]] = ..., node_action: _Optional[_Union[NodeAction, str]] = ..., containers_to_cleanup: _Optional[_Iterable[_Union[_records_pb2.ContainerId, _Mapping]]] = ..., applications_to_cleanup: _Optional[_Iterable[_Union[_records_pb2.ApplicationId, _Mapping]]] = ..., next_heart_beat_interval: _Optional[int] = ..., diagnostics_message: _Optional[str] = ..., containers_to_be_removed_from_nm: _Optional[_Iterable[_Union[_records_pb2.ContainerId, _Mapping]]] = ..., are_node_labels_accepted_by_rm: _Optional[bool] = ..., containers_to_signal: _Optional[_Iterable[_Union[_calls_pb2.SignalRequest, _Mapping]]] = ..., resource: _Optional[_Union[_records_pb2.Resource, _Mapping]] = ..., app_collectors: _Optional[_Iterable[_Union[AppCollector, _Mapping]]] = ..., containers_to_update: _Optional[_Iterable[_Union[_records_pb2.Container, _Mapping]]] = ...) -> None: ...

class NodeUnregisterRequest(_message.Message):
    __slots__ = ("node_id",)
    NODE_ID_FIELD_NUMBER: _ClassVar[int]
    node_id: _records_pb2.NodeId
    def __init__(self, node_id: _Optional[_Union[_records_pb2.NodeId, _Mapping]] = ...) -> None: ...
