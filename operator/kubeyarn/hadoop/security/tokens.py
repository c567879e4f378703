"""Issues Hadoop's tokens, and reads and writes them as text and as token files.

A token is a readable identifier and a password. The password is an HMAC of the identifier, so a server that has the key
can check a token without having stored it.
"""

import base64
import hmac
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from google.protobuf.message import Message

from kubeyarn.hadoop.errors import InvalidToken, Malformed
from kubeyarn.hadoop.ipc.frames import M, parse
from kubeyarn.hadoop.proto.own_pb2 import Claims
from kubeyarn.hadoop.proto.records_pb2 import DelegationIdentifier
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.writables import Reader, vint

MASTER_KIND = "YARN_AM_RM_TOKEN"
NODE_KIND = "NMToken"
CONTAINER_KIND = "ContainerToken"
CLIENT_KIND = "RM_DELEGATION_TOKEN"
CLIENT_TO_MASTER_KIND = "YARN_CLIENT_TOKEN"
TIMELINE_KIND = "TIMELINE_DELEGATION_TOKEN"
LOGS_KIND, TLS_LOGS_KIND = "WEBHDFS delegation", "SWEBHDFS delegation"
# The operator accepts these kinds from its callers, and strips them from a submission's launch context.
OWN_KINDS = (CLIENT_KIND, MASTER_KIND, TIMELINE_KIND)

# Hadoop's own servers and masters check a token with this, unless they are configured otherwise.
HADOOPS_ALGORITHM = "sha1"

_MAGIC = b"HDTS"
_WRITABLE = 0


def password(key: bytes, identifier: bytes, algorithm: str = "sha256") -> bytes:
    return hmac.digest(key, identifier, algorithm)


def issue(kind: str, key: bytes, *parts: Message, service: str = "", algorithm: str = "sha256") -> Token:
    """Makes a token whose identifier is these messages, one after the other.

    Clients overwrite the service with the address that they dial, except in a token for the client port.
    """
    identifier = b"".join(part.SerializeToString(deterministic=True) for part in parts)
    return Token(identifier=identifier, password=password(key, identifier, algorithm), kind=kind, service=service)


def read(kind: type[M], identifier: bytes) -> M:
    """Parses one message out of a token's identifier. This does not check the password."""
    try:
        return parse(kind, identifier)
    except Malformed as error:
        raise InvalidToken("the token is not of the kind that this port takes") from error


def owner_in(identifier: bytes) -> str:
    """Gives the owner that a token for the client port names. This does not check the password."""
    return read(DelegationIdentifier, identifier).owner


def is_delegation(token: Token) -> bool:
    """Whether it is one of our tokens for the client port that a Kerberos user has asked for, to hand it to a job."""
    with suppress(InvalidToken):
        if token.kind == CLIENT_KIND and read(Claims, token.identifier).principal:
            return read(DelegationIdentifier, token.identifier).sequence_number != 0
    return False


def _is_for_logs(token: Token) -> bool:
    """Whether `for_logs` made it. A real WebHDFS's identifier begins with a zero, and no protobuf message does."""
    return token.kind in (LOGS_KIND, TLS_LOGS_KIND) and not token.identifier.startswith(b"\0")


def for_logs(token: Token, *, is_tls: bool = False) -> Token:
    """Derives a token that can only read logs.

    WebHDFS puts its token in URLs, where it may leak. The original's password cannot be recovered from this one.
    """
    secret = password(token.password, LOGS_KIND.encode())
    return Token(identifier=token.identifier, password=secret, kind=TLS_LOGS_KIND if is_tls else LOGS_KIND)


def _fields(*values: bytes) -> bytes:
    return b"".join(vint(len(value)) + value for value in values)


def _encoded(token: Token) -> bytes:
    return _fields(token.identifier, token.password, token.kind.encode(), token.service.encode())


def _read(reader: Reader) -> Token:
    identifier, secret, kind, service = (reader.field() for _ in range(4))
    return Token(identifier=identifier, password=secret, kind=kind.decode(), service=service.decode())


def to_text(token: Token) -> str:
    """Encodes a token as Hadoop does for a URL or a header. The service is left out, since HTTP needs none."""
    bare = Token(identifier=token.identifier, password=token.password, kind=token.kind)
    return base64.urlsafe_b64encode(_encoded(bare)).decode().rstrip("=")


def from_text(text: str) -> Token:
    try:
        return _read(Reader(base64.urlsafe_b64decode(text.strip() + "==")))
    except ValueError as error:
        raise InvalidToken("that is not a token; run `kubeyarn token` for one") from error


@dataclass
class Credentials:
    """The tokens and secret keys of a Hadoop token file, each by its alias."""

    tokens: dict[bytes, Token] = field(default_factory=dict)
    secrets: dict[bytes, bytes] = field(default_factory=dict)

    @classmethod
    def parse(cls, data: bytes) -> Self:
        """Reads a token file. Spark pads the file with zeros, so what follows the last secret is ignored."""
        credentials, reader = cls(), Reader(data)
        if not data:
            return credentials
        try:
            if reader.read(len(_MAGIC)) != _MAGIC:
                raise ValueError("it does not begin with HDTS")
            if reader.exactly(1)[0] != _WRITABLE:
                raise ValueError("only the Writable format is supported, which hadoop dtutil calls java")
            for _ in range(reader.number()):
                alias = reader.field()
                credentials.tokens[alias] = _read(reader)
            for _ in range(reader.number()):
                alias = reader.field()
                credentials.secrets[alias] = reader.field()
        except ValueError as error:
            raise Malformed(f"the token file cannot be read: {error}") from error
        return credentials

    def __bytes__(self) -> bytes:
        tokens = [_fields(alias) + _encoded(token) for alias, token in self.tokens.items()]
        secrets = [_fields(*pair) for pair in self.secrets.items()]
        return b"".join([_MAGIC, bytes([_WRITABLE]), vint(len(tokens)), *tokens, vint(len(secrets)), *secrets])

    def add(self, *tokens: Token) -> Self:
        self.tokens |= {token.kind.encode(): token for token in tokens}
        return self

    def add_for(self, services: Iterable[str], token: Token) -> None:
        """Adds a copy for each address. HTTP clients look a token up by its alias, and RPC clients by its service."""
        for service in services:
            self.tokens[service.encode()] = copy = Token.FromString(token.SerializeToString())
            copy.service = service

    def find(self, kind: str) -> Token | None:
        return next((token for token in self.tokens.values() if token.kind == kind), None)

    def without(self, *kinds: str) -> Self:
        """Removes, in place, our tokens for logs and the tokens of these kinds. Delegation tokens stay."""
        self.tokens = {
            alias: token
            for alias, token in self.tokens.items()
            if is_delegation(token) or not (token.kind in kinds or _is_for_logs(token))
        }
        return self
