"""Reads consoles from the kubelets through the API server, and limits how many streams are open."""

import asyncio
import ssl
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from http import HTTPStatus

import aiohttp

from kubeyarn.copier.orders import Access, Order

# Each followed stream costs the API server memory, and takes one of a node's 128 inotify instances.
FOLLOWED, FOLLOWED_ON_A_NODE = 500, 64
# This limit also covers the consoles that are large, and those of containers that are being stopped.
MOST_FOLLOWED = 1000
READS_AT_ONCE, POLLS_AT_ONCE = 64, 8
ANSWER_SECONDS = 30
# The kubelet checks this often whether a file is to be rotated.
ROTATION_SECONDS = 10
# The consoles that are not followed share this many reads a second, but each is read at least every POLL_SECONDS.
POLLS_A_SECOND, POLL_SECONDS = 20, 120


class Unreadable(Exception):
    """A console could not be read.

    With `has_no_log`, the answer was that the container has no log now. With `is_gone`, it never will have one again.
    """

    def __init__(self, why: str, *, has_no_log: bool = False, is_gone: bool = False) -> None:
        super().__init__(why)
        self.has_no_log, self.is_gone = has_no_log, is_gone


class Kubelets:
    """Opens consoles, and counts the followed streams in all and on each node."""

    def __init__(self, session: aiohttp.ClientSession, access: Access) -> None:
        self.access = access
        self.reading, self.polling = asyncio.Semaphore(READS_AT_ONCE), asyncio.Semaphore(POLLS_AT_ONCE)
        self._session = session
        self._following = asyncio.Semaphore(MOST_FOLLOWED)
        self._followed = Counter[str]()  # The key is the node, or "" for the total.
        self._unfollowed = 0
        self._tls = ssl.create_default_context(cafile=access.authority)
        if not access.is_verified:
            self._tls.check_hostname, self._tls.verify_mode = False, ssl.CERT_NONE
        if access.certificate:
            self._tls.load_cert_chain(access.certificate, access.key)

    def may_follow(self, node: str, *, is_large: bool) -> bool:
        """Says whether the limits allow one more followed stream. A large console has a higher limit."""
        if is_large:
            return self._followed[""] < (FOLLOWED + MOST_FOLLOWED) // 2
        return self._followed[""] < FOLLOWED and self._followed[node] < FOLLOWED_ON_A_NODE

    @contextmanager
    def unfollowed(self) -> Iterator[float]:
        """Counts a console that waits for its next read, and gives the length of that wait in seconds."""
        self._unfollowed += 1
        try:
            yield min(max(self._unfollowed / POLLS_A_SECOND, ROTATION_SECONDS), POLL_SECONDS)
        finally:
            self._unfollowed -= 1

    @asynccontextmanager
    async def following(self, node: str) -> AsyncIterator[None]:
        """Counts a followed stream while it is open. It waits first if there are MOST_FOLLOWED already."""
        async with self._following:
            self._followed.update({"", node})
            try:
                yield
            finally:
                self._followed -= Counter({"", node})

    @asynccontextmanager
    async def console(self, order: Order, since: float | None, *, follow: bool) -> AsyncIterator[AsyncIterator[bytes]]:
        """Opens the log of the pod's `main` container, with a timestamp before each line, and gives its chunks."""
        access = self.access
        query = {"container": "main", "timestamps": "true", "follow": str(follow).lower()}
        query |= {} if since is None else {"sinceTime": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(since))}
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                answer = await self._session.get(
                    f"{access.server}{order.pod}/log",
                    params=query,
                    headers={"Authorization": access.token} if access.token else {},
                    ssl=self._tls,
                    proxy=access.proxy,
                    server_hostname=access.tls_name,
                    timeout=aiohttp.ClientTimeout(sock_read=None if follow else ANSWER_SECONDS),
                )
            async with answer:
                if not answer.ok:
                    is_status = answer.content_type == "application/json"
                    why = (await answer.json()).get("message", "") if is_status else await answer.text()
                    has_no_log = answer.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.NOT_FOUND)
                    # A kubelet says this before it shows a start, and also of a container that it has just removed.
                    is_gone = has_no_log and "waiting to start" not in why
                    raise Unreadable(why[:300], has_no_log=has_no_log, is_gone=is_gone)
                yield answer.content.iter_chunked(2**16)
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unreadable(f"its kubelet does not answer ({type(error).__name__})") from error
