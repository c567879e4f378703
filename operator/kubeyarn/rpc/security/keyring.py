"""Issues the ResourceManager's tokens.

Every key is derived from one stored secret. So a restart loses no key, and rolling a key stores nothing.
"""

import hmac
import time
from typing import NamedTuple

from google.protobuf.message import Message

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container, SchedulerRequestKey
from kubeyarn.core.model.node_manager import NodeRegistration
from kubeyarn.core.records.ids import ContainerId, NodeId
from kubeyarn.hadoop import convert, shuffle
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.nodes_pb2 import MasterKey
from kubeyarn.hadoop.proto.own_pb2 import Claims, Key
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from kubeyarn.hadoop.security.signed_links import SignedLinks
from kubeyarn.rpc.settings import RpcSettings

_CLIENT_TO_MASTER_BYTES = 8


def _first_in_pod(container: Container) -> ContainerId:
    """Gives the id that stands for the container's pod in its keys.

    A client keeps one NM token for each NodeId, so the tokens of all containers of a pod must be interchangeable.
    """
    assert container.id is not None
    return container.pod.first_container or container.id


class _Signer(NamedTuple):
    """What differs between the tokens for an agent and those for a stock NodeManager."""

    key_id: int
    secret: bytes
    algorithm: str
    user: str
    rm_identifier: int

    def issue(self, kind: str, container: Container, *parts: Message) -> Token:
        return tokens.issue(kind, self.secret, *parts, service=str(container.pod.node_id), algorithm=self.algorithm)


