"""Writes to the timeline service, and the store's side of its reads. tests/web/test_timeline.py has stock clients."""

import json
import time

import msgspec
import pytest

from kubeyarn.core.model.application import Application, Profile
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop.proto.records_pb2 import DelegationIdentifier
from kubeyarn.hadoop.security import timeline_tokens, tokens
from kubeyarn.history import calls
from kubeyarn.history.calls import EntityQuery, Viewer
from kubeyarn.history.records import EndedApplication, Owner
from kubeyarn.history.store.bounds import Bounds
from kubeyarn.history.timeline.rendering import Form
from kubeyarn.logs.archive import Full

V1, V2, DOMAIN = ("POST", "/ws/v1/timeline/"), ("PUT", "/ws/v2/timeline/entities"), ("PUT", "/ws/v1/timeline/domain")


def master(store, number=1, user="kerberos:alice", namespace="team"):
    profile = Profile(namespace=namespace, user=user)
    application = Application(f"uid-{number}", ApplicationId(7, number), "etl", 0, profile)
    return timeline_tokens.for_master(application, store.log_key)


def client(store, seconds):
    identifier = DelegationIdentifier(owner="kerberos:alice", max_date=int((time.time() + seconds) * 1000))
    return timeline_tokens.for_client(tokens.issue("", b"", identifier), store.log_key)


async def send(store, token, route, body, **query):
    data = body if isinstance(body, bytes) else json.dumps(body)
    headers = {timeline_tokens.HEADER: tokens.to_text(token)} if token else {}
    async with store.session.request(route[0], store.url(route[1]), data=data, headers=headers, params=query) as answer:
        return answer.status, await answer.text()


async def put(store, token, *entities, route=V1):
    assert (answer := await send(store, token, route, {"entities": entities}))[0] == 200, answer


def dag(name, **more):
    return {"entitytype": "DAG", "entity": name, **more}


async def read(store, version=1, fields=(), **wanted):
    query = EntityQuery(Form(version, frozenset(fields)), "DAG", **{"limit": 100} | wanted)
    return [msgspec.json.decode(each) for each in await store.read(calls.ENTITIES, query)]


async def names(store, **wanted):
    return [each["entity"] for each in await read(store, **wanted)]


async def test_writes_add_up_and_one_that_is_sent_again_changes_nothing(store):
    first = dag(
        "d",
        events=[{"timestamp": 5, "eventtype": "STARTED"}],
        primaryfilters={"user": ["a"]},
        otherinfo={"s": "RUNNING", "n": 1},
    )
    second = {
        "entityType": "DAG",
        "entityId": "d",
        "startTime": None,
        "otherInfo": {"s": "FAILED\0"},
        "otherInfoJAXB": {},
    }
    second |= {
        "events": [{"timestamp": 9, "eventType": "ENDED", "eventInfo": {"k": [1]}}],
        "primaryFilters": {"user": ["a", 2]},
    }
    for each in (first, second, second):
        await put(store, master(store), each)
    events = [
        {"timestamp": 9, "eventtype": "ENDED", "eventinfo": {"k": [1]}},
        {"timestamp": 5, "eventtype": "STARTED", "eventinfo": {}},
    ]
    whole = dag(
        "d", starttime=5, domain="DEFAULT", events=events, primaryfilters={"user": ["a", 2]}, relatedentities={}
    )
    assert await read(store) == [whole | {"otherinfo": {"s": "FAILED\0", "n": 1}}]
    assert await read(store, fields=["lasteventonly"]) == [
        whole | {"events": events[:1], "primaryfilters": {}, "otherinfo": {}}
    ]

    def metrics(at):
        return [{"id": kind, "type": kind, "values": {str(at): at}} for kind in ("SINGLE_VALUE", "TIME_SERIES")]

    await put(store, master(store), {"type": "DAG", "id": "d", "metrics": metrics(2), "configs": {"a": "b"}}, route=V2)
    await put(store, master(store), {"identifier": {"type": "DAG", "id": "d"}, "metrics": metrics(1)}, route=V2)
    [found] = await read(store, 2, ["all"], application_uid="uid-1")
    assert [each["values"] for each in found["metrics"]] == [{"2": 2}, {"2": 2, "1": 1}]
    assert found["configs"] == {"a": "b"}
    assert await read(store, 2, application_uid="uid-2") == await read(store, 2, application_uid="uid-2", id="d") == []


