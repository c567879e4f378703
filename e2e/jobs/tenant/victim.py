"""Runs in the first tenant's pod: starts an application with a live worker, and says what a neighbour could guess."""

import asyncio
import json

from kubeyarn.client import Launch, Master, Resource, Submission, YarnClient


class Victim(Master):
    def __init__(self, told):
        super().__init__()
        self.told, self.running = told, None

    async def on_registered(self, registration):
        self.request(Resource(memory=32, vcores=1), 2)

    async def on_containers_allocated(self, containers):
        for container in containers:
            if self.running is None:
                self.running = container
                self.start(container, Launch("echo private words ><LOG_DIR>/stdout; sleep 600"))
            else:
                places = {"running": self.running, "unstarted": container}
                self.told |= {name: [str(each.id), each.node.host] for name, each in places.items()}
                print(json.dumps(self.told), flush=True)

    async def on_containers_completed(self, statuses):
        raise AssertionError(statuses)


async def main():
    async with YarnClient() as yarn:
        identity = await yarn.submit(Submission("victim", queue="red"))
        told = {"application": str(identity), "staged": str(await yarn.new_application())}
        await Victim(told).run(await yarn.as_master(identity))


asyncio.run(main())
