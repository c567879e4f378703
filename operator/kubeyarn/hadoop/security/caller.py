"""Whom a token for the client port stands for."""

from dataclasses import dataclass

from kubeyarn.core.model.application import Application
from kubeyarn.hadoop.proto.own_pb2 import Claims


@dataclass(frozen=True)
class Caller:
    user: str
    claims: Claims
    master_of: Application | None = None  # Set if the token is a master's narrow one.
