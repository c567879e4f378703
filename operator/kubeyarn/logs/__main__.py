"""Runs the log store's server: python -m kubeyarn.logs."""

import argparse
import asyncio
import logging
from collections.abc import AsyncIterator
from pathlib import Path

from aiohttp import web

from kubeyarn import logger, tls
from kubeyarn.logs.server import Server
from kubeyarn.logs.store import FAILURES, LogStore

log = logging.getLogger(__name__)

SWEEP_SECONDS, RETRY_SECONDS = 3600, 60


async def _sweep(store: LogStore) -> None:
    while True:
        try:
            await store.sweep()
            await asyncio.sleep(SWEEP_SECONDS)
        except FAILURES as error:
            log.warning("Could not remove old logs: %s", error)
            await asyncio.sleep(RETRY_SECONDS)


async def _application(flags: argparse.Namespace) -> web.Application:
    store = LogStore(flags.store, flags.megabytes * 2**20, flags.days * 86400)

    async def sweeping(_: web.Application) -> AsyncIterator[None]:
        task = asyncio.create_task(_sweep(store))
        yield
        task.cancel()

    # The key is read each time, since the kubelet renews the file.
    app = Server(store, flags.key.read_bytes, flags.file_megabytes * 2**20).app
    app.cleanup_ctx.append(sweeping)
    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Keeps containers' logs after their pods have gone.")
    parser.add_argument("--address", required=True, help="to listen on")
    parser.add_argument("--port", type=int, required=True, help="to listen on")
    parser.add_argument("--store", required=True, help="a folder, or an object store's URL")
    parser.add_argument("--megabytes", type=int, required=True, help="how much is kept in all")
    parser.add_argument("--file-megabytes", type=int, required=True, help="how much is kept of one file")
    parser.add_argument("--days", type=float, required=True, help="how long a file is kept")
    parser.add_argument("--key", type=Path, required=True, help="the key of the Secret kubeyarn-logs")
    parser.add_argument("--tls", type=Path, help="a folder with tls.crt and tls.key, to serve HTTPS")
    logger.add_flag(parser)
    given = parser.parse_args()
    logger.configure(given.log_level)
    try:
        context = tls.Certificate(given.tls).for_server if given.tls else None
    except OSError as error:
        raise SystemExit(str(error)) from None
    web.run_app(
        _application(given),
        host=given.address,
        port=given.port,
        backlog=1024,
        access_log=None,
        shutdown_timeout=5,
        ssl_context=context,
    )
