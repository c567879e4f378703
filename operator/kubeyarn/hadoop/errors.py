"""Errors, under the Java class names by which Hadoop's clients know them."""

from kubeyarn.hadoop.proto.rpc_pb2 import ReplyHeader

_YARN = "org.apache.hadoop.yarn.exceptions."
_IPC = "org.apache.hadoop.ipc."
_KNOWN: dict[str, type["YarnError"]] = {}


class YarnError(Exception):
    """The root of every error. Its message is never empty."""

    java_class = _YARN + "YarnException"
    detail = ReplyHeader.DETAIL_APPLICATION

    def __init__(self, message: str) -> None:
        super().__init__(message.strip() or self.java_class)

    def __init_subclass__(cls, java: str = "") -> None:
        cls.java_class = java or f"{_YARN}{cls.__name__}Exception"
        _KNOWN[cls.java_class] = cls

    @staticmethod
    def named(java_class: str, message: str) -> "YarnError":
        """The error that a peer sent. Hadoop's servers put a stack trace after the message."""
        error = _KNOWN.get(java_class, YarnError)(message.partition("\n\tat ")[0].strip() or java_class)
        error.java_class = java_class or error.java_class
        return error


class ApplicationNotFound(YarnError): ...


class ApplicationAttemptNotFound(YarnError): ...


class ContainerNotFound(YarnError): ...


class ApplicationMasterNotRegistered(YarnError): ...


class InvalidApplicationMasterRequest(YarnError): ...


class InvalidResourceRequest(YarnError): ...


class InvalidLabelResourceRequest(InvalidResourceRequest): ...


class InvalidResourceBlacklistRequest(YarnError): ...


class InvalidContainerRelease(YarnError): ...


class InvalidAuxService(YarnError): ...


class FeatureNotEnabled(YarnError, java=_YARN + "YARNFeatureNotEnabledException"): ...


class AccessDenied(YarnError, java="org.apache.hadoop.security.AccessControlException"): ...


class InvalidToken(YarnError, java="org.apache.hadoop.security.token.SecretManager$InvalidToken"): ...


class SaslFailure(YarnError, java="javax.security.sasl.SaslException"): ...


class Retriable(YarnError, java=_IPC + "RetriableException"):
    """The same call may work in a moment."""


class Unreachable(Retriable, java="java.net.ConnectException"):
    """There was no connection, or it broke before the answer."""


class Misconfigured(YarnError, java="org.apache.hadoop.HadoopIllegalArgumentException"): ...


class ServerFault(YarnError, java=_IPC + "UnexpectedServerException"):
    detail = ReplyHeader.DETAIL_RPC_SERVER


class NoSuchMethod(YarnError, java=_IPC + "RpcNoSuchMethodException"):
    detail = ReplyHeader.DETAIL_NO_SUCH_METHOD


class NoSuchProtocol(YarnError, java=_IPC + "RpcNoSuchProtocolException"):
    detail = ReplyHeader.DETAIL_NO_SUCH_PROTOCOL


class VersionMismatch(YarnError, java=_IPC + "RPC$VersionMismatch"):
    detail = ReplyHeader.DETAIL_VERSION_MISMATCH


class Malformed(YarnError, java=_IPC + "RpcServerException"):
    detail = ReplyHeader.DETAIL_DESERIALIZING_REQUEST
