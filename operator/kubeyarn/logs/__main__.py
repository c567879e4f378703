"""Runs the log store's server: python -m kubeyarn.logs."""

import argparse
import asyncio
import logging
from collections.abc import AsyncIterator
from pathlib import Path

from aiohttp import web

from kubeyarn import logger, tls
from kubeyarn.history.store.bounds import Bounds
from kubeyarn.history.store.collector import Collector
from kubeyarn.history.store.database import Database
from kubeyarn.history.store.server import HistoryServer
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
    uri, folder = flags.history_uri, flags.history_folder or Path(flags.store, "history")
    if "://" in flags.store and not (uri or flags.history_folder):
        raise SystemExit("with an object store, the history needs --history-folder or --history-uri")
    database = Database.postgresql(uri) if uri else Database.embedded(folder)
    bounds = Bounds(flags.history_megabytes * 2**20, flags.history_days * 86400)
    history = HistoryServer(database, bounds)
    taken = database.size_on_volume if folder.is_relative_to(flags.store) else lambda: 0
    try:
        store = LogStore(flags.store, flags.megabytes * 2**20, flags.days * 86400, taken)
    except FAILURES as error:
        raise SystemExit(f"{flags.store} cannot be opened: {error}") from None

    async def sweeping(_: web.Application) -> AsyncIterator[None]:
        tasks = asyncio.create_task(_sweep(store)), asyncio.create_task(history.keep_sweeping())
        yield
        for task in tasks:
            task.cancel()

    # The key is read each time, since the kubelet renews the file.
    app = Server(store, flags.key.read_bytes, flags.file_megabytes * 2**20).app
    app.add_routes([*history.routes, *Collector(database, bounds, flags.key.read_bytes).routes])
    app.cleanup_ctx.append(sweeping)
    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Keeps containers' logs and applications' history.")
    parser.add_argument("--address", required=True, help="to listen on")
    parser.add_argument("--port", type=int, required=True, help="to listen on")
    parser.add_argument("--store", required=True, help="a folder, or an object store's URL")
    parser.add_argument("--megabytes", type=int, required=True, help="how much is kept in all")
    parser.add_argument("--file-megabytes", type=int, required=True, help="how much is kept of one file")
    parser.add_argument("--days", type=float, required=True, help="how long a file is kept")
    parser.add_argument("--history-folder", type=Path, help="for the embedded database; by default, in the store")
    parser.add_argument("--history-uri", type=Path, help="a file with the URI of a PostgreSQL database to use instead")
    parser.add_argument("--history-megabytes", type=int, default=4500, help="how much history is kept in all")
    parser.add_argument("--history-days", type=float, default=90, help="how long history is kept")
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
