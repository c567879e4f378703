"""Runs the copier: python -m kubeyarn.copier. It reads orders on standard input, and exits when that is closed."""

import argparse
import asyncio
import resource
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import aiohttp
import msgspec
import uvloop

from kubeyarn import logger
from kubeyarn.copier.copy import Copy, Shared
from kubeyarn.copier.kubelets import Kubelets
from kubeyarn.copier.orders import Access, Answer, Order
from kubeyarn.copier.spool import Spool
from kubeyarn.logs.archive import Archive

STORED_AT_ONCE = 16
_PREFIX = "kubeyarn-consoles-"


async def _serve(folder: Path) -> None:
    """Starts a copy for each new container, and passes each later order to its copy."""
    loop, orders = asyncio.get_running_loop(), asyncio.StreamReader(limit=2**20)
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(orders), sys.stdin)
    answers, _ = await loop.connect_write_pipe(asyncio.Protocol, sys.stdout)
    decoder, copies = msgspec.json.Decoder(Access | Order), dict[str, Copy]()

    def reply(answer: Answer) -> None:
        answers.write(msgspec.json.encode(answer) + b"\n")

    async def run(container: str) -> None:
        await copies[container].run()
        del copies[container]

    if not (first := await orders.readline()):
        return
    access = msgspec.json.decode(first, type=Access)
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session, asyncio.TaskGroup() as tasks:
        kubelets = Kubelets(session, access)
        archive = Archive(session, access.store, access.upload_token, lambda: kubelets.access.store_authority)
        shared = Shared(kubelets, archive, Spool(folder), reply, asyncio.Semaphore(STORED_AT_ONCE))
        async for line in orders:
            if isinstance(order := decoder.decode(line), Access):
                kubelets.access = order
                continue
            order.about = sys.intern(order.about)  # All of an application's containers have the same text.
            if order.container in copies:
                copies[order.container].update(order)
            elif order.is_first:
                copies[order.container] = Copy(shared, order)
                tasks.create_task(run(order.container))
        # The operator has gone. Its successor goes on from what the store has.
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Copies containers' consoles to the log store.")
    parser.add_argument("--spool", type=Path, help="a folder of its own, for what the store does not have yet")
    logger.add_flag(parser)
    given = parser.parse_args()
    logger.configure(given.log_level)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A terminal sends it to the operator too, which ends the copier.
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 2**16), most))
    for left in given.spool.glob(f"{_PREFIX}*") if given.spool else ():
        shutil.rmtree(left)
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=given.spool) as spool:
        uvloop.run(_serve(Path(spool)))
