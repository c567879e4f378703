import asyncio
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import test_utils, web

from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import Client
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.watch import Watch

NAMED = {"namespace": "team", "name": "pod", "uid": "1"}
DELETING = NAMED | {"deletionTimestamp": "2026-01-01T00:00:00Z"}


async def left_after_deleting(metadata):
    async def answer(request):
        return web.json_response({"metadata": metadata})

    async with test_utils.RawTestServer(answer, host="127.0.0.1") as server, aiohttp.ClientSession() as session:
        informer = Informer(Client(session, f"http://127.0.0.1:{server.port}"), kinds.POD)
        informer.put(pod := {"metadata": NAMED | {"resourceVersion": "1"}})
        await informer.delete(pod)
        return [each["metadata"]["resourceVersion"] for each in informer.objects.values()]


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
        informer.drop(body)
        return body

    informer, body = Informer(SimpleNamespace(get=get), kind), {"metadata": NAMED | {"resourceVersion": "1"}}
    informer.put(body)
    assert await informer.refresh(("team", "pod")) is None


async def test_a_long_list_outlasts_a_failed_page_and_its_own_token():
    def page(name, version, token=None):
        body = {"metadata": NAMED | {"name": name, "uid": name, "resourceVersion": version}}
        return 200, {"metadata": {"resourceVersion": version, "continue": token}, "items": [body]}

    answers = {
        None: [page("a", "1", "second")],
        "second": [(429, {"message": "slow down"}), page("b", "1", "third")],
        "third": [(410, {"message": "too old", "metadata": {"continue": "newer"}})],
        "newer": [page("c", "9")],
    }

    async def answer(request):
        status, body = answers[request.query.get("continue")].pop(0)
        return web.json_response(body, status=status)

    async with test_utils.RawTestServer(answer, host="127.0.0.1") as server, aiohttp.ClientSession() as session:
        informer = Informer(Client(session, f"http://127.0.0.1:{server.port}"), kinds.POD)
        # The watch has to go on from the first page's version, or it would miss changes to that page.
        assert await Watch(informer).relist() == 1
    assert [name for _, name in informer.objects] == ["a", "b", "c"]
