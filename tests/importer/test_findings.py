"""What fuzzing and oversized inputs turned up in the importer."""

import time

import pytest

from kubeyarn.importer.capacity import PREFIX


def capacity(properties):
    entries = (f'<property name="{PREFIX}{name}" value="{value}"/>' for name, value in properties.items())
    return f"<configuration>{''.join(entries)}</configuration>"


def fair(*parts):
    return f"<allocations>{''.join(parts)}</allocations>"


def resources(count, domain="example.com"):
    return ",".join(f"{domain}/r{number}=1" for number in range(count))


def test_a_note_that_quotes_the_file_stays_one_line(imported):
    result = imported(capacity({"root.queues": "a", "root.a.capacity": "[memory=5&#10;%,vcores=1%]"}))
    assert result.stderr.splitlines()[-1].endswith(r"so they all have 5\n%")


@pytest.mark.parametrize(
    "file",
    [
        lambda size: fair(f'<queue name="a"><minResources>{size}</minResources></queue>'),
        lambda size: fair(f'<queueMaxResourcesDefault>{size}</queueMaxResourcesDefault><queue name="a"/>'),
        lambda size: capacity({"root.queues": "a", "root.a.capacity": f"[{size}]"}),
    ],
    ids=["minResources", "a default for every queue", "capacity"],
)
def test_a_size_may_name_as_many_resources_as_a_queue_holds(imported, file):
    assert imported(file(f"memory=1,vcores=1,{resources(16)}")).exit_code == 0
    result = imported(file(resources(17)))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "names more than 16 resources" in result.stderr


def test_guarantees_cannot_name_ever_more_resources(imported):
    queues = (f'<queue name="q{n}"><minResources>{resources(16, f"d{n}")}</minResources></queue>' for n in range(17))
    assert "more than 256 different resources" in imported(fair(*queues)).stderr


def test_variables_cannot_multiply_a_file(imported):
    uses = {f"root.{name}.maximum-applications": f"${{{PREFIX}long}}" for name in "abcde"}
    result = imported(capacity({"root.queues": "a,b,c,d,e", "long": " " * 2**20 + "1"} | uses))
    assert "with its variables filled in the file is larger than 4 MiB" in result.stderr


def closed_queues():
    names = [f"q{number}" for number in range(3000)]
    closed = {f"root.{name}.maximum-capacity": 0 for name in names}
    return capacity({"root.queues": ",".join(names)} | closed | dict.fromkeys(range(30_000), 1))


def a_long_final_value():
    first = f'<property name="a" final="true" value="{" " * 2**21}1"/>'
    again = '<property name="a" value="1"/>' * 20_000
    return capacity({"root.queues": "a"}).replace("<configuration>", f"<configuration>{first}{again}")


def a_long_user_name():
    return fair(f'<queue name="a"/><user name="{"a" * 2**21}">', *(f"<x{n}/>" for n in range(20_000)), "</user>")


@pytest.mark.long
@pytest.mark.parametrize("file", [closed_queues, a_long_final_value, a_long_user_name])
def test_time_does_not_grow_with_the_square_of_the_size(imported, file):
    began = time.process_time()
    assert imported(file()).exit_code == 0
    assert time.process_time() - began < 10
