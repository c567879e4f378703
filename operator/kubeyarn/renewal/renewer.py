"""Keeps each delegation token alive while any application has it, like Hadoop's DelegationTokenRenewer.

Each token has a task of its own, so a service that is slow delays only its own tokens.
"""

import asyncio
import logging
import math
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from enum import StrEnum

from kubeyarn.hadoop.errors import InvalidToken, Retriable, YarnError
from kubeyarn.hadoop.proto.own_pb2 import Submission
from kubeyarn.hadoop.proto.records_pb2 import DelegationIdentifier
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import delegation, tokens
from kubeyarn.hadoop.security.tokens import Credentials
from kubeyarn.renewal.services import Service

log = logging.getLogger(__name__)

MAX_TOKENS = 100
# A submission waits this long for all of its tokens to be renewed.
ADMISSION_SECONDS = 25
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1, 300
# A token that cannot be cancelled for this long is left to expire.
CANCEL_SECONDS = 3600
MAX_REASON = 1000
_SETTINGS = {delegation.HDFS_KIND: "hdfs", delegation.KMS_KIND: "kms"}


class TokenState(StrEnum):
    """How the renewal of a token goes."""

    RENEWED = "renewed"
    FAILING = "failing"
    EXPIRED = "expired"  # It has reached the end of its life, past which no service renews it.


@dataclass(eq=False)
class _Kept:
    """One token, which several applications may share."""

    token: Token
    identifier: DelegationIdentifier
    is_cancelled_at_end: bool  # As on YARN, the first application that brings a token decides this.
    # A holder is the key of an application, or an object that stands for a submission until it is stored.
    holders: set[Hashable] = field(default_factory=set)
    due: float = math.inf
    pause: float = FIRST_RETRY_SECONDS
    state: TokenState = TokenState.RENEWED
    trouble: str = ""
    released_at: float | None = None  # An application that had it ended then.
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    task: asyncio.Task[None] | None = None

    def __str__(self) -> str:
        owner, service = self.identifier.owner[:100], self.token.service[:200]
        return f"the {self.token.kind} {self.identifier.sequence_number} of {owner!r} for {service!r}"

    def retry(self) -> None:
        """Makes it due again after a pause, which doubles each time."""
        self.due, self.pause = time.time() + self.pause, min(2 * self.pause, LAST_RETRY_SECONDS)


def _key(token: Token) -> tuple[str, bytes, bytes]:
    """Tells tokens apart. A NameNode cancels by the identifier alone, so the password must keep a forgery separate."""
    return token.kind, token.identifier, token.password


def _is_renewable(token: Token) -> bool:
    """Whether YARN would renew it. A job opts out by naming no renewer, and kinds such as Hive's are left alone."""
    is_managed = token.kind in _SETTINGS or tokens.is_delegation(token)
    return is_managed and bool(delegation.identifier_of(token).renewer)


