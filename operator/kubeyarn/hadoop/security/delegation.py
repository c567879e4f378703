"""Reads what the delegation tokens of HDFS, of a KMS and of the ResourceManager say about themselves."""

from kubeyarn.hadoop.errors import InvalidToken
from kubeyarn.hadoop.proto.records_pb2 import DelegationIdentifier
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from kubeyarn.hadoop.writables import Reader

HDFS_KIND, KMS_KIND = "HDFS_DELEGATION_TOKEN", "kms-dt"
# The service of a token for an HDFS with several NameNodes is this and its nameservice.
NAMESERVICE = "ha-hdfs:"
_VERSION = b"\0"


def identifier_of(token: Token) -> DelegationIdentifier:
    """Parses a token's identifier. Only its issuer can tell whether that is true."""
    if token.kind == tokens.CLIENT_KIND:
        return tokens.read(DelegationIdentifier, token.identifier)
    reader = Reader(token.identifier)
    try:
        if reader.exactly(1) != _VERSION:
            raise ValueError("its version is not known")
        owner, renewer, real_user = (reader.field().decode() for _ in range(3))
        issue_date, max_date, sequence_number = (reader.number(most_bytes=8) for _ in range(3))
        return DelegationIdentifier(
            owner=owner,
            renewer=renewer,
            real_user=real_user,
            issue_date=issue_date,
            max_date=max_date,
            sequence_number=sequence_number,
        )
    except ValueError as error:
        raise InvalidToken(f"the identifier of a {token.kind} cannot be read: {error}") from error
