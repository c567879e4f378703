import asyncio
import contextlib
import itertools
import time

import aiohttp
import msgspec
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from kubeyarn.copier.copy import Copy, Shared
from kubeyarn.copier.kubelets import Kubelets
from kubeyarn.copier.orders import Access, Order, Stage, Word
from kubeyarn.copier.spool import Spool
from kubeyarn.logs.archive import Archive


@contextlib.asynccontextmanager
async def serving(app, spool, answer):
    """Gives what copies share, with this one server as both the API server and the log store."""
    async with TestServer(app) as server, aiohttp.ClientSession() as session:
        address = f"{server.host}:{server.port}"
        access = Access(f"http://{address}", None, None, None, None, False, None, None, address, "", "", 600)
        yield Shared(
            Kubelets(session, access), Archive(session, address, ""), Spool(spool), answer, asyncio.Semaphore()
        )


def running_since(started_at):
    return Order(
        "container", Stage.RUNNING, "/pod", "node", "a/b/c/d", "{}", started_at, None, False, None, False, True, False
    )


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
    async with serving(app, tmp_path, print) as shared:
        copying = asyncio.create_task(Copy(shared, running_since(0)).run())
        assert await followed_at == 30_000  # Lines of 2 bytes, which take 42 in the kubelet's file.
        copying.cancel()


@pytest.mark.parametrize(
    ("status", "text"),
    [(404, "there is no such pod"), (200, f'failed to try resolving symlinks in path "/{"long/" * 40}": no such file')],
)
async def test_a_stream_that_ends_as_the_runtime_removes_its_container_is_kept_with_no_notice(tmp_path, status, text):
    reads, stored, answers = [], bytearray(), []

    async def console(request):
        reads.append(request.query["follow"])
        if len(reads) == 2:
            return web.Response(status=status, text=text)
        if len(reads) > 2:
            raise web.HTTPNotFound(text="there is no such pod")
        copy.update(msgspec.structs.replace(order, stage=Stage.ENDED))
        lines = b"2030-01-01T00:00:00.000000001Z one\n2030-01-01T00:00:00.000000002Z two\n"
        return web.Response(body=lines + b"rpc error: code = NotFound desc = an error occurred when finding it")

    async def store(request):
        if request.method == "PATCH":
            stored.extend(await request.read())
        return web.Response(status=204)

    app = web.Application()
    app.router.add_get("/pod/log", console)
    app.router.add_route("*", "/logs/{path:.*}", store)
    async with serving(app, tmp_path, answers.append) as shared:
        order = running_since(time.time())
        copy = Copy(shared, order)
        await copy.run()
    assert reads[:2] == ["true", "false"]
    assert stored == b"one\ntwo\n"
    assert answers[-1].word is Word.KEPT
