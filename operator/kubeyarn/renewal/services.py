"""Renews and cancels tokens at the NameNodes and KMSs that the settings name.

A token's service field only chooses among those. It is never dialled or even looked up, since a tenant wrote it.
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import TYPE_CHECKING, Protocol, TypeVar

import aiohttp
import orjson

from kubeyarn import tls
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.errors import InvalidToken, Misconfigured, Retriable, Unreachable, YarnError
from kubeyarn.hadoop.hosts import ips_of
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.ipc.login import Kerberos
from kubeyarn.hadoop.ipc.protection import Protection, strongest_first
from kubeyarn.hadoop.proto.calls_pb2 import OneToken
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import delegation, tokens
from kubeyarn.hadoop.security.kms import KmsAddress

if TYPE_CHECKING:
    from kubeyarn.hadoop.kerberos import Initiator

T = TypeVar("T")
Address = tuple[str, int]

# One host has this long to answer, before the next is tried.
CALL_SECONDS = 10
# Each service has this limit to itself, so a slow one holds up no other.
CALLS_AT_ONCE = 16
MAX_KMS_ANSWER = 2**16
# A service's names are looked up at most this often.
LOOK_UP_SECONDS = 1
_RENEW, _CANCEL = "RENEWDELEGATIONTOKEN", "CANCELDELEGATIONTOKEN"


class Service(Protocol):
    """Whatever has issued a token. Its calls raise InvalidToken if it does not know the token, or else a YarnError."""

    def has_issued(self, token: Token) -> bool: ...

    async def look_up(self) -> None:
        """Learns the IP addresses of its hosts, by which a token may name it."""

    async def renew(self, token: Token) -> float:
        """Gives the time at which the token now expires."""

    async def cancel(self, token: Token) -> None: ...


class _Hosts:
    """The hosts of one service, which are tried in turn, beginning with the one that answered last."""

    def __init__(self, addresses: Sequence[Address]) -> None:
        self._addresses = list(addresses)
        self._calling = asyncio.Semaphore(CALLS_AT_ONCE)
        self._ips: dict[str, list[str]] = {host: [] for host, _ in addresses}
        self._looking_up = asyncio.Lock()
        self._looked_up_at = -math.inf
        self._look_up_failures: list[str] = []

    def include(self, service: str) -> bool:
        """Whether a token's HOST:PORT is one of them. By default, Hadoop's clients put the host's IP address there."""
        names = (name for host, port in self._addresses for name in site.services(host, self._ips[host], port))
        return service.lower() in map(str.lower, names)

    async def look_up(self) -> None:
        """Learns the hosts' IP addresses. A host that cannot be looked up keeps those that it had."""
        async with self._looking_up:
            if time.monotonic() - self._looked_up_at > LOOK_UP_SECONDS:
                self._look_up_failures = [why for why in await asyncio.gather(*map(self._look_up, self._ips)) if why]
                self._looked_up_at = time.monotonic()
        if self._look_up_failures:
            raise Unreachable("; ".join(self._look_up_failures))

    async def _look_up(self, host: str) -> str:
        """Gives the reason if it fails, and otherwise an empty string."""
        try:
            async with asyncio.timeout(CALL_SECONDS):
                self._ips[host] = await asyncio.to_thread(ips_of, host)
        except OSError as error:
            return f"{host} cannot be looked up: {str(error) or 'DNS does not answer'}"
        return ""

    async def call(self, at: Callable[[Address], Awaitable[T]]) -> T:
        """Gives the first answer of any host. Raises Retriable if every host is away, busy or on standby."""
        failures, is_retriable = [], True
        async with self._calling:
            for address in list(self._addresses):
                try:
                    async with asyncio.timeout(CALL_SECONDS):
                        answer = await at(address)
                except InvalidToken:
                    raise
                except (YarnError, TimeoutError) as error:
                    why = str(error) or f"no answer came from it, or from the KDC, in {CALL_SECONDS} s"
                    failures.append(f"{site.address(*address)}: {why}")
                    is_retriable &= isinstance(error, Retriable | TimeoutError)
                else:
                    self._addresses.sort(key=lambda each: each != address)
                    return answer
        raise (Retriable if is_retriable else YarnError)("; ".join(failures))


