"""Issues and checks the tokens of the timeline service. The operator and the log server both have their key."""

import hmac
import time

from kubeyarn.core.model.application import Application
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import InvalidToken
from kubeyarn.hadoop.proto.own_pb2 import Claims, TimelineScope
from kubeyarn.hadoop.proto.records_pb2 import DelegationIdentifier
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens

# Hadoop's clients of the timeline service send their token in this header.
HEADER = "X-Hadoop-Delegation-Token"


def key(log_key: bytes) -> bytes:
    return tokens.password(log_key, b"\0" + tokens.TIMELINE_KIND.encode())  # No log folder's name has a zero byte.


def for_master(application: Application, log_key: bytes) -> Token:
    """Makes a token that writes this application's entities. It has no end, since a master may run for years."""
    scope = TimelineScope(
        application_id=convert.from_application_id(application.id),
        application_uid=application.key,
        namespace=application.profile.namespace,
    )
    identifier = DelegationIdentifier(owner=application.profile.user, renewer="")
    return tokens.issue(tokens.TIMELINE_KIND, key(log_key), identifier, Claims(timeline=scope))


def for_client(client_token: Token, log_key: bytes) -> Token:
    """Makes a token that writes its user's own entities, and reads the history. It ends with the client's token."""
    identifier = client_token.identifier + Claims(timeline=TimelineScope()).SerializeToString()
    return Token(identifier=identifier, password=tokens.password(key(log_key), identifier), kind=tokens.TIMELINE_KIND)


def check(token: Token, log_key: bytes) -> tuple[str, Claims]:
    """Gives the user and the claims of a valid token."""
    if not hmac.compare_digest(token.password, tokens.password(key(log_key), token.identifier)):
        raise InvalidToken("the token is not a timeline token of this cluster")
    identifier, claims = tokens.read(DelegationIdentifier, token.identifier), tokens.read(Claims, token.identifier)
    if not claims.timeline.application_uid and identifier.max_date < convert.milliseconds(time.time()):
        raise InvalidToken("the token has expired; run kubeyarn env again")
    return identifier.owner, claims
