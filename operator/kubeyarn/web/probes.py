"""The liveness and readiness probes."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web


@asynccontextmanager
async def serve_probes(
    host: str, port: int, troubles: Callable[[], list[str]], serving: Callable[[], bool]
) -> AsyncIterator[None]:
    def answer(faults: list[str]) -> web.Response:
        return web.Response(status=503 if faults else 200, text="\n".join(faults or ["ok"]) + "\n")

    async def live(_: web.Request) -> web.Response:
        return answer(troubles())

    async def ready(_: web.Request) -> web.Response:
        return answer(troubles() if serving() else ["waiting for the Lease, or recovering"])

    app = web.Application()
    app.add_routes([web.get("/healthz", live), web.get("/readyz", ready)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
        yield
    finally:
        await runner.cleanup()
