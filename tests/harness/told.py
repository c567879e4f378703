"""A master of the Python client that passes on all that it is told."""

import asyncio

from kubeyarn.client import Master


class Told(Master):
    def __init__(self):
        super().__init__()
        self.heard = asyncio.Queue()

    async def on_registered(self, registration):
        await self.heard.put(registration)

    async def on_containers_allocated(self, containers):
        await self.heard.put(containers)

    async def on_containers_completed(self, statuses):
        await self.heard.put(statuses)

    async def on_nodes_updated(self, nodes):
        await self.heard.put(nodes)

    async def on_preemption(self, containers):
        await self.heard.put(containers)

    async def on_container_updated(self, container):
        await self.heard.put(container)

    async def on_update_container_error(self, container, error):
        await self.heard.put(error)

    async def on_shutdown_request(self):
        await self.heard.put("shutdown")

    async def on_error(self, error):
        await self.heard.put(error)


async def begin(target):
    identity, master = await target.submit(), Told()
    running = asyncio.create_task(master.run(await target.yarn.as_master(identity)))
    await master.heard.get()
    return identity, master, running
