import asyncio
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import test_utils, web

from kubeyarn.kube import kinds
from kubeyarn.kube.client import Client
from kubeyarn.kube.mirror import Mirror

NAMED = {"namespace": "team", "name": "pod", "uid": "1"}
DELETING = NAMED | {"deletionTimestamp": "2026-01-01T00:00:00Z"}


async def left_after_deleting(metadata):
    async def answer(request):
        return web.json_response({"metadata": metadata})

    async with test_utils.RawTestServer(answer, host="127.0.0.1") as server, aiohttp.ClientSession() as session:
        mirror = Mirror(Client(session, f"http://127.0.0.1:{server.port}"), kinds.POD)
        mirror.put(pod := {"metadata": NAMED | {"resourceVersion": "1"}})
        await mirror.delete(pod)
        return [each["metadata"]["resourceVersion"] for each in mirror.objects.values()]


@pytest.mark.parametrize(
    ("metadata", "left"),
    [
        pytest.param(DELETING | {"resourceVersion": "2"}, ["2"], id="it lingers"),
        pytest.param({}, [], id="only a Status comes"),
        pytest.param(DELETING, [], id="another deletion overtook ours"),
    ],
)
def test_what_is_left_of_a_deleted_object(metadata, left):
    assert asyncio.run(left_after_deleting(metadata)) == left


@pytest.mark.parametrize("kind", [kinds.NODE, kinds.APPLICATION, kinds.CONTAINER, kinds.QUEUE])
async def test_a_read_that_a_deletion_overtakes_brings_nothing_back(kind):
    async def get(*_):
        mirror.drop(body)
        return body

    mirror, body = Mirror(SimpleNamespace(get=get), kind), {"metadata": NAMED | {"resourceVersion": "1"}}
    mirror.put(body)
    assert await mirror.refresh(("team", "pod")) is None
