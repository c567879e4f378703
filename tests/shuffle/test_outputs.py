import asyncio

import pytest

from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.shuffle.outputs import Full, Outputs

FIRST, SECOND = ApplicationId(1, 1), ApplicationId(1, 2)


async def body(size, then=None):
    yield bytes(size)
    if then:
        await then.wait()


async def test_only_bytes_that_have_come_take_space_and_a_reopened_application_gets_none_back(tmp_path):
    outputs, go = Outputs(tmp_path, 1000, 0), asyncio.Event()
    for application in (FIRST, SECOND):
        await outputs.open(application, b"secret")
    stalled = asyncio.create_task(outputs.store(FIRST, "map", 1000, body(100, go)))
    await asyncio.sleep(0)
    await outputs.store(SECOND, "map", 900, body(900))
    await outputs.open(FIRST, b"another")
    go.set()
    with pytest.raises(FileNotFoundError):
        await stalled
    with pytest.raises(Full, match="sizeGi"):
        await outputs.store(SECOND, "more", 101, body(101))
    await outputs.store(FIRST, "map", 100, body(100))


async def test_part_of_the_disk_stays_free(tmp_path):
    await (outputs := Outputs(tmp_path, 1000, 1)).open(FIRST, b"secret")
    with pytest.raises(Full, match="sparePercent"):
        await outputs.store(FIRST, "map", 1, body(1))


async def test_whoever_uses_most_is_evicted_by_namespace_and_then_by_application(tmp_path):
    outputs, third = Outputs(tmp_path, 1000, 0), ApplicationId(1, 3)
    for application in (FIRST, SECOND, third):
        await outputs.open(application, b"secret")
    outputs.namespaces |= {FIRST: "greedy", SECOND: "greedy", third: "other"}
    for number, application in enumerate([FIRST] * 6 + [SECOND] * 4):
        await outputs.store(application, f"map{number}", 100, body(100))
    for number in range(5):
        await outputs.store(third, f"map{number}", 100, body(100))
    with pytest.raises(Full, match="sizeGi"):
        await outputs.store(third, "more", 100, body(100))
    assert sorted(len(list((tmp_path / str(each)).glob("map*"))) for each in (FIRST, SECOND, third)) == [2, 3, 5]


async def test_nothing_is_removed_for_a_disk_that_others_have_filled(tmp_path):
    outputs = Outputs(tmp_path, 1000, 0)
    for application in (FIRST, SECOND):
        await outputs.open(application, b"secret")
    await outputs.store(FIRST, "map", 100, body(100))
    with pytest.raises(Full, match="sparePercent"):
        await Outputs(tmp_path, 1000, 1).store(SECOND, "map", 1, body(1))
    assert (tmp_path / str(FIRST) / "map").exists()
