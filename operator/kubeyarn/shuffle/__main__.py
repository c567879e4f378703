"""Runs a node's shuffle server: python -m kubeyarn.shuffle."""

import argparse
import asyncio
import logging
import signal
import ssl
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from kubeyarn import logger
from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop import convert, shuffle
from kubeyarn.hadoop.errors import YarnError
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto.own_pb2 import Sweep
from kubeyarn.shuffle.outputs import Outputs
from kubeyarn.shuffle.server import Server

log = logging.getLogger(__name__)

SWEEP_SECONDS = 3
# With this many applications, a call still fits in a frame of the agents' channel.
SWEPT_AT_ONCE = 500


async def _sweep(outputs: Outputs, tracker: NodeId, keys: Path, node: str) -> None:
    """Asks the operator which applications have ended, and removes their output. While it is away, all stays."""
    tls = ssl.create_default_context(cafile=keys / "ca.crt")
    stored, proof = outputs.applications, shuffle.upload_token((keys / "key").read_bytes(), None)
    async with Channel((tracker.host, tracker.port), "shuffle", tls=tls) as channel:
        for first in range(0, len(stored), SWEPT_AT_ONCE):
            asked = stored[first : first + SWEPT_AT_ONCE]
            question = Sweep(proof=proof, node=node, applications=map(convert.from_application_id, asked))
            answer = await channel.call(protocols.SWEEP, question)
            outputs.namespaces.update(zip(asked, answer.namespaces, strict=False))
            for ended in answer.applications:
                await outputs.remove(application := convert.application_id(ended))
                log.info("Removed the map output of %s", application)


async def _serve(flags: argparse.Namespace) -> None:
    outputs = Outputs(flags.folder, flags.megabytes * 2**20, flags.spare_percent / 100)
    # The key is read each time, since the kubelet renews the file.
    server = Server(outputs, (flags.keys / "key").read_bytes, flags.port)
    runner = web.AppRunner(server.app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, flags.address, flags.port, backlog=1024).start()
        log.info("Serving %s on port %d", shuffle.SERVICE, flags.port)
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            try:
                if outputs.applications:
                    await _sweep(outputs, NodeId.parse(flags.tracker), flags.keys, flags.node)
            except (YarnError, OSError) as error:
                log.warning("The operator does not say which applications have ended: %s", error)
    finally:
        await runner.cleanup()


async def _main(flags: argparse.Namespace) -> None:
    serving = asyncio.create_task(_serve(flags))
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, serving.cancel)
    with suppress(asyncio.CancelledError):
        await serving


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="The mapreduce_shuffle service of one node.")
    parser.add_argument("--tracker", required=True, help="the operator's HOST:PORT")
    parser.add_argument("--address", required=True, help="to listen on")
    parser.add_argument("--port", type=int, required=True, help="to listen on")
    parser.add_argument("--node", default="", help="the name of this node, which an autoscaler must not remove")
    parser.add_argument("--folder", type=Path, required=True, help="where map output is kept")
    parser.add_argument("--megabytes", type=int, required=True, help="how much is kept at most")
    parser.add_argument("--spare-percent", type=int, default=0, help="how much of the disk stays free")
    parser.add_argument("--keys", type=Path, required=True, help="where the Secret kubeyarn-shuffle is mounted")
    logger.add_flag(parser)
    given = parser.parse_args()
    logger.configure(given.log_level)
    asyncio.run(_main(given))