class Keyring:
    """Derives a separate key for each purpose, and signs each kind of token with it."""

    def __init__(
        self, root: bytes, shuffle_key: bytes, log_key: bytes, cluster: Cluster, settings: RpcSettings
    ) -> None:
        self._root = root
        self.shuffle_key = shuffle_key
        self.log_key = log_key
        self.signed_links = SignedLinks(self._derive("tickets"))
        self._cluster = cluster
        self._roll = settings.key_roll
        # Agents and NodeManagers get a key this many seconds before tokens are signed with it (NODE-10).
        self.notice = min(1.5 * settings.node_expiry, settings.key_roll / 2)

    def _derive(self, *purpose: object) -> bytes:
        return hmac.digest(self._root, "/".join(map(str, purpose)).encode(), "sha256")

    @property
    def client_key(self) -> bytes:
        return self._derive(tokens.CLIENT_KIND)

    def master_key(self, application: Application) -> bytes:
        """Derives the key from the UID, so that no token fits a later application that reuses a deleted one's id."""
        return self._derive(tokens.MASTER_KIND, application.key)

    def narrow_key(self, application: Application) -> bytes:
        """Gives the key of `narrow_token`. It too is derived from the application's UID."""
        return self._derive(tokens.CLIENT_KIND, application.key)

    def client_to_master_key(self, application: Application) -> bytes:
        key = self._derive(tokens.CLIENT_TO_MASTER_KIND, application.key, application.attempt_number)
        return key[:_CLIENT_TO_MASTER_BYTES]

    def agent_keys(self, kind: str, container: Container, after: int = -1) -> list[Key]:
        """Gives the key in use and, while a roll is pending, the next one. They are valid in this pod alone.

        Keys with ids up to `after` are left out, since the agent has them.
        """
        owner = container.application.key, _first_in_pod(container)
        return [Key(id=each, secret=self._derive(kind, *owner, each)) for each in self._periods() if each > after]

    def node_manager_key_ids(self, registration: NodeRegistration) -> list[int]:
        """Gives the id of a NodeManager's key in use and, while a roll is pending, that of the next one.

        A NodeManager ignores a key whose id it knows, so new keys for the same node must have new ids.
        """
        return [(registration.keys_issued_at + each) % 2**31 for each in self._periods()]

    def node_manager_key(self, kind: str, registration: NodeRegistration, key_id: int) -> MasterKey:
        """Gives a key that is valid on this NodeManager alone."""
        return MasterKey(
            key_id=key_id, bytes=self._derive(kind, registration.node_id, registration.keys_issued_at, key_id)
        )

    def _periods(self) -> list[int]:
        """Numbers the key period that is in use, and also the next one while a roll is pending."""
        return sorted({int(moment // self._roll) for moment in (time.time() - self.notice, time.time())})

    def _signer(self, kind: str, container: Container) -> _Signer:
        profile, manager = container.application.profile, self._cluster.node_managers.of(container)
        if manager is None or (registration := manager.registration) is None:
            key = self.agent_keys(kind, container)[0]
            return _Signer(key.id, key.secret, "sha256", profile.user, self._cluster.epoch.cluster_timestamp)
        own = self.node_manager_key(kind, registration, self.node_manager_key_ids(registration)[0])
        # A NodeManager refuses a token with another rm_identifier than it was given, so that must outlive a restart.
        return _Signer(own.key_id, own.bytes, tokens.HADOOPS_ALGORITHM, profile.user_name, registration.keys_issued_at)

    def client_token(self, user: str, claims: Claims, seconds: int) -> Token:
        now = convert.milliseconds(time.time())
        identifier = records.DelegationIdentifier(owner=user, renewer="", issue_date=now, max_date=now + seconds * 1000)
        return tokens.issue(tokens.CLIENT_KIND, self.client_key, identifier, claims)

    def narrow_token(self, application: Application, service: str) -> Token:
        """Makes a master's token for the client port. It covers only its own application, and ends with its attempt."""
        now = convert.milliseconds(time.time())
        identifier = records.DelegationIdentifier(owner=application.profile.user, renewer="", issue_date=now)
        claims = Claims(attempt=convert.from_attempt_id(application.attempt_id))
        return tokens.issue(tokens.CLIENT_KIND, self.narrow_key(application), identifier, claims, service=service)

    def master_token(self, application: Application) -> Token:
        """Makes the AM-RM token, with which a master registers and allocates."""
        identifier = records.MasterIdentifier(app_attempt_id=convert.from_attempt_id(application.attempt_id), key_id=0)
        return tokens.issue(tokens.MASTER_KIND, self.master_key(application), identifier)

    def client_to_master_token(self, application: Application, client: str) -> Token:
        attempt = convert.from_attempt_id(application.attempt_id)
        identifier = records.ClientToMasterIdentifier(app_attempt_id=attempt, client_name=client)
        key = self.client_to_master_key(application)
        return tokens.issue(tokens.CLIENT_TO_MASTER_KIND, key, identifier, algorithm=tokens.HADOOPS_ALGORITHM)

    def node_token(self, container: Container) -> records.NodeToken:
        """Makes the NM token, with which a master or the operator calls this container's agent or NodeManager."""
        assert container.id is not None and container.pod.node_id is not None
        application, signer = container.application, self._signer(tokens.NODE_KIND, container)
        identifier = records.NodeIdentifier(
            app_attempt_id=convert.from_attempt_id(application.attempt_id),
            node_id=convert.from_node_id(container.pod.node_id),
            app_submitter=signer.user,
            key_id=signer.key_id,
        )
        claims = Claims(container=convert.from_container_id(_first_in_pod(container)) if container.has_agent else None)
        return records.NodeToken(
            node_id=identifier.node_id, token=signer.issue(tokens.NODE_KIND, container, identifier, claims)
        )

    def container_token(self, container: Container, server: NodeId | None) -> Token:
        """Makes the token with which this container is started. `server` is its node's shuffle server."""
        assert container.id is not None
        signer = self._signer(tokens.CONTAINER_KIND, container)
        role, kinds = container.role, records.ContainerIdentifier
        identifier = records.ContainerIdentifier(
            container_id=convert.from_container_id(container.id),
            nm_host_addr=str(container.pod.node_id),
            app_submitter=signer.user,
            resource=convert.from_resource(container.capability),
            expiry_time_stamp=convert.milliseconds(time.time() + self._cluster.settings.allocation_expiry),
            master_key_id=signer.key_id,
            rm_identifier=signer.rm_identifier,
            priority=records.Priority(priority=container.request.priority),
            creation_time=convert.milliseconds(container.allocation.granted_at),
            container_type=kinds.TYPE_APPLICATION_MASTER if container.is_master else kinds.TYPE_TASK,
            node_label_expression=container.request.placement.label,
            version=container.resizing.version,
            allocation_request_id=role.request_id if isinstance(role, SchedulerRequestKey) else None,
        )
        claims = Claims()
        if server:
            claims.shuffle.address.CopyFrom(convert.from_node_id(server))
            claims.shuffle.upload_token = shuffle.upload_token(self.shuffle_key, container.application.id)
        return signer.issue(tokens.CONTAINER_KIND, container, identifier, claims)
