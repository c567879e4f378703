"""The history store, on SQLite and on a real PostgreSQL."""

import random
import time

import msgspec
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from kubeyarn.history import calls
from kubeyarn.history.calls import ContainerQuery, SampleQuery, Search, UsageQuery, Viewer
from kubeyarn.history.records import (
    ContainerRecord,
    EndedApplication,
    EndedContainer,
    Owner,
    QueueAmounts,
    QueueSample,
    Reading,
)
from kubeyarn.history.store import schema, term_index
from kubeyarn.history.store.bounds import Bounds
from kubeyarn.history.store.database import Database, DatabaseAway

HOUR = 3600
START = (int(time.time()) // HOUR - 100) * HOUR
ALICE, BOB = Owner("team", "alice"), Owner("other", "bob")


def ended(uid, *terms, at=START, took=1, owner=ALICE, text=""):
    resource = msgspec.Raw(msgspec.json.encode({"uid": uid, "text": text}))
    return EndedApplication(uid, "application_1_0001", owner, at - took, at, list(terms), resource)


def ending(number, code=0, at=START, owner=ALICE):
    record = ContainerRecord(f"container_1_0001_0{1 + number % 2}_{number:06d}", "task", {}, finished_at=at)
    return EndedContainer("uid", owner, msgspec.structs.replace(record, exit_status=code, ending_number=number))


async def uids(store, *conditions, **more):
    return [each.uid for each in await store.read(calls.SEARCH, Search(list(conditions), **more))]


async def used(store, *by, since=0, until=2**40, viewer=None):
    found = await store.read(calls.USAGE, UsageQuery(viewer, list(by), since, until))
    return {" ".join(each.key): each.resource_seconds["memory"] for each in found}


async def test_the_migrations_make_todays_schema_and_a_later_one_is_refused(database):
    assert await database.read(lambda each: compare_metadata(MigrationContext.configure(each), schema.metadata)) == []
    await database.write(lambda each: each.execute(sa.text("UPDATE alembic_version SET version_num = '999'")))
    with pytest.raises(DatabaseAway, match="of a later release of kubeyarn"):
        await Database(database.engine).read(lambda _: None)


async def test_a_search_finds_what_a_scan_would(store, monkeypatch):
    monkeypatch.setattr(term_index, "PROBED", 20)
    chance, names = random.Random(1), [f"{kind}={value}" for kind in "abc" for value in range(5)]
    every = [
        ended(str(number), *chance.sample(names, 4), at=START + number // 3, took=chance.randrange(50))
        for number in range(300)
    ]
    await store.write(*every)
    for _ in range(40):
        conditions = [chance.sample([*names, "absent"], chance.randint(1, 3)) for _ in range(chance.randrange(4))]
        times = [chance.choice([None, None, START + chance.randrange(100)]) for _ in range(4)]
        low, high, earliest, latest = (each or limit for each, limit in zip(times, (0, 2**40) * 2, strict=True))
        scanned = [
            each.uid
            for each in reversed(every)
            if all(set(condition) & set(each.terms) for condition in conditions)
            and low <= each.finished_at <= high
            and earliest <= each.submitted_at <= latest
        ]
        found = await store.read(calls.SEARCH, Search(conditions, limit := chance.randint(1, 60), *times))
        assert [each.uid for each in found] == scanned[:limit]


async def test_a_record_is_replaced_by_the_next_and_any_text_is_kept(store):
    odd = "a\0\U0001f600'\"%_" + "x" * 5000
    await store.write(ended("one", "old"), ending(1))
    await store.write(ended("one", "older"), ended("one", odd, owner=Owner("team", odd), text=odd), ending(1))
    assert (await uids(store, ["old", "older"]), await uids(store, [odd])) == ([], ["one"])
    [resource] = await store.read(calls.READ, ["gone", "one"])
    assert msgspec.json.decode(resource)["text"] == odd
    await store.write(Reading("one", Owner("team", odd), "etl", [], START, START + 1, {"memory": 5}))
    assert await used(store, "queue", viewer=Viewer(odd, [], [], [])) == {"etl": 5}
    assert (await store.read(calls.CONTAINERS, ContainerQuery("uid"))).total == 1


async def test_endings_are_paged_and_filtered(store):
    await store.write(*(ending(number, {3: 1, 5: -104, 6: -105, 7: -102}.get(number, 0)) for number in range(1, 11)))

    async def numbers(**wanted):
        found = await store.read(calls.CONTAINERS, ContainerQuery("uid", **wanted))
        return found.total, [each.ending_number for each in found.items]

    assert await numbers(offset=4, limit=2) == (10, [5, 6]) and await numbers(limit=2, last=True) == (10, [9, 10])
    assert await numbers(only_failures=True) == (2, [3, 5])
    assert await numbers(id_part="_0001_01_") == (5, [2, 4, 6, 8, 10])


async def test_usage_is_spread_over_its_hours_charged_once_and_never_taken_back(store):
    def reading(hours, amount, queue="etl", uid="a", owner=ALICE):
        return Reading(
            uid, owner, queue, [f"above-{queue}"], START + HOUR / 2, START + hours * HOUR, {"memory": amount}
        )

    await store.write(reading(2, 301), reading(2, 301), reading(1, 7, "adhoc", "b", BOB))
    await store.write(reading(2, 301), reading(2.5, 100), reading(3, 401, "adhoc"))
    assert [await used(store, since=START + at * HOUR, until=START + (at + 1) * HOUR) for at in range(3)] == [
        {"": 107},
        {"": 201},
        {"": 100},
    ]
    assert await used(store, "user", "queue") == {"alice adhoc": 100, "alice etl": 301, "bob adhoc": 7}
    views = (
        Viewer("bob", [], [], []),
        Viewer("x", [], ["team"], []),
        Viewer("x", [], [], ["above-adhoc"]),
        Viewer("x", [], [], []),
    )
    assert [await used(store, "namespace", viewer=each) for each in views] == [
        {"other": 7},
        {"team": 401},
        {"other": 7, "team": 100},
        {},
    ]


async def test_what_is_too_old_goes_and_is_not_charged_again(store):
    def records(uid, at):
        return ended(uid, at=at), Reading(uid, ALICE, "etl", [], at - 1, at, {"memory": 5}), ending(at % 1000, at=at)

    await store.write(*records("old", START), *records("new", START + 60 * HOUR + 1))
    await store.sweep(Bounds(2**30, 50 * HOUR))
    await store.write(*records("ancient", START - 90 * 86400)[:2])
    assert (await uids(store), await used(store)) == (["new"], {"": 5})
    assert (await store.read(calls.CONTAINERS, ContainerQuery("uid"))).total == 1
    await store.sweep(Bounds(2**30, 1))
    for table in schema.metadata.tables.values():
        assert await store.database.read(lambda each, table=table: each.execute(table.select()).all()) == []


@pytest.mark.parametrize("bounds", [Bounds(200_000, 90 * 86400)])
async def test_a_full_store_loses_the_oldest_of_whoever_has_most_and_successes_before_failures(store):
    await store.write(ended("bobs", owner=BOB), ending(1000, owner=BOB), ending(1, code=1))
    for batch in range(10):
        numbers = range(2 + 50 * batch, 52 + 50 * batch)
        await store.write(
            *(each for at in numbers for each in (ended(str(at), at=START + at), ending(at, at=START + at)))
        )
    kept = await uids(store)
    assert kept[-1] == "bobs" and 100 < len(kept) < 400
    assert kept[:-1] == [str(501 - each) for each in range(len(kept) - 1)]
    numbers = [each.ending_number for each in (await store.read(calls.CONTAINERS, ContainerQuery("uid"))).items]
    assert (numbers[0], numbers[-2:]) == (1, [501, 1000]) and numbers[1] > 400


async def test_a_queues_samples_are_thinned_to_each_steps_peak_and_last(store):
    amounts = {-50: 9, -10: 1, 0: 2, 10: 7, 20: 3, 30: 4, 100: 5}
    await store.write(
        *(QueueSample("etl", START + at, QueueAmounts({"memory": each}, {}, {}, {})) for at, each in amounts.items())
    )
    found = await store.read(calls.SAMPLES, SampleQuery("etl", START, 60))
    assert [each.amounts.used["memory"] for each in found] == [1, 7, 4, 5]


async def test_postgresql_may_go_and_come_back_and_no_error_has_its_password(postgres, tmp_path):
    uri = postgres.new_database().read_text()
    (file := tmp_path / "uri").write_text(f"\ufeff{uri}\r\n")
    database, password = Database.postgresql(file), uri.split(":")[2].partition("@")[0]
    await database.read(lambda _: None)
    postgres.stop()
    try:
        with pytest.raises(DatabaseAway, match="Connection refused"):
            await database.read(lambda _: None)
    finally:
        postgres.start()
    await database.read(lambda _: None)
    database.engine.dispose()
    wrong = {
        uri.replace(password, f"{password}%"): "must have a URI",
        f"jdbc:{uri}": "must have a URI",
        "": "must have a URI",
    }
    for text, why in (wrong | {uri.replace(password, f"{password}0"): "password authentication failed"}).items():
        file.write_text(text)
        with pytest.raises(DatabaseAway, match=why) as caught:
            await database.read(lambda _: None)
        assert password not in str(caught.value)


async def test_of_two_very_common_terms_the_rarer_is_known(store, monkeypatch):
    monkeypatch.setattr(term_index, "PROBED", 5)
    own = {number: ["every", *(["tenth"] if number % 10 == 0 else [])] for number in range(100)} | {100: ["one"]}
    await store.write(*(ended(str(number), *terms, at=START + number) for number, terms in own.items()))
    terms = "every", "tenth", "one", "none"
    found = await store.database.read(lambda each: term_index.frequencies(each, schema.application_terms, terms))
    assert found == {"every": pytest.approx(50, rel=0.01), "tenth": 5, "one": 1}