class NameNodes:
    """One HDFS. Its NameNodes on standby refuse each call, so all are tried."""

    def __init__(
        self, nameservice: str | None, addresses: Sequence[Address], caller: Kerberos, protections: Sequence[Protection]
    ) -> None:
        self._nameservice = nameservice
        self._hosts = _Hosts(addresses)
        self.look_up = self._hosts.look_up
        self._caller = caller
        # A renewal carries the token's password, so the strongest protection comes first.
        self._protections = strongest_first(protections)

    def has_issued(self, token: Token) -> bool:
        if token.kind != delegation.HDFS_KIND:
            return False
        is_named = self._nameservice is not None and token.service == delegation.NAMESERVICE + self._nameservice
        return is_named or self._hosts.include(token.service)

    async def renew(self, token: Token) -> float:
        answer = await self._hosts.call(partial(self._call, protocols.RENEW_AT_NAMENODE, token))
        return answer.new_expiry_time / 1000

    async def cancel(self, token: Token) -> None:
        await self._hosts.call(partial(self._call, protocols.CANCEL_AT_NAMENODE, token))

    async def _call(
        self, method: protocols.Method[OneToken, protocols.Answer], token: Token, address: Address
    ) -> protocols.Answer:
        # Calls are hours apart, and a firewall would drop a connection that waited for the next.
        async with Channel(address, self._caller, protections=self._protections) as channel:
            return await channel.call(method, OneToken(token=token))


class Kms:
    """One KMS, which is called over HTTP with SPNEGO. `authority` has the certificates to trust for HTTPS."""

    def __init__(
        self, address: KmsAddress, initiator: "Initiator", session: aiohttp.ClientSession, authority: str
    ) -> None:
        self._address = address
        self._hosts = _Hosts([(host.strip("[]"), address.port) for host in address.hosts])
        self.look_up = self._hosts.look_up
        self._initiator = initiator
        self._session = session
        self._tls = tls.trusting(authority)

    def has_issued(self, token: Token) -> bool:
        """A token's service is the KMS's whole address, or before Hadoop 3.1 that of one of its hosts."""
        if token.kind != delegation.KMS_KIND:
            return False
        with suppress(Misconfigured):
            named = KmsAddress.parse(token.service)
            return named.port == self._address.port and not set(named.hosts).isdisjoint(self._address.hosts)
        return self._hosts.include(token.service)

    async def renew(self, token: Token) -> float:
        answer = await self._hosts.call(partial(self._call, _RENEW, token))
        if not isinstance(expiry := answer.get("long"), int):
            raise YarnError("the KMS did not say when the token expires")
        return expiry / 1000

    async def cancel(self, token: Token) -> None:
        await self._hosts.call(partial(self._call, _CANCEL, token))

    async def _call(self, operation: str, token: Token, address: Address) -> dict[str, object]:
        url, text = f"{self._address.scheme}://{site.address(*address)}{self._address.path}/v1/", tokens.to_text(token)
        headers = {"Authorization": await self._initiator.negotiate(address[0])}
        try:
            async with self._session.put(
                url, params={"op": operation, "token": text}, headers=headers, allow_redirects=False, ssl=self._tls
            ) as answer:
                body = bytearray()
                while chunk := await answer.content.read(MAX_KMS_ANSWER - len(body)):
                    body += chunk
        except aiohttp.ClientError as error:
            # Other errors of the library quote the URL, which has the token.
            why = error if isinstance(error, aiohttp.ClientConnectorError) else type(error).__name__
            raise Unreachable(f"the KMS does not answer: {why}") from None
        if operation == _CANCEL and answer.status == HTTPStatus.NOT_FOUND:
            raise InvalidToken("the KMS does not know the token")
        return kms_answer(
            answer.status, f"{answer.reason}".replace(text, "TOKEN"), bytes(body).replace(text.encode(), b"")
        )


def kms_answer(status: int, reason: str, body: bytes) -> dict[str, object]:
    """Gives the JSON object of a KMS's answer, or raises the error that it tells of."""
    found: dict[str, object] = {}
    with suppress(orjson.JSONDecodeError):
        found = parsed if isinstance(parsed := orjson.loads(body), dict) else {}
    if status == HTTPStatus.OK:
        return found
    if isinstance(thrown := found.get("RemoteException"), dict):
        raise YarnError.named(str(thrown.get("javaClassName")), str(thrown.get("message")))
    is_away = status in (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.GATEWAY_TIMEOUT)
    raise (Retriable if is_away else YarnError)(f"the KMS answered {status} {reason}")
