"""Describes who made a call on the client port or the web port."""

from dataclasses import dataclass

from kubeyarn.core.model.application import Application
from kubeyarn.hadoop.proto.own_pb2 import Claims


@dataclass(frozen=True)
class Caller:
    """An authenticated user, with the claims (such as groups) that their token carries."""

    user: str
    claims: Claims
    master_of: Application | None = None  # Set if this is a master, which may access only this application.
    has_ticket: bool = False  # It has signed in with Kerberos, and not with a delegation token that came of that.
