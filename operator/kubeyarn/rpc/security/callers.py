"""Authenticates the callers of the client port and the web port, and decides what each may do (APP-13)."""

import hmac
import re
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.core.queues import queue_placement
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records import acls
from kubeyarn.core.records.acls import Access
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import AccessDenied, InvalidToken, YarnError
from kubeyarn.hadoop.ipc.protocols import HISTORY, Answer, Method, Request
from kubeyarn.hadoop.ipc.server import KerberosLogins, Server
from kubeyarn.hadoop.proto.own_pb2 import Claims, TokenAnswer
from kubeyarn.hadoop.proto.records_pb2 import DelegationIdentifier
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import timeline_tokens, tokens
from kubeyarn.hadoop.security.caller import Caller
from kubeyarn.history.calls import Viewer
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.rpc.security.delegation_tokens import DelegationTokens
from kubeyarn.rpc.security.gateways import CONNECTION_SECONDS, HINT, Gateways
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.settings import RpcSettings
from kubeyarn.slices import paced

# The identifier is DIGEST-MD5's user name, in base64, and Java sends no response of 4096 bytes or more.
MAX_IDENTIFIER = 2750
# Whoever has these RBAC verbs could do the same with kubectl, so there is no point in refusing them here.
_VERBS = {Access.VIEW: "get", Access.MODIFY: "patch"}
ALL_NAMESPACES = ""
# A master sees this before the name of a Kubernetes user who could be mistaken for one of its own users.
_KUBERNETES_PREFIX = "kubernetes:"
NARROW = "a master's token opens only its own application"


