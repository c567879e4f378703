import asyncio
import itertools

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer

from kubeyarn.copier.copy import Copy, Shared
from kubeyarn.copier.kubelets import Kubelets
from kubeyarn.copier.orders import Access, Order, Stage
from kubeyarn.copier.spool import Spool
from kubeyarn.logs.archive import Archive


async def test_a_console_that_grows_slowly_is_followed_long_before_the_kubelet_would_rotate_it(monkeypatch, tmp_path):
    for name in ("kubelets.FOLLOWED", "kubelets.POLL_SECONDS", "copy.ROTATION_SECONDS"):
        monkeypatch.setattr(f"kubeyarn.copier.{name}", 0)
    numbers, lines, followed_at = itertools.count(), [], asyncio.Future()

    async def console(request):
        if request.query["follow"] == "true":
            followed_at.set_result(len(lines))
            await asyncio.Future()
        lines.extend(b"2030-01-01T00:00:00.%09dZ x\n" % next(numbers) for _ in range(10_000))
        return web.Response(body=b"".join(lines))

    app = web.Application()
    app.router.add_get("/pod/log", console)
    async with TestServer(app) as server, aiohttp.ClientSession() as session:
        address = f"{server.host}:{server.port}"
        access = Access(f"http://{address}", None, None, None, None, False, None, None, address, "", 600)
        archive = Archive(session, address, "")
        shared = Shared(Kubelets(session, access), archive, Spool(tmp_path), print, asyncio.Semaphore())
        order = Order("container", Stage.RUNNING, "/pod", "node", "a/b/c/d", "{}", 0, None, False, True, False)
        copying = asyncio.create_task(Copy(shared, order).run())
        assert await followed_at == 30_000  # Lines of 2 bytes, which take 42 in the kubelet's file.
        copying.cancel()
