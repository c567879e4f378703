"""Gathers what the web server needs from the rest of the operator."""

from collections.abc import Callable
from dataclasses import dataclass

import aiohttp

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import Container
from kubeyarn.hadoop.proto.records_pb2 import NodeToken
from kubeyarn.hadoop.security.signed_links import SignedLinks
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.logs.archive import Archive
from kubeyarn.logs.node_managers import NodeManagerLogs
from kubeyarn.rpc.client_rm.past import PastApplications
from kubeyarn.rpc.security.callers import Callers


@dataclass(frozen=True)
class WebBackend:
    """The state and the services that request handlers use. It exists once the operator has recovered."""

    cluster: Cluster
    callers: Callers
    kube: Backend
    signed_links: SignedLinks
    node_token: Callable[[Container], NodeToken]
    archive: Archive | None
    node_manager_logs: NodeManagerLogs | None
    past: PastApplications
    to_masters: aiohttp.ClientSession
    proxy_domain: str | None
    allowed_origins: frozenset[str]
