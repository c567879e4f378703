"""Errors, each with the Java class name by which Hadoop's clients know it.

A subclass stands for the YARN exception of its own name, unless it gives another class as `java`.
"""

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
        """Rebuilds the error that a peer sent, without the stack trace that Hadoop's servers put after the message."""
        error = _KNOWN.get(java_class, YarnError)(message.partition("\n\tat ")[0].strip() or java_class)
        error.java_class = java_class or error.java_class
        return error


class ApplicationNotFound(YarnError):
    """No application has this id."""


class ApplicationAttemptNotFound(YarnError):
    """The attempt is not known, or is no longer the current one."""


class ContainerNotFound(YarnError):
    """No container with this id is known."""


class ApplicationMasterNotRegistered(YarnError):
    """The master has to register before it makes this call."""


class InvalidApplicationMasterRequest(YarnError):
    """The master may not make this call, or not in its present state."""


class InvalidResourceRequest(YarnError):
    """A request for resources is malformed, or can never be granted."""


class InvalidLabelResourceRequest(InvalidResourceRequest):
    """A request for resources has a node label expression that it may not use."""


class InvalidResourceBlacklistRequest(YarnError):
    """A change to a master's blacklist is not valid."""


class InvalidContainerRelease(YarnError):
    """A master released a container that is not its own."""


class InvalidAuxService(YarnError):
    """A launch context names an auxiliary service that is not there."""


class FeatureNotEnabled(YarnError, java=_YARN + "YARNFeatureNotEnabledException"):
    """The call needs a feature of YARN that this cluster does not offer."""


class AccessDenied(YarnError, java="org.apache.hadoop.security.AccessControlException"):
    """The caller is not authenticated, or may not do this."""


class InvalidToken(YarnError, java="org.apache.hadoop.security.token.SecretManager$InvalidToken"):
    """A token is forged, has expired, or is not meant for this server."""


class SaslFailure(YarnError, java="javax.security.sasl.SaslException"):
    """The SASL exchange at the start of a connection failed."""


class Retriable(YarnError, java=_IPC + "RetriableException"):
    """The same call may work in a moment."""


class Unreachable(Retriable, java="java.net.ConnectException"):
    """There was no connection, or it broke before the answer."""


class Standby(Retriable, java=_IPC + "StandbyException"):
    """The server is one of several, and is not the active one."""


class Misconfigured(YarnError, java="org.apache.hadoop.HadoopIllegalArgumentException"):
    """A configuration file or a setting cannot be used."""


class ServerFault(YarnError, java=_IPC + "UnexpectedServerException"):
    """The server failed in a way that it did not expect."""

    detail = ReplyHeader.DETAIL_RPC_SERVER


class NoSuchMethod(YarnError, java=_IPC + "RpcNoSuchMethodException"):
    """The server does not have this method."""

    detail = ReplyHeader.DETAIL_NO_SUCH_METHOD


class NoSuchProtocol(YarnError, java=_IPC + "RpcNoSuchProtocolException"):
    """This port does not serve the protocol."""

    detail = ReplyHeader.DETAIL_NO_SUCH_PROTOCOL


class VersionMismatch(YarnError, java=_IPC + "RPC$VersionMismatch"):
    """The peer speaks another version of Hadoop RPC or of the protocol."""

    detail = ReplyHeader.DETAIL_VERSION_MISMATCH


class Malformed(YarnError, java=_IPC + "RpcServerException"):
    """A message, or a value in it, cannot be read."""

    detail = ReplyHeader.DETAIL_DESERIALIZING_REQUEST
