"""A master of the Python client that passes on all that it is told."""

import asyncio

from kubeyarn.client import Master


class Told(Master):
    def __init__(self):
        super().__init__()
        self.received = asyncio.Queue()

    async def on_registered(self, registration):
        await self.received.put(registration)

    async def on_containers_allocated(self, containers):
        await self.received.put(containers)

    async def on_containers_completed(self, statuses):
        await self.received.put(statuses)

    async def on_nodes_updated(self, nodes):
        await self.received.put(nodes)

    async def on_preemption(self, containers):
        await self.received.put(containers)

    async def on_container_updated(self, container):
        await self.received.put(container)

    async def on_update_container_error(self, container, error):
        await self.received.put(error)

    async def on_shutdown_request(self):
        await self.received.put("shutdown")

    async def on_error(self, error):
        await self.received.put(error)


async def begin(target):
    identity, master = await target.submit(), Told()
    running = asyncio.create_task(master.run(await target.yarn.as_master(identity)))
    await master.received.get()
    return identity, master, running
