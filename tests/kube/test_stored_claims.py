import asyncio
import time
from types import SimpleNamespace

import pytest

from kubeyarn.hadoop.errors import InvalidToken, Retriable, YarnError
from kubeyarn.hadoop.proto.own_pb2 import Claims
from kubeyarn.kube.backend import stored_claims
from kubeyarn.kube.backend.stored_claims import MAX_FOR_A_USER, ClaimStore
from tests.harness.waiting import until

CLAIMS, HOUR = Claims(groups=["analysts"]), 3600


@pytest.fixture
def store(idle_site, client):
    return ClaimStore(client, idle_site.name)


def secrets(site):
    return site.api.list("Secret", "kubeyarn.io/claims")


async def test_a_secret_whose_answer_was_lost_is_removed_with_the_others(idle_site, store, monkeypatch):
    short = await store.shortened("ann", CLAIMS, HOUR)
    idle_site.proxy.after_write = lambda method, path: method == "POST"
    with pytest.raises(Retriable):
        await store.shortened("bob", CLAIMS, HOUR)
    assert len(secrets(idle_site)) == 2

    next_week = time.time() + 7 * 24 * HOUR
    monkeypatch.setattr(stored_claims, "time", SimpleNamespace(time=lambda: next_week))
    sweeping = asyncio.create_task(store.keep_sweeping(0.01))
    await asyncio.to_thread(until, lambda: not secrets(idle_site))
    sweeping.cancel()
    with pytest.raises(InvalidToken):
        store.restore(short)


async def test_a_token_is_given_only_once_its_secret_is_written(idle_site, store):
    idle_site.proxy.before = lambda method, path: 503
    with pytest.raises(Retriable):
        await store.shortened("ann", CLAIMS, HOUR)
    idle_site.proxy.before = lambda method, path: 0
    short = await store.shortened("ann", CLAIMS, HOUR)
    assert [each["metadata"]["name"] for each in secrets(idle_site)] == [short.stored]


async def test_calls_that_come_at_once_cannot_pass_a_users_limit(idle_site, store):
    calls = (store.shortened("ann", Claims(groups=[f"team-{number}"]), HOUR) for number in range(MAX_FOR_A_USER + 5))
    answers = await asyncio.gather(*calls, return_exceptions=True)
    assert sum(type(each) is YarnError for each in answers) == 5
    assert len(secrets(idle_site)) == MAX_FOR_A_USER
