"""Runs the agent: python -m kubeyarn.agent.

A newer operator passes the same flags to an older agent, so no flag may change its meaning.
"""

# ruff: noqa: E402
import gc
import os
import signal

signal.signal(signal.SIGTERM, lambda *_: os._exit(0))  # Process 1 of a container ignores a signal that has no handler.
gc.disable()  # Imports make no garbage, and searching for it would take a tenth of their time in every pod.

import argparse
import asyncio
import logging
import ssl
import time
from contextlib import suppress
from pathlib import Path

from kubeyarn import logger
from kubeyarn.agent.container import Place
from kubeyarn.agent.heartbeats import Heartbeats, Shutdown
from kubeyarn.agent.pod import Pod
from kubeyarn.agent.service import Keys, NodeService
from kubeyarn.agent.wrapper import Wrapper
from kubeyarn.core.records.endings import EARLY_TERM_FILE, invalid
from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.ipc.channel import Channel

log = logging.getLogger(__name__)


async def _serve(flags: argparse.Namespace) -> None:
    """Serves the pod's containers, until the master has acknowledged the last one's end or the agent is shut down."""
    if (flags.data / EARLY_TERM_FILE).exists():
        return  # The pod is being deleted, and the agent's own TERM came before it had a handler.
    wrapper, keys, status_changed = Wrapper(flags.control), Keys(), asyncio.Event()
    await wrapper.arrival()
    service, tracker = NodeService(keys), NodeId.parse(flags.tracker)
    tls = ssl.create_default_context(cadata=os.environ["KUBEYARN_AUTHORITY"])
    async with (
        service.server.listening(os.environ["POD_IP"], flags.port) as port,
        Channel((tracker.host, tracker.port), "agent", tls=tls) as channel,
    ):
        # With hostNetwork, NM_HOST is the node's name. Otherwise it is the pod's address too.
        own, host = (
            site.pod_host(os.environ[each], os.getenv("KUBEYARN_POD_DOMAIN", "")) for each in ("POD_IP", "NM_HOST")
        )
        place = Place(os.environ["POD_IP"], own, NodeId(host, port), flags.data, flags.mounts, flags.configuration)
        pod = service.pod = Pod(place, wrapper, status_changed.set)
        try:
            await Heartbeats(channel, flags.token, pod, keys, status_changed).run()
            last = pod.container
            await asyncio.sleep(last.acknowledged_at + last.assignment.linger_seconds - time.monotonic())
        except Shutdown as why:
            log.info("Shutting down: %s", why)
            pod.retire()
            pod.container.stop(invalid(f"The operator shut its agent down: {why}."))
        finally:
            # When the pod is deleted, `main` gets a TERM of its own, and its last lines still have to be shown.
            await pod.finish()


async def _main(flags: argparse.Namespace) -> None:
    serving = asyncio.create_task(_serve(flags))
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, serving.cancel)
    with suppress(asyncio.CancelledError):
        await serving


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="The NodeManager of one pod.")
    parser.add_argument("--tracker", required=True, help="the operator's HOST:PORT")
    parser.add_argument("--port", type=int, required=True, help="of the container protocol; 0 for a free one")
    parser.add_argument("--control", type=Path, required=True, help="a folder that `main` can read")
    parser.add_argument("--data", type=Path, required=True, help="a folder that `main` can write")
    parser.add_argument("--mounts", type=Path, required=True, help="where `main`'s own volumes are")
    parser.add_argument("--configuration", type=Path, help="`main`'s own HADOOP_CONF_DIR")
    parser.add_argument("--token", type=Path, required=True, help="the file with the pod's token")
    logger.add_flag(parser)
    given = parser.parse_args()
    logger.configure(given.log_level)
    os.umask(0)  # `main` may run as another user, and nobody else shares these volumes.
    gc.freeze()
    gc.enable()
    asyncio.run(_main(given))
