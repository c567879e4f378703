"""Starts Spark's shuffle service in this pod when a container asks for it, and knows whether it is still needed."""

import asyncio
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from kubeyarn.agent.configuration import Configuration
from kubeyarn.agent.script import Layout
from kubeyarn.hadoop import spark_shuffle
from kubeyarn.hadoop.errors import Misconfigured
from kubeyarn.hadoop.proto.records_pb2 import LaunchContext

if TYPE_CHECKING:
    from kubeyarn.agent.spark_shuffle.server import Server


class SparkService:
    """Outlasts the pod's containers, as an auxiliary service outlasts those of a NodeManager."""

    def __init__(self, ip: str, changed: Callable[[], None]) -> None:
        self.has_blocks = False  # This is as of the last review, and says nothing while a container runs.
        self._ip = ip
        self._changed = changed
        self._server: Server | None = None
        self._reviews: set[asyncio.Task[None]] = set()
        self._reviewing = asyncio.Lock()

    @property
    def is_started(self) -> bool:
        return self._server is not None

    @property
    def is_full(self) -> bool:
        return self._server is not None and self._server.job.blocks.is_full

    async def start(self, launch: LaunchContext, layout: Layout, configuration: Configuration) -> None:
        """Does nothing unless this launch asks for the service."""
        if (secret := spark_shuffle.secret_in(launch)) is None:
            return
        # These are imported only now, so that no other pod's start waits for them.
        from kubeyarn.agent.spark_shuffle.blocks import Blocks
        from kubeyarn.agent.spark_shuffle.requests import Job
        from kubeyarn.agent.spark_shuffle.server import Server

        port = port_of(launch, configuration)
        if self._server is None:
            layout.share_with_agent()
            job = Job(str(layout.container.attempt.application), Blocks(layout.local_dir), self._review_soon)
            self._server = Server(job)
        self._server.job.secret = secret
        await self._server.listen(self._ip, port)

    async def review(self) -> None:
        """Looks whether any block is left."""
        if self._server:
            async with self._reviewing:
                self.has_blocks = await asyncio.to_thread(self._server.job.blocks.has_any)
            self._changed()

    def _review_soon(self) -> None:
        if len(self._reviews) < 2:  # One that has begun may miss this change, but one that still waits will not.
            self._reviews.add(task := asyncio.create_task(self.review()))
            task.add_done_callback(self._reviews.discard)


def port_of(launch: LaunchContext, configuration: Configuration) -> int:
    """Finds the port as the executor will: in Spark's own settings, and otherwise in yarn-site.xml."""
    name = spark_shuffle.PORT_PROPERTY
    port = spark_shuffle.property_in(launch, name) or configuration.yarn_property(name) or spark_shuffle.DEFAULT_PORT
    if not (re.fullmatch("[0-9]{1,5}", port) and 0 < int(port) < 2**16):
        raise Misconfigured(f"{name} must be a port, and not {port[:100]!r}")
    return int(port)