async def test_entities_are_filtered_and_paged_from_the_newest(store):
    await put(
        store,
        master(store),
        *(
            dag(str(at), starttime=at // 2, primaryfilters={"odd": [at % 2]}, otherinfo={"third": at % 3})
            for at in range(12)
        ),
    )
    assert await names(store, limit=3) == ["11", "10", "9"]
    assert await names(store, limit=3, from_id="8") == ["8", "7", "6"]
    assert await names(store, primary_filter=("odd", "1"), secondary_filters=[("third", "0")]) == ["9", "3"]
    assert await names(store, started_from=1, started_until=1) == ["3", "2"] and await names(store, from_id="x") == []


async def test_nobody_changes_or_hides_anothers_entity_and_only_its_viewers_and_its_domains_readers_see_it(store):
    await put(
        store, master(store, 2, "mallory", "other"), dag("dag_7_0001_1", starttime=1, otherinfo={"by": "mallory"})
    )
    await put(
        store, master(store), dag("dag_7_0001_1", starttime=2, otherinfo={"by": "alice"}), dag("shared", domain="d")
    )
    assert [each["otherinfo"] for each in await read(store, id="dag_7_0001_1")] == [{"by": "alice"}]
    assert (await send(store, client(store, 60), DOMAIN, {"id": "d", "readers": "bob analysts"}))[0] == 200
    assert (await send(store, master(store, 3), DOMAIN, {"id": "d", "readers": "*"}))[0] == 200

    async def seen(user, groups=(), namespaces=(), queues=(), **more):
        return len(await names(store, viewer=Viewer(user, [*groups], [*namespaces], [*queues]), **more))

    assert await seen("kerberos:alice") == 2
    assert await seen("x", namespaces=["team"]) == await seen("x", also_viewable=["uid-1"]) == 2
    assert await seen("kerberos:bob") == await seen("x", ["analysts"]) == 1
    assert await seen("bob") == await seen("x", queues=["etl"]) == 0
    await store.write(
        EndedApplication("uid-1", "id", Owner(), time.time(), time.time(), ["within=etl"], msgspec.Raw(b"{}"))
    )
    assert await seen("x", queues=["etl"]) == 2


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
async def test_a_write_needs_its_token_and_bad_ones_are_refused_whole(store):
    own, forged, body = master(store), master(store), {"entities": [dag("d")]}
    forged.identifier = forged.identifier.replace(b"uid-1", b"uid-2")
    assert [(await send(store, each, V1, body))[0] for each in (None, forged, client(store, -1))] == [401] * 3
    assert (await send(store, own, V2, body, appid="application_7_0002"))[0] == 403
    assert "allocate answer" in (await send(store, client(store, 60), V2, body))[1]
    deep = b'{"entities":[{"entitytype":"DAG","entity":"d","otherinfo":{"a":%b}}]}' % (b"[" * 100 + b"]" * 100)
    bodies = {
        "not JSON": b"\xff",
        "must be a JSON object": b"[]",
        "must have `entities`": b"{}",
        "at most 1000": {"entities": [dag("d")] * 1001},
        "nests more than 64": deep,
        "missing required field `id`": {"entities": [dag("d"), {"entitytype": "DAG"}]},
        "missing required field `type`": {"entities": [{"entitytype": "", "entity": "d"}]},
        "start_time": {"entities": [dag("d", starttime=2**63)]},
        "more than 100 values": {"entities": [dag("ok"), dag("d", primaryfilters={"a": list(range(101))})]},
        "more than 250,000 values": b"[%b]" % (b"[]," * 130_000),
        "at most 4 MiB": b" " * (4 * 2**20 + 1),
    }
    for why, each in bodies.items():
        status, text = await send(store, own, V1, each)
        assert status == 400 and why in text, text
    assert await names(store) == []
    await put(store, own, dag("d", otherinfo={"a": "x" * 3 * 2**20}))
    assert (
        "would have more than 4 MiB"
        in (await send(store, own, V1, {"entities": [dag("d", otherinfo={"b": "x" * 2**21})]}))[1]
    )
    for number in range(5):
        await put(store, own, dag(str(number), otherinfo={"a": "x" * 3 * 2**20}))
    assert "8 MiB in all" in (await send(store, own, V1, {"entities": [dag(each) for each in "012"]}))[1]
    await put(store, own, *[dag("0")] * 1000)
    with pytest.raises(Full, match="narrow it by limit or fields"):
        await names(store)
    assert len(await names(store, fields=["events"])) == 6


@pytest.mark.parametrize("bounds", [Bounds(200_000, 86400)])
async def test_one_who_floods_the_timeline_loses_only_their_own_oldest(store):
    await put(store, master(store, 2, "bob", "other"), dag("bobs", starttime=0))
    for number in range(1, 21):
        await put(store, master(store), dag(str(number), starttime=number, otherinfo={"a": "x" * 10_000}))
    assert await names(store) == ["20", "19", "18", "17", "bobs"]