class Callers:
    """Owns the client port's server, and checks tokens, YARN's ACLs and Kubernetes' RBAC for its methods."""

    def __init__(
        self,
        cluster: Cluster,
        backend: Backend,
        keyring: Keyring,
        settings: RpcSettings,
        delegation_tokens: DelegationTokens | None,
    ) -> None:
        """With `delegation_tokens`, Kerberos tickets are taken too."""
        self.principals = delegation_tokens.principals if delegation_tokens else None
        self._delegation_tokens = delegation_tokens
        self._cluster = cluster
        self._backend = backend
        self._keyring = keyring
        self._settings = settings
        self._handlers: dict[Method[Any, Any], Callable[[Caller, Any], Awaitable[Any]]] = {}
        self._gateways = Gateways(settings.gateways, backend, keyring)
        self.server = Server(
            self._password,
            HINT,
            self._gateways.vouch if settings.gateways else None,
            tokens.owner_in,
            protections=settings.protections,
            kerberos=KerberosLogins(self.principals.acceptor, self._admit) if self.principals else None,
        )

    def offer(self, method: Method[Request, Answer], handler: Callable[[Caller, Request], Awaitable[Answer]]) -> None:
        """Registers an RPC method. The token is checked on every call, since a connection can outlast it."""
        identify = partial(self._identify, for_history=method.protocol == HISTORY)
        self.server.offer(method, lambda identifier, request: handler(identify(identifier), request))
        self._handlers[method] = handler

    async def call(self, caller: Caller, method: Method[Request, Answer], request: Request) -> Answer:
        """Runs an RPC method for a caller of the web port."""
        answer: Answer = await self._handlers[method](caller, request)
        return answer

    async def issue(self, user: str, claims: Claims, seconds: int | None) -> TokenAnswer:
        """Answers a request for a client token, from a user whom Kubernetes has already authenticated."""
        if user.startswith(acls.NAMESPACE_OWNER):
            return TokenAnswer(refusal=f"names that begin with {acls.NAMESPACE_OWNER} stand for namespaces")
        if claims.HasField("user_name") and not re.fullmatch(acls.USER_NAME, claims.user_name):
            return TokenAnswer(
                refusal=f"{claims.user_name[:200]!r} cannot be a HADOOP_USER_NAME: use letters, digits and -_.@$"
            )
        if not re.fullmatch(r"[][\w.:-]{0,260}", claims.web_address, re.ASCII):
            return TokenAnswer(refusal=f"{claims.web_address[:300]!r} is not HOST:PORT")
        most = self._settings.token_life
        token = self._keyring.client_token(user, claims, seconds := min(seconds or most, most))
        if len(token.identifier) > MAX_IDENTIFIER:
            try:
                claims = await self._backend.claims.shortened(user, claims, seconds)
            except YarnError as error:
                return TokenAnswer(refusal=str(error))
            token = self._keyring.client_token(user, claims, seconds)
        if len(token.identifier) > MAX_IDENTIFIER:
            return TokenAnswer(
                refusal=f"your name and extra attributes pass the {MAX_IDENTIFIER} bytes that a token can have"
            )
        timeline = timeline_tokens.for_client(token, self._keyring.log_key) if self._settings.log_server else None
        return TokenAnswer(token=token, timeline_token=timeline, addresses=await self._settings.resolved())

    def authenticate(self, token: Token, *, for_logs: bool = False) -> Caller:
        """Checks a token that came over HTTP, where the password itself is sent. RPC proves it by SASL instead."""
        expected = Token(password=self._password(token.identifier))
        passwords = [expected.password, tokens.for_logs(expected).password] if for_logs else [expected.password]
        if not any(hmac.compare_digest(token.password, each) for each in passwords):
            raise InvalidToken("the token is not one that this cluster gave; run `kubeyarn token` for one")
        return self._identify(token.identifier)

    async def vouched(self, peer: str, user: str) -> Caller:
        """Gives the user for whom a gateway at this address acts, or raises if it may not."""
        return self._identify(await self._gateways.vouch(peer, user))

    def token_for(self, peer: str, principal: str, claimed: str, seconds: int) -> Token:
        """Makes a token for a principal that has shown its ticket, and that acts as itself or for `claimed`."""
        assert self.principals is not None
        name = self.principals.acting_as(peer, principal, claimed)
        return self._keyring.client_token(
            self.principals.user(name), Claims(user_name=name, principal=principal), seconds
        )

    def acting_for(self, caller: Caller, peer: str, user: str) -> Caller:
        """Gives the caller that a proxy user becomes on the web port, or raises if it may not act for that user."""
        if not caller.has_ticket:
            raise AccessDenied("only a proxy user with a Kerberos ticket may act for another user")
        return self._identify(self._admit(peer, caller.claims.principal, user))

    def name_at_master(self, user: str, application: Application) -> str:
        """Gives the name by which the application's master knows a user. It applies ACLs of its own to that."""
        owner = application.profile.user
        owners_name = owner if application.removed else application.profile.user_name
        if user == owner:
            return owners_name
        if self.principals and owner.startswith(prefix := self.principals.prefix):
            # This master's ACLs have short names, which only those who came by Kerberos may bear.
            return user.removeprefix(prefix) if user.startswith(prefix) else _KUBERNETES_PREFIX + user
        return _KUBERNETES_PREFIX + user if user == owners_name else user

    def _admit(self, peer: str, principal: str, claimed: str) -> bytes:
        return self.token_for(peer, principal, claimed, CONNECTION_SECONDS).identifier

    def _password(self, identifier: bytes) -> bytes:
        caller, keyring = self._identify(identifier, for_history=True), self._keyring
        if caller.claims.HasField("timeline"):
            return tokens.password(timeline_tokens.key(keyring.log_key), identifier)
        return tokens.password(
            keyring.narrow_key(caller.master_of) if caller.master_of else keyring.client_key, identifier
        )

    def _identify(self, identifier: bytes, *, for_history: bool = False) -> Caller:
        """Gives the caller that an identifier names, unless it has expired. This does not check the password."""
        delegation, claims = tokens.read(DelegationIdentifier, identifier), tokens.read(Claims, identifier)
        if claims.HasField("timeline") and (claims.timeline.application_uid or not for_history):
            raise InvalidToken("the token is only for the timeline service")
        if not claims.HasField("attempt"):
            if delegation.max_date < convert.milliseconds(time.time()):
                raise InvalidToken("the token has expired, or is not one for the client port; run kubeyarn env again")
            if claims.principal:
                return self._kerberos_user(identifier, delegation, claims)
            if claims.stored:
                self._backend.claims.restore(claims)
            return Caller(delegation.owner, claims)
        attempt = convert.attempt_id(claims.attempt)
        application = self._cluster.by_id.get(attempt.application)
        if (
            application is None
            or application.attempt_id != attempt
            or (application.ended and not application.containers.live)
        ):
            raise InvalidToken(f"the token has expired: {attempt} is over")
        return Caller(delegation.owner, claims, application)

    def _kerberos_user(self, identifier: bytes, delegation: DelegationIdentifier, claims: Claims) -> Caller:
        """Gives a caller who came by Kerberos. Groups come from the settings, so that a change applies at once."""
        if self._delegation_tokens is None:
            raise InvalidToken("the token came by Kerberos, and the chart's kerberos.keytabSecret is not set")
        if delegation.sequence_number:
            self._delegation_tokens.check(identifier)
        claims.groups.extend(self._delegation_tokens.principals.groups_of(claims.user_name))
        return Caller(delegation.owner, claims, has_ticket=not delegation.sequence_number)

    async def may(self, caller: Caller, access: Access, application: Application) -> bool:
        """Whether the caller has this access: as the owner or an administrator, or by the application's ACL or RBAC.

        A master has access to its own application, and to no other.
        """
        if caller.master_of:
            return caller.master_of is application
        profile = application.profile
        if caller.user == profile.user or self.administers(caller, self._cluster.tree.get(application.queue)):
            return True
        if acls.lists(profile.acls.get(access, acls.NOBODY), caller.user, caller.claims.groups):
            return True
        return await self._backend.reviews.allows(caller.user, caller.claims, _VERBS[access], profile.namespace)

    async def viewer(self, caller: Caller) -> Viewer | None:
        """Spells out what `may` lets a user view, for the history to search by. It gives None if that is everything."""
        assert not caller.master_of
        allows = partial(self._backend.reviews.allows, caller.user, caller.claims, _VERBS[Access.VIEW])
        if self.administers(caller, self._cluster.tree.root) or await allows(ALL_NAMESPACES):
            return None
        namespaces = [each for each in self._backend.namespaces if await allows(each)]
        administered = {each async for each in paced(list(self._cluster.tree)) if self.administers(caller, each)}
        queues = [each.name for each in administered if administered.isdisjoint(each.lineage[1:])]
        return Viewer(caller.user, list(caller.claims.groups), namespaces, queues)

    async def owns(self, caller: Caller, application: Application) -> bool:
        """Whether the caller is the owner. An application made with kubectl is owned by all who may patch it."""
        profile = application.profile
        if caller.master_of or not profile.user.startswith(acls.NAMESPACE_OWNER):
            return caller.user == profile.user and not caller.master_of
        return await self._backend.reviews.allows(caller.user, caller.claims, _VERBS[Access.MODIFY], profile.namespace)

    async def may_submit(self, caller: Caller, namespace: str) -> bool:
        """Whether RBAC lets the caller create YarnApplications in this namespace. A master never may."""
        return not caller.master_of and await self._backend.reviews.allows(
            caller.user, caller.claims, "create", namespace
        )

    async def may_decommission(self, caller: Caller) -> bool:
        """Whether the caller is listed as an administrator, or RBAC lets it edit YarnNodes."""
        return not caller.master_of and (self._is_in_admin_acl(caller) or await self._backend.may_edit_nodes(caller))

    def acls_let_submit(self, caller: Caller, queue: Queue) -> bool:
        return self.is_admin(caller) or queue_placement.may_submit(queue, caller.user, caller.claims.groups)

    def administers(self, caller: Caller, queue: Queue | None) -> bool:
        listed = queue is not None and queue_placement.may_administer(queue, caller.user, caller.claims.groups)
        return self.is_admin(caller) or (listed and not caller.master_of)

    def is_admin(self, caller: Caller) -> bool:
        """Whether the caller administers the cluster. With ACLs off, everyone but a master does."""
        return not caller.master_of and (self._is_in_admin_acl(caller) or not self._settings.acls_enabled)

    def _is_in_admin_acl(self, caller: Caller) -> bool:
        return acls.lists(self._settings.admin_acl, caller.user, caller.claims.groups)
