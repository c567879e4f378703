from types import SimpleNamespace

import pytest

from kubeyarn.core.container import Container
from kubeyarn.core.resources import Resource
from kubeyarn.kube import rush as limits
from kubeyarn.kube.events import PER_MINUTE, PER_MINUTE_IN_ALL, Events
from kubeyarn.kube.news import News
from kubeyarn.kube.rush import Rush

APPLICATION = SimpleNamespace(profile=SimpleNamespace(namespace="etl"))


class Scene:
    def __init__(self):
        self.now, self.woken = 1000.0, []
        self.rush = Rush(self.woken.append, lambda: self.now)

    def arrive(self, count=limits.RUSH_CONTAINERS):
        for _ in range(count):
            self.rush.count()

    def container(self):
        return Container(APPLICATION, Resource(), 1, granted_at=self.now, finished_at=self.now)


@pytest.fixture
def scene():
    return Scene()


def test_nothing_waits_short_of_a_rush(scene):
    scene.arrive(limits.RUSH_CONTAINERS - 1)
    assert scene.rush.status_wait(scene.container()) == 0
    assert not scene.rush.puts_off(scene.container())


def test_a_rush_that_goes_on_holds_nothing_back_for_ever(scene):
    scene.arrive()
    container = scene.container()
    assert scene.rush.status_wait(container) == limits.STATUS_SECONDS
    assert scene.rush.puts_off(container)

    scene.now += limits.TIDY_SECONDS - 1
    scene.arrive()
    scene.rush.tick()
    assert (scene.rush.status_wait(container), scene.woken) == (0, [])
    scene.now += 1
    scene.rush.tick()
    assert scene.woken == [container]
    assert not scene.rush.puts_off(container)


def test_so_many_wait_and_after_the_rush_they_go_in_turn(scene):
    scene.arrive()
    ended = [scene.container() for _ in range(limits.MOST_UNTIDY)]
    assert all(map(scene.rush.puts_off, ended))
    assert not scene.rush.puts_off(scene.container())

    scene.now += limits.RUSH_SECONDS
    scene.rush.tick()
    assert scene.woken == ended[: limits.TIDIED_PER_TICK]
    assert not scene.rush.puts_off(ended[0])
    assert scene.rush.puts_off(ended[-1])


def test_many_applications_share_the_ordinary_events_and_each_keeps_its_warnings(monkeypatch):
    monkeypatch.setattr("kubeyarn.kube.events.time.monotonic", lambda: 0)
    events, ordinary, warning = Events(None, "test"), News("Any", ""), News("Any", "", warning=True)
    many = range(2 * PER_MINUTE_IN_ALL)
    assert sum(events.has_room(str(each), ordinary) for each in many) == PER_MINUTE_IN_ALL
    assert sum(events.has_room_for_application(ordinary) for _ in many) == PER_MINUTE_IN_ALL
    assert sum(events.has_room("one", warning) for _ in many) == PER_MINUTE
    assert events.has_room_for_application(warning)

    monkeypatch.setattr("kubeyarn.kube.events.time.monotonic", lambda: 60)
    assert events.has_room("one", ordinary)
