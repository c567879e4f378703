from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CallHeader(_message.Message):
    __slots__ = ("rpc_kind", "rpc_op", "call_id", "client_id", "retry_count")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        KIND_BUILTIN: _ClassVar[CallHeader.Kind]
        KIND_WRITABLE: _ClassVar[CallHeader.Kind]
        KIND_PROTOCOL_BUFFER: _ClassVar[CallHeader.Kind]
    KIND_BUILTIN: CallHeader.Kind
    KIND_WRITABLE: CallHeader.Kind
    KIND_PROTOCOL_BUFFER: CallHeader.Kind
    class Operation(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        OP_FINAL_PACKET: _ClassVar[CallHeader.Operation]
        OP_CONTINUATION_PACKET: _ClassVar[CallHeader.Operation]
        OP_CLOSE_CONNECTION: _ClassVar[CallHeader.Operation]
    OP_FINAL_PACKET: CallHeader.Operation
    OP_CONTINUATION_PACKET: CallHeader.Operation
    OP_CLOSE_CONNECTION: CallHeader.Operation
    RPC_KIND_FIELD_NUMBER: _ClassVar[int]
    RPC_OP_FIELD_NUMBER: _ClassVar[int]
    CALL_ID_FIELD_NUMBER: _ClassVar[int]
    CLIENT_ID_FIELD_NUMBER: _ClassVar[int]
    RETRY_COUNT_FIELD_NUMBER: _ClassVar[int]
    rpc_kind: CallHeader.Kind
    rpc_op: CallHeader.Operation
    call_id: int
    client_id: bytes
    retry_count: int
    def __init__(self, rpc_kind: _Optional[_Union[CallHeader.Kind, str]] = ..., rpc_op: _Optional[_Union[CallHeader.Operation, str]] = ..., call_id: _Optional[int] = ..., client_id: _Optional[bytes] = ..., retry_count: _Optional[int] = ...) -> None: ...

class MethodHeader(_message.Message):
    __slots__ = ("method_name", "declaring_class_protocol_name", "client_protocol_version")
    METHOD_NAME_FIELD_NUMBER: _ClassVar[int]
    DECLARING_CLASS_PROTOCOL_NAME_FIELD_NUMBER: _ClassVar[int]
    CLIENT_PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    method_name: str
    declaring_class_protocol_name: str
    client_protocol_version: int
    def __init__(self, method_name: _Optional[str] = ..., declaring_class_protocol_name: _Optional[str] = ..., client_protocol_version: _Optional[int] = ...) -> None: ...

class ReplyHeader(_message.Message):
    __slots__ = ("call_id", "status", "server_ipc_version_num", "exception_class_name", "error_msg", "error_detail", "client_id", "retry_count")
    class Status(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        STATUS_SUCCESS: _ClassVar[ReplyHeader.Status]
        STATUS_ERROR: _ClassVar[ReplyHeader.Status]
        STATUS_FATAL: _ClassVar[ReplyHeader.Status]
    STATUS_SUCCESS: ReplyHeader.Status
    STATUS_ERROR: ReplyHeader.Status
    STATUS_FATAL: ReplyHeader.Status
    class Detail(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        DETAIL_APPLICATION: _ClassVar[ReplyHeader.Detail]
        DETAIL_NO_SUCH_METHOD: _ClassVar[ReplyHeader.Detail]
        DETAIL_NO_SUCH_PROTOCOL: _ClassVar[ReplyHeader.Detail]
        DETAIL_RPC_SERVER: _ClassVar[ReplyHeader.Detail]
        DETAIL_RPC_VERSION_MISMATCH: _ClassVar[ReplyHeader.Detail]
        DETAIL_INVALID_RPC_HEADER: _ClassVar[ReplyHeader.Detail]
        DETAIL_DESERIALIZING_REQUEST: _ClassVar[ReplyHeader.Detail]
        DETAIL_VERSION_MISMATCH: _ClassVar[ReplyHeader.Detail]
        DETAIL_UNAUTHORIZED: _ClassVar[ReplyHeader.Detail]
    DETAIL_APPLICATION: ReplyHeader.Detail
    DETAIL_NO_SUCH_METHOD: ReplyHeader.Detail
    DETAIL_NO_SUCH_PROTOCOL: ReplyHeader.Detail
    DETAIL_RPC_SERVER: ReplyHeader.Detail
    DETAIL_RPC_VERSION_MISMATCH: ReplyHeader.Detail
    DETAIL_INVALID_RPC_HEADER: ReplyHeader.Detail
    DETAIL_DESERIALIZING_REQUEST: ReplyHeader.Detail
    DETAIL_VERSION_MISMATCH: ReplyHeader.Detail
    DETAIL_UNAUTHORIZED: ReplyHeader.Detail
    CALL_ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    SERVER_IPC_VERSION_NUM_FIELD_NUMBER: _ClassVar[int]
    EXCEPTION_CLASS_NAME_FIELD_NUMBER: _ClassVar[int]
    ERROR_MSG_FIELD_NUMBER: _ClassVar[int]
    ERROR_DETAIL_FIELD_NUMBER: _ClassVar[int]
    CLIENT_ID_FIELD_NUMBER: _ClassVar[int]
    RETRY_COUNT_FIELD_NUMBER: _ClassVar[int]
    call_id: int
    status: ReplyHeader.Status
    server_ipc_version_num: int
    exception_class_name: str
    error_msg: str
    error_detail: ReplyHeader.Detail
    client_id: bytes
    retry_count: int
    def __init__(self, call_id: _Optional[int] = ..., status: _Optional[_Union[ReplyHeader.Status, str]] = ..., server_ipc_version_num: _Optional[int] = ..., exception_class_name: _Optional[str] = ..., error_msg: _Optional[str] = ..., error_detail: _Optional[_Union[ReplyHeader.Detail, str]] = ..., client_id: _Optional[bytes] = ..., retry_count: _Optional[int] = ...) -> None: ...

class Sasl(_message.Message):
    __slots__ = ("state", "token", "auths")
    class State(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        SASL_SUCCESS: _ClassVar[Sasl.State]
        SASL_NEGOTIATE: _ClassVar[Sasl.State]
        SASL_INITIATE: _ClassVar[Sasl.State]
        SASL_CHALLENGE: _ClassVar[Sasl.State]
        SASL_RESPONSE: _ClassVar[Sasl.State]
        SASL_WRAP: _ClassVar[Sasl.State]
    SASL_SUCCESS: Sasl.State
    SASL_NEGOTIATE: Sasl.State
    SASL_INITIATE: Sasl.State
    SASL_CHALLENGE: Sasl.State
    SASL_RESPONSE: Sasl.State
    SASL_WRAP: Sasl.State
    class Offer(_message.Message):
        __slots__ = ("method", "mechanism", "protocol", "server_id", "challenge")
        METHOD_FIELD_NUMBER: _ClassVar[int]
        MECHANISM_FIELD_NUMBER: _ClassVar[int]
        PROTOCOL_FIELD_NUMBER: _ClassVar[int]
        SERVER_ID_FIELD_NUMBER: _ClassVar[int]
        CHALLENGE_FIELD_NUMBER: _ClassVar[int]
        method: str
        mechanism: str
        protocol: str
        server_id: str
        challenge: bytes
        def __init__(self, method: _Optional[str] = ..., mechanism: _Optional[str] = ..., protocol: _Optional[str] = ..., server_id: _Optional[str] = ..., challenge: _Optional[bytes] = ...) -> None: ...
    STATE_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    AUTHS_FIELD_NUMBER: _ClassVar[int]
    state: Sasl.State
    token: bytes
    auths: _containers.RepeatedCompositeFieldContainer[Sasl.Offer]
    def __init__(self, state: _Optional[_Union[Sasl.State, str]] = ..., token: _Optional[bytes] = ..., auths: _Optional[_Iterable[_Union[Sasl.Offer, _Mapping]]] = ...) -> None: ...

class ConnectionContext(_message.Message):
    __slots__ = ("user_info", "protocol")
    class User(_message.Message):
        __slots__ = ("effective_user", "real_user")
        EFFECTIVE_USER_FIELD_NUMBER: _ClassVar[int]
        REAL_USER_FIELD_NUMBER: _ClassVar[int]
        effective_user: str
        real_user: str
        def __init__(self, effective_user: _Optional[str] = ..., real_user: _Optional[str] = ...) -> None: ...
    USER_INFO_FIELD_NUMBER: _ClassVar[int]
    PROTOCOL_FIELD_NUMBER: _ClassVar[int]
    user_info: ConnectionContext.User
    protocol: str
    def __init__(self, user_info: _Optional[_Union[ConnectionContext.User, _Mapping]] = ..., protocol: _Optional[str] = ...) -> None: ...

class Token(_message.Message):
    __slots__ = ("identifier", "password", "kind", "service")
    IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    PASSWORD_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SERVICE_FIELD_NUMBER: _ClassVar[int]
    identifier: bytes
    password: bytes
    kind: str
    service: str
    def __init__(self, identifier: _Optional[bytes] = ..., password: _Optional[bytes] = ..., kind: _Optional[str] = ..., service: _Optional[str] = ...) -> None: ...
