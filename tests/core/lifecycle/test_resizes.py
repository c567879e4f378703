"""CONT-8 and CONT-9."""

import pytest

from kubeyarn.core.records.resources import Resource
from tests.core.master import Master


@pytest.fixture
def master(story):
    story.queue("default", memory=500)
    return Master(story)


def step(story, name, *arguments):
    getattr(story.cluster.resizes, name)(*arguments)
    story.settle()


def ask(story, container, memory, **extended):
    step(story, "ask", container, Resource(extended, memory=memory, vcores=1))


def charged(story):
    return story.cluster.tree["default"].used["memory"]


def test_growth_is_charged_before_the_pod_changes_and_told_after(story, master):
    container = master.run()
    ask(story, container, 300)
    assert (charged(story), container.capability["memory"], master.allocate().resized) == (300, 100, {})
    step(story, "done", container)
    assert (charged(story), container.resizing.version, master.allocate().resized) == (300, 1, {container: True})
    assert master.allocate().resized == {}


def test_shrinkage_is_refunded_only_when_the_pod_has_changed(story, master):
    container = master.run(500)
    waiting = story.submit(count=1)
    ask(story, container, 400)
    assert story.counts(waiting) == [0]
    step(story, "done", container)
    assert (story.counts(waiting), master.allocate().resized) == ([1], {container: False})


def test_each_size_is_charged_for_its_own_time(story, master):
    container = master.run(400)
    story.wait(20)
    ask(story, container, 100)
    step(story, "done", container)
    story.wait(5)
    story.end(container, 0)
    assert container.application.totals.resource_seconds["memory"] == 400 * 20 + 100 * 5


def test_growth_waits_for_capacity_like_any_ask(story, master):
    container, other = master.run(), master.run(300)
    ask(story, container, 300)
    assert (
        container.resizing.current.state == "Waiting" and "is full: 200 MiB more" in container.resizing.current.message
    )
    story.end(other, 0)
    assert (container.resizing.current.state, charged(story)) == ("InProgress", 300)


def test_growth_that_the_node_never_makes_is_refunded_with_its_reason(story, master):
    container = master.run()
    ask(story, container, 300)
    step(story, "delayed", container, "Node didn't have enough resource")
    story.wait(60)
    assert (charged(story), container.resizing.version, container.resizing.current.state) == (100, 0, "Refused")
    assert container.resizing.current.message == "not done within 60 s: Node didn't have enough resource"


@pytest.mark.parametrize(("is_taken_up", "memory"), [(True, 300), (False, 100)])
def test_cont_9_growth_falls_back_unless_the_master_takes_it_up_in_time(story, master, is_taken_up, memory):
    container = master.run()
    ask(story, container, 300)
    step(story, "done", container)
    step(story, "confirm", container, 1 if is_taken_up else 0)
    story.wait(600)
    step(story, "done", container)
    assert (charged(story), container.capability["memory"]) == (memory, memory)


@pytest.mark.parametrize("memory", [300, 900])
def test_a_container_that_ends_during_a_resize_leaves_nothing_charged(story, master, memory):
    container = master.run()
    ask(story, container, memory)
    story.end(container, 0)
    assert (story.cluster.tree.root.used, master.application.scheduling.asks) == ({}, {})


def test_an_extended_resource_cannot_change(story, master):
    ask(story, container := master.run(), 100, **{"example.com/gpu": 1})
    assert "only memory and CPU" in container.resizing.current.message


def test_a_lone_master_may_grow_past_the_masters_share(story, master):
    container = story.run(story.submit(master=100).attempt.master)
    ask(story, container, 200)
    assert container.is_resizing
