"""Sits between the operator and the API server, to inject faults."""

import asyncio
import contextlib
import json
import ssl
import threading

import aiohttp
from aiohttp import web

from tests.harness.ports import free_port


class Proxy:
    """Forwards every request as it is, until a test sets one of its hooks."""

    def __init__(self, plane, host="127.0.0.1", port=None):
        self._plane = plane
        self._host, self._port = host, port or free_port()
        self.server = f"http://127.0.0.1:{self._port}"
        self.writes = []
        # Called with (method, path). May give a status to answer with instead.
        self.before = lambda method, path: 0
        self.message = "injected"
        # Seconds that every answer of the real server is held back for.
        self.delay = 0
        # Called once a write has been answered, while no other is under way. If true, the answer is lost.
        self.after_write = lambda method, path: False
        # Called with (method, path). If true, the answer is 504, and the write waits for `let_one_through`.
        self.stalls = lambda method, path: False
        self.stalled = []
        # Called with a watch's path for each chunk. If true, the chunk is swallowed.
        self.mutes = lambda path: False
        # Called in the same way. May give a status code, with which the watch then ends in an ERROR event.
        self.breaks = lambda path: 0
        # More parameters for each list and watch, by the last part of its path.
        self.narrows = {}
        # Gives the processes of a pod by its name, for its log. There is no kubelet for the API server to ask.
        self.run_of = None

    @contextlib.contextmanager
    def running(self):
        loop = self._loop = asyncio.new_event_loop()
        loop.run_until_complete(self._start())
        thread = threading.Thread(target=loop.run_forever, daemon=True)
        thread.start()
        try:
            yield self
        finally:
            asyncio.run_coroutine_threadsafe(self._stop(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()

    def cut(self):
        """From `after_write`: drops every connection, so that no write that is queued here takes effect."""
        for connection in self._runner.server.connections:
            if connection.transport:
                connection.transport.abort()

    def let_one_through(self):
        request, body = self.stalled.pop(0)
        self.writes.append((request.method, request.path))
        asyncio.run_coroutine_threadsafe(self._forward(request, body), self._loop).result()

    async def _start(self):
        tls = ssl.create_default_context(cafile=self._plane.authority)
        connector = aiohttp.TCPConnector(ssl=tls, limit=0)
        self._session = aiohttp.ClientSession(connector=connector, timeout=aiohttp.ClientTimeout())
        self._one_write = asyncio.Lock()
        app = web.Application(client_max_size=2**24)
        app.router.add_route("*", "/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, self._host, self._port).start()

    async def _stop(self):
        await self._runner.cleanup()
        await self._session.close()

    async def _handle(self, request):
        body = await request.read()
        if status := self.before(request.method, request.path):
            return web.json_response({"kind": "Status", "code": status, "message": self.message}, status=status)
        if self.stalls(request.method, request.path):
            self.stalled.append((request, body))
            return web.json_response({"kind": "Status", "code": 504, "message": "timed out"}, status=504)
        response = await self._answer(request, body)
        if self.delay:
            await asyncio.sleep(self.delay)
        return response

    async def _answer(self, request, body):
        if self.run_of and request.path.endswith("/log"):
            return await self._log(request)
        if request.method == "GET" or "/leases" in request.path:
            return await self._forward(request, body)
        async with self._one_write:
            if request.transport is None or request.transport.is_closing():
                return web.Response(status=503)
            response = await self._forward(request, body)
            if response.status < 300:
                self.writes.append((request.method, request.path))
                transport = request.transport
                if self.after_write(request.method, request.path) and transport:
                    transport.abort()
            return response

    async def _log(self, request):
        """As from a kubelet, it cannot be had once a deleted pod has ended, unless it was open by then."""
        run = self.run_of(request.path.split("/")[-2])
        if run is None or (run.is_deleted and run.has_ended):
            return web.json_response({"message": "container is terminated"}, status=400)
        stream, sent, first = web.StreamResponse(), 0, run.rotated_lines
        with contextlib.suppress(ConnectionError):
            await stream.prepare(request)
            while True:
                is_last = run.has_ended or request.query["follow"] != "true"
                lines = run.stamped_lines() if "timestamps" in request.query else run.lines()
                await stream.write(data := b"".join(lines[first:])[sent:])
                sent += len(data)
                if is_last:
                    break
                await asyncio.sleep(0.05)
        return stream

    async def _forward(self, request, body):
        passed = ("Accept", "Authorization", "Content-Type")
        headers = {name: request.headers[name] for name in passed if name in request.headers}
        url = self._plane.server + request.path_qs
        more = self.narrows.get(request.path.rpartition("/")[2]) if request.method == "GET" else None
        async with self._session.request(
            request.method, url, params=more, data=body or None, headers=headers
        ) as answer:
            if "watch" not in request.query or not answer.ok:
                return web.Response(status=answer.status, body=await answer.read(), content_type=answer.content_type)
            stream = web.StreamResponse(headers={"Content-Type": "application/json"})
            with contextlib.suppress(ConnectionError):
                await stream.prepare(request)
                while line := await answer.content.readline(max_line_length=2**24):
                    if code := self.breaks(request.path):
                        status = {"kind": "Status", "code": code, "message": self.message}
                        await stream.write(json.dumps({"type": "ERROR", "object": status}).encode() + b"\n")
                        break
                    if not self.mutes(request.path):
                        await stream.write(line)
            return stream
