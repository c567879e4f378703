"""The command `ui`, which serves the operator's web pages on loopback, signed in as the user.

The browser never gets the user's token. It opens a link that works once, and gets a random cookie, which this relay
swaps for the token in each request. So the cookie is valid only here, and only while the command runs.
"""

import asyncio
import secrets
import webbrowser
from contextlib import suppress

from aiohttp import web

from kubeyarn.cli import history
from kubeyarn.cli.session import Session
from kubeyarn.hadoop import tunnel
from kubeyarn.kube.client.api import FAILURES
from kubeyarn.kube.client.connection import StartError

_FORWARDED_HEADERS = (
    "Accept",
    "Accept-Language",
    "Content-Type",
    "If-Modified-Since",
    "If-None-Match",
    "Origin",
    "Sec-Fetch-Site",
    "User-Agent",
)
_DROPPED_HEADERS = {
    "connection",
    "content-encoding",
    "content-length",
    "content-type",
    "date",
    "server",
    "transfer-encoding",
}
_UNWRAPPED = {wrapped.lower(): name for name, wrapped in tunnel.WRAPPED.items()}


class _Relay:
    """Signs in the one browser that opens `sign_in_path`, and forwards requests to the operator's web port."""

    def __init__(self, session: Session, first_page: str) -> None:
        self._session, self._first_page = session, first_page
        self._cookie = secrets.token_urlsafe()
        self.sign_in_path: str | None = f"/enter/{secrets.token_urlsafe()}"

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        if self.sign_in_path and secrets.compare_digest(
            request.raw_path.encode(errors="replace"), self.sign_in_path.encode()
        ):
            self.sign_in_path = None  # It works once, since other users can read it in the browser's command line.
            redirect = web.Response(status=303, headers={"Location": self._first_page})
            redirect.set_cookie(tunnel.COOKIE, self._cookie, httponly=True, samesite="Lax")
            return redirect
        if request.path.startswith("/enter/"):
            return web.Response(status=303, headers={"Location": self._first_page})
        try:
            return await self._forward(request)
        except (StartError, *FAILURES) as error:
            return web.Response(status=502, text=f"kubeyarn: {error}")

    async def _forward(self, request: web.BaseRequest) -> web.StreamResponse:
        headers = {name: request.headers[name] for name in _FORWARDED_HEADERS if name in request.headers}
        headers[tunnel.HOST] = request.host
        # The browser also sends the cookies of other programs on localhost, which must stay here.
        cookies = {name: value for name, value in request.cookies.items() if name.startswith(tunnel.COOKIE)}
        if secrets.compare_digest(cookies.get(tunnel.COOKIE, "").encode(errors="replace"), self._cookie.encode()):
            cookies[tunnel.COOKIE] = await self._session.token()
        headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())
        # The path is appended unchanged to the API server's proxy path, so it must not climb out of that.
        if not request.raw_path.startswith("/") or ".." in request.path.split("/"):
            return web.Response(status=400, text="kubeyarn: the path may not have .. in it")
        async with self._session.relay(
            request.method, request.raw_path, headers, await request.read() or None
        ) as answer:
            response = web.StreamResponse(status=answer.status)
            for name, value in answer.headers.items():
                if name.lower() not in _DROPPED_HEADERS:
                    response.headers.add(_UNWRAPPED.get(name.lower(), name), value)
            with suppress(ConnectionError):
                await response.prepare(request)
                async for chunk in answer.content.iter_any():
                    await response.write(chunk)
            return response


async def serve(session: Session, target: str | None, port: int, *, browser: bool) -> None:
    """Prints the sign-in link, and serves until it is interrupted."""
    relay = _Relay(session, f"/cluster/app/{await history.id_of(session, target)}" if target else "/cluster")
    await session.get("/ws/v1/cluster/info")
    runner = web.ServerRunner(
        web.Server(relay.handle, access_log=None, handler_cancellation=True), shutdown_timeout=0.1
    )
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
        print(url := f"http://localhost:{runner.addresses[0][1]}{relay.sign_in_path}", flush=True)
        if browser:
            await asyncio.to_thread(webbrowser.open, url)
        await asyncio.Future()
    finally:
        await runner.cleanup()