class Renewer:
    """Renews tokens at `services`.

    `on_trouble` gets an application's key, what is wrong with its tokens or "", and what has just gone wrong or "".
    """

    def __init__(self) -> None:
        self.services: list[Service] = []
        self.on_trouble: Callable[[str, str, str], None] = lambda key, trouble, event: None
        self.failures = 0
        self._kept: dict[tuple[str, bytes, bytes], _Kept] = {}
        self._by_application: dict[str, list[_Kept]] = {}
        self._looking_up: set[asyncio.Task[tuple[Service, str]]] = set()

    def states(self) -> Counter[TokenState]:
        return Counter(each.state for each in self._kept.values() if each.holders)

    @asynccontextmanager
    async def admitting(self, submission: Submission, *, cancels: bool) -> AsyncIterator[None]:
        """Renews a submission's tokens, and lists them in it. If one cannot be renewed, it gets a refusal instead.

        Until the context ends, no other application's end cancels them.
        """
        holder, kept = object(), dict[bytes, _Kept]()
        try:
            try:
                given = Credentials.parse(submission.launch.tokens).tokens
                renewable = {alias: token for alias, token in given.items() if _is_renewable(token)}
                if len(renewable) > MAX_TOKENS:
                    raise YarnError(f"it has more than {MAX_TOKENS} delegation tokens to renew")
                kept = {alias: self._take(holder, token, cancels) for alias, token in renewable.items()}
                await asyncio.gather(*map(self._admit, set(kept.values())))
            except YarnError as error:
                submission.refusal = str(error)
            else:
                for alias, each in kept.items():
                    submission.renewed.add(alias=alias, is_cancelled_at_end=each.is_cancelled_at_end)
            yield
        finally:
            for each in kept.values():
                _remove_holder(each, holder)

    async def _admit(self, kept: _Kept) -> None:
        """Renews a submitted token once. It waits for a service that is busy, or whose standby is taking over."""
        why = f"its service did not answer in {ADMISSION_SECONDS} s"
        try:
            async with asyncio.timeout(ADMISSION_SECONDS):
                while True:
                    try:
                        return await self._renew(kept)
                    except Retriable as error:
                        why = str(error)
                    await asyncio.sleep(FIRST_RETRY_SECONDS)
        except (YarnError, TimeoutError) as error:
            self.failures += 1
            raise YarnError(f"{kept} cannot be renewed: {(str(error) or why)[:MAX_REASON]}") from error

    def hold(self, key: str, submission: Submission) -> None:
        """Keeps renewing the tokens that `admitting` has listed, until the application with this key is released."""
        if key in self._by_application or not submission.renewed:
            return
        given = Credentials.parse(submission.launch.tokens).tokens
        held = [self._take(key, given[each.alias], each.is_cancelled_at_end) for each in submission.renewed]
        self._by_application[key] = list(dict.fromkeys(held))
        for each in held:
            if each.due == math.inf and each.state is TokenState.RENEWED:  # An earlier operator renewed it last.
                each.due = 0
                each.changed.set()

    def holds(self, key: str) -> bool:
        return key in self._by_application

    def release(self, key: str) -> bool:
        """Cancels the application's tokens that no other has. Call it again until it says that this is done."""
        held = self._by_application.get(key, ())
        for each in held:
            if key in each.holders:
                each.released_at = time.time()
                _remove_holder(each, key)
        if any(not each.holders and each.task and not each.task.done() for each in held):
            return False
        self._by_application.pop(key, None)
        return True

    def _take(self, holder: Hashable, token: Token, is_cancelled_at_end: bool) -> _Kept:
        if (kept := self._kept.get(_key(token))) is None:
            kept = self._kept[_key(token)] = _Kept(token, delegation.identifier_of(token), is_cancelled_at_end)
            kept.task = asyncio.create_task(self._maintain(kept))
        kept.holders.add(holder)
        return kept

    async def _maintain(self, kept: _Kept) -> None:
        """Renews the token each time that it is due, and cancels it once nobody holds it."""
        while kept.holders or (kept.is_cancelled_at_end and kept.released_at):
            if (left := kept.due - time.time()) > 0:
                kept.changed.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(kept.changed.wait(), min(left, LAST_RETRY_SECONDS))
            elif kept.holders:
                await self._try_to_renew(kept)
            else:
                await self._try_to_cancel(kept)
        del self._kept[_key(kept.token)]

    async def _service_of(self, token: Token) -> Service:
        if known := next((each for each in self.services if each.has_issued(token)), None):
            return known
        # All are looked up side by side, so that one slow name delays no other service's tokens.
        looking_up, failures = {asyncio.ensure_future(_look_up(each)) for each in self.services}, []
        self._looking_up |= looking_up
        for task in looking_up:
            task.add_done_callback(self._looking_up.discard)
        for done in asyncio.as_completed(looking_up):
            service, failure = await done
            if service.has_issued(token):
                return service
            failures += [failure] if failure else []
        unnamed = f"settings.kerberos.{_SETTINGS.get(token.kind)} does not name its service"
        if failures:
            raise Retriable(f"{unnamed}, unless that is one of these: {'; '.join(failures)}")
        raise YarnError(
            f"{unnamed}. Have that added, or get the token with no renewer, as "
            "mapreduce.job.hdfs-servers.token-renewal.exclude does"
        )

    async def _renew(self, kept: _Kept) -> None:
        expiry, now = await (await self._service_of(kept.token)).renew(kept.token), time.time()
        is_last = expiry >= kept.identifier.max_date / 1000
        # YARN waits for nine tenths of the time. Half of it leaves room for a long outage of the service, or of ours.
        if kept.holders:
            kept.due = expiry if is_last else now + max((expiry - now) / 2, FIRST_RETRY_SECONDS)
        kept.pause = FIRST_RETRY_SECONDS
        kept.changed.set()
        self._show(kept, TokenState.RENEWED, "")
        log.debug("Renewed %s for %.0f s", kept, expiry - now)

    async def _try_to_renew(self, kept: _Kept) -> None:
        if time.time() >= kept.identifier.max_date / 1000:
            kept.due = math.inf
            why = "A job that runs for longer must get new tokens itself, as Spark and Flink do with a keytab"
            return self._show(kept, TokenState.EXPIRED, f"Token renewal has ended: {kept} is past its life. {why}.")
        try:
            await self._renew(kept)
        except Exception as error:  # Even a fault of ours must show, and be tried again.
            self.failures += 1
            if kept.holders:
                kept.retry()
            self._show(kept, TokenState.FAILING, f"Token renewal fails for {kept}: {_reason(error)}")
        return None

    async def _try_to_cancel(self, kept: _Kept) -> None:
        try:
            with suppress(InvalidToken):  # It has expired, or someone else has cancelled it.
                if time.time() < kept.identifier.max_date / 1000:
                    await (await self._service_of(kept.token)).cancel(kept.token)
        except Exception as error:
            if time.time() - (kept.released_at or 0) < CANCEL_SECONDS:
                return kept.retry()
            log.warning("Could not cancel %s, which is left to expire: %r", kept, _reason(error))
        else:
            log.debug("Cancelled %s", kept)
        kept.released_at = None
        return None

    def _show(self, kept: _Kept, state: TokenState, trouble: str) -> None:
        """Sets a token's state, and reports any change for each application that has the token."""
        if (state, trouble) == (kept.state, kept.trouble):
            return
        event = "" if state is kept.state else trouble
        kept.state, kept.trouble = state, trouble
        for key in (each for each in kept.holders if isinstance(each, str)):
            self.on_trouble(key, next((each.trouble for each in self._by_application[key] if each.trouble), ""), event)


async def _look_up(service: Service) -> tuple[Service, str]:
    """Gives the service, and why its names could not be looked up or ""."""
    try:
        await service.look_up()
    except YarnError as error:
        return service, str(error)
    return service, ""


def _reason(error: Exception) -> str:
    """A library's error may quote the token, so only its type is told."""
    return str(error)[:MAX_REASON] if isinstance(error, YarnError) else f"an unexpected {type(error).__name__}"


def _remove_holder(kept: _Kept, holder: Hashable) -> None:
    kept.holders.discard(holder)
    if not kept.holders:
        kept.due, kept.pause = 0, FIRST_RETRY_SECONDS
        kept.changed.set()
