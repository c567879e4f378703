"""Runs the agent: python -m kubeyarn.agent.

A newer operator passes the same flags to an older agent, so no flag may change its meaning.
"""

import argparse
import asyncio
import logging
import os
import signal
import ssl
from contextlib import suppress
from pathlib import Path

from kubeyarn import logger
from kubeyarn.agent.container import Container, Pod
from kubeyarn.agent.heartbeats import Heartbeats, Shutdown
from kubeyarn.agent.service import Keys, NodeService
from kubeyarn.agent.wrapper import Wrapper
from kubeyarn.core.records.endings import invalid
from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop.ipc.channel import Channel

log = logging.getLogger(__name__)


async def _serve(flags: argparse.Namespace) -> None:
    """Serves the pod's one container, until its master has acknowledged its end or the agent is shut down."""
    wrapper, keys, status_changed = Wrapper(flags.control), Keys(), asyncio.Event()
    await wrapper.arrival()
    service, tracker = NodeService(keys), NodeId.parse(flags.tracker)
    tls = ssl.create_default_context(cadata=os.environ["KUBEYARN_AUTHORITY"])
    async with (
        service.server.listening(os.environ["POD_IP"], flags.port) as port,
        Channel((tracker.host.strip("[]"), tracker.port), "agent", tls=tls) as channel,
    ):
        pod = Pod(
            os.environ["POD_IP"], NodeId(os.environ["NM_HOST"], port), flags.data, flags.mounts, flags.configuration
        )
        container = service.container = Container(pod, wrapper, status_changed.set)
        following = asyncio.create_task(container.follow())
        try:
            await Heartbeats(channel, flags.token, pod, container, keys, status_changed).run()
            service.recently_stopped = True
            await asyncio.sleep(container.assignment.linger_seconds)
        except Shutdown as why:
            log.info("Shutting down: %s", why)
            container.stop(invalid(f"The operator shut its agent down: {why}."))
        finally:
            # When the pod is deleted, `main` gets a TERM of its own, and its last lines still have to be shown.
            if container.was_started:
                container.send_logs()  # An eviction may leave no time to wait for the container's end.
                await following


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
    asyncio.run(_main(given))
