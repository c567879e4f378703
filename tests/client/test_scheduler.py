"""A scripted ResourceManager, since a real one cannot be made to grant at a chosen moment."""

import pytest

from kubeyarn.client import Configuration, Resource
from kubeyarn.client.scheduler import Scheduler
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.server import Server
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.security import tokens


@pytest.mark.parametrize(
    ("grants", "counts"),
    [([0, 1, 1, 0], [[2], [], [], []]), ([1, 0, 1, 0], [[2], [1], [], []]), ([0, 2, 1, 0], [[2], [], [], [0]])],
    ids=["in step", "crossed", "one too many"],
)
async def test_alloc_2_a_count_is_sent_again_only_when_it_may_be_wrong(grants, counts):
    sent, token = [], tokens.issue(tokens.MASTER_KIND, b"key", calls.ProfileRequest(profile="master"))

    async def register(identifier, request):
        return calls.RegisterAnswer()

    async def allocate(identifier, request):
        sent.append([ask.num_containers for ask in request.ask])
        return calls.AllocateAnswer(allocated_containers=[{"allocation_request_id": 0}] * grants[len(sent) - 1])

    server, scheduler = Server(lambda identifier: token.password), Scheduler()
    server.offer(protocols.REGISTER, register)
    server.offer(protocols.ALLOCATE, allocate)
    async with server.listening("127.0.0.1", 0) as port:
        address = "127.0.0.1", port
        await scheduler.register(
            Configuration(address, address, tokens.Credentials().add(token)), calls.RegisterRequest()
        )
        scheduler.want(Resource(memory=64), 0, 2)
        taken = [len((await scheduler.allocate(0)).allocated_containers) for _ in grants]
        scheduler.close()
    assert (sent, sum(taken)) == (counts, 2)


def test_a_change_to_the_blacklist_is_sent_once():
    def sent():
        changes = scheduler._request(0).blacklist_request
        return list(changes.blacklist_additions), list(changes.blacklist_removals)

    scheduler = Scheduler()
    scheduler.update_blacklist(["a", "b"], [])
    assert [sent(), sent()] == [(["a", "b"], []), ([], [])]
    scheduler.update_blacklist([], ["a"])
    assert [sent(), sent()] == [(["b"], ["a"]), ([], [])]
