"""Elects one leader among operators, with a Kubernetes Lease.

Only this process's monotonic clock is trusted, never the times written in the Lease. A renewal is a compare-and-swap,
so one that succeeds proves that no other operator has served since the one before it. An operator whose renewal is
merely slow therefore pauses, and goes on when the answer comes.
"""

import asyncio
import concurrent.futures
import contextlib
import logging
import math
import time
from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus

from kubeyarn.api.model import Json
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES, ApiError, Client, LeaseLost, is_transient, patiently
from kubeyarn.kube.client.connection import Connection
from kubeyarn.together import first_to_end

log = logging.getLogger(__name__)

NAME = "kubeyarn"
# Writes pause after this part of the Lease's duration. The rest is a margin for those that are already on their way.
RENEW_WITHIN = 2 / 3
POLL_SECONDS = 0.05
_EXPIRED = "the Lease was not renewed in time, so another operator may have taken over"


class Lease:
    """Acquires, renews and releases the Lease, and tells the rest of the operator whether it may still act."""

    def __init__(self, client: Client, namespace: str, identity: str, seconds: int) -> None:
        self._client = client
        self._namespace = namespace
        self._identity = identity
        self._seconds = seconds
        self._period = seconds / 8
        self._renewed_at = -math.inf  # When the last renewal that succeeded was sent.
        self._is_kept = True
        self._polling = asyncio.Lock()
        self._body: Json = {}

    async def is_held(self) -> bool:
        """Whether this operator is still the leader. While a renewal is late, this waits for its outcome."""
        if self._is_late():
            async with self._polling:
                while self._is_late():  # noqa: ASYNC110 - another thread renews it
                    await asyncio.sleep(POLL_SECONDS)
        return self._is_kept

    async def check(self) -> None:
        """Raises if the Lease is lost.

        Every write calls it first, so a process that was frozen begins no write on waking.
        """
        if not await self.is_held():
            raise LeaseLost(_EXPIRED)

    def _is_late(self) -> bool:
        return self._is_kept and time.monotonic() >= self._renewed_at + self._seconds * RENEW_WITHIN

    async def acquire(self) -> None:
        """Waits until the Lease is free, or has not changed for its whole duration, and then takes it."""
        seen, seen_at, announced = None, 0.0, None
        while True:
            body = await patiently(partial(self._client.get, kinds.LEASE, self._namespace, NAME))
            spec = body.get("spec", {}) if body else {}
            if spec != seen:
                seen, seen_at = spec, time.monotonic()
            holder = spec.get("holderIdentity")
            # Our own name means our own pod, whose earlier process has ended.
            expired = time.monotonic() - seen_at >= spec.get("leaseDurationSeconds", self._seconds)
            if not holder or holder == self._identity or expired:
                try:
                    return await self._take(body)
                except FAILURES as error:
                    if not is_transient(error) and not (isinstance(error, ApiError) and error.outdated):
                        raise
            elif holder != announced:
                announced = holder
                log.info("Waiting for the Lease %s/%s, which %r holds", self._namespace, NAME, holder)
            await asyncio.sleep(self._period / 2)

    async def keep(self, connection: Connection) -> None:
        """Renews the Lease for as long as it can, and then raises LeaseLost.

        This has a thread and connections of its own, so that no amount of work on the operator's loop delays it.
        """
        stop = concurrent.futures.Future[None]()

        async def until_stopped() -> None:
            async with connection.session() as session:
                await first_to_end(asyncio.wrap_future(stop), self._keep_renewing(Client(session, connection.server)))

        thread = asyncio.get_running_loop().run_in_executor(None, lambda: asyncio.run(until_stopped()))
        try:
            await asyncio.shield(thread)
        finally:
            with contextlib.suppress(concurrent.futures.InvalidStateError):
                stop.set_result(None)
            await asyncio.wait([thread])
            self._is_kept = False

    async def release(self) -> None:
        """Gives up the Lease, so that a successor can start at once. If this fails, the successor only has to wait."""
        self._is_kept = False
        with contextlib.suppress(*FAILURES):
            async with asyncio.timeout(2):
                body = await self._client.get(kinds.LEASE, self._namespace, NAME)
                if body and body["spec"].get("holderIdentity") == self._identity:
                    await self._write(self._client, body, "")

    def _has_expired(self) -> bool:
        return time.monotonic() >= self._renewed_at + self._seconds

    async def _keep_renewing(self, client: Client) -> None:
        while True:
            await asyncio.sleep(self._renewed_at + self._period - time.monotonic())
            if self._has_expired():
                raise LeaseLost(_EXPIRED)
            try:
                async with asyncio.timeout(self._seconds):
                    await self._renew_twice_if_slow(client)
            except FAILURES as error:
                log.warning("Could not renew the Lease: %r", error)
                await asyncio.sleep(self._period / 2)

    async def _renew_twice_if_slow(self, client: Client) -> None:
        """Sends a second renewal if the first is slow, since that may be stuck on a dead connection. Either will do."""
        tries = [asyncio.create_task(self._renew(client))]
        try:
            done, _ = await asyncio.wait(tries, timeout=self._seconds / 3)
            if not done and not self._has_expired():
                tries.append(asyncio.create_task(self._renew(client)))
            for number, answer in enumerate(asyncio.as_completed(tries), 1):
                with contextlib.suppress(*FAILURES if number < len(tries) else ()):
                    return await answer
        finally:
            for each in tries:
                each.cancel()
            await asyncio.gather(*tries, return_exceptions=True)

    async def _renew(self, client: Client) -> None:
        try:
            await self._write(client, self._body, self._identity)
        except ApiError as error:
            if not error.outdated:
                raise
            body = await client.get(kinds.LEASE, self._namespace, NAME)
            if body is None or body["spec"].get("holderIdentity") != self._identity:
                self._renewed_at = -math.inf
                raise LeaseLost("the Lease was deleted or taken by another operator") from error
            await self._write(client, body, self._identity)

    async def _write(self, client: Client, body: Json | None, holder: str) -> None:
        sent_at = time.monotonic()
        spec = {
            "holderIdentity": holder,
            "leaseDurationSeconds": self._seconds,
            "renewTime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
        }
        if body is None:
            metadata = {"namespace": self._namespace, "name": NAME}
            self._body = await client.create(kinds.LEASE, {"metadata": metadata, "spec": spec})
        else:
            self._body = await client.replace(kinds.LEASE, body | {"spec": spec})
        self._renewed_at = sent_at

    async def _take(self, body: Json | None) -> None:
        try:
            return await self._write(self._client, body, self._identity)
        except ApiError as error:
            if body is not None or error.status != HTTPStatus.NOT_FOUND:
                raise
        # Only outside the chart, as in development, can the operator's namespace be missing.
        log.info("Creating namespace %s, for the Lease and the epoch", self._namespace)
        await self._client.create(kinds.NAMESPACE, {"metadata": {"name": self._namespace}})
        return await self._write(self._client, None, self._identity)
