"""Queues that are made on demand, in what the conformance suite does not show."""

import asyncio
from dataclasses import replace
from functools import partial

import pytest

from e2e.conformance.target import refused
from kubeyarn.api.queue import AutoCreate
from kubeyarn.client import Configuration, Submission, YarnClient, YarnError
from kubeyarn.hadoop.errors import AccessDenied, Retriable
from tests.harness import manifests
from tests.harness.hadoop_site import TEMPLATE
from tests.harness.waiting import until


def made(hadoop):
    every = hadoop.api.list("YarnQueue")
    return {each["spec"]["yarnName"]: each["metadata"]["name"] for each in every if "autoCreated" in each["spec"]}


async def test_each_user_gets_a_queue_from_the_template_which_outlasts_a_restart(hadoop, target):
    rules = {"template": {"guarantee": {"percent": 100}, "maxLifetime": "1h"}}
    hadoop.add_queue("users", guarantee={"percent": 50}, autoCreate=rules, submissions={"podTemplate": TEMPLATE})
    hadoop.add_queue("root", mappings=[{"queue": "users.%user"}])
    first, second = await asyncio.gather(*(target.submit(queue="default") for _ in range(2)))
    hadoop.submit(queue="default", unmanaged=True)
    applied = hadoop.application(state="RUNNING", lifetimeSeconds=3600)["queue"]
    owner = hadoop.user_name("owner")
    assert [(await target.yarn.report(each)).queue for each in (first, second)] == [owner, owner]
    assert made(hadoop).keys() == {owner, f"system:namespace:{hadoop.name}"}
    hadoop.queue(applied, guarantee={"memory": "4096Mi"})

    hadoop.edit_queue("users", autoCreate={"template": {"maximum": {"memory": "1Gi"}}})
    hadoop.operator.restart()
    hadoop.queue(made(hadoop)[owner], maximum={"memory": "1024Mi"}, applications={"accepted": 2})


async def test_nothing_is_made_for_a_caller_who_may_not_submit_there_or_in_place_of_another_queue(hadoop, target):
    hadoop.add_queue("closed", autoCreate={}, acls={"submit": "somebody"})
    hadoop.add_queue("stopped", autoCreate={}, state="STOPPED")
    hadoop.add_queue("open", autoCreate={"depth": 2})
    hadoop.add_queue("open.taken", yarnName="elsewhere")
    with refused(YarnError, saying="does not have permission"):
        await target.submit(queue="closed.mine")
    with refused(AccessDenied, saying="needs the right to create"):
        await target.stranger.submit(Submission("job", queue="open.mine"))
    for queue, words in (("stopped.mine", "is STOPPED"), ("root.open.taken.mine", "is another queue")):
        assert words in (await target.yarn.wait(await target.submit(queue=queue))).diagnostics
    assert made(hadoop) == {}
    await target.registered(queue="open.team.mine")
    assert made(hadoop) == {"team": "open.team", "mine": "open.team.mine"}


async def test_a_queue_whose_create_comes_late_counts_against_the_limit(hadoop, target):
    hadoop.add_queue("users", autoCreate={"maxQueues": 1})
    hadoop.proxy.stalls = lambda method, path: method == "POST" and path.endswith("/yarnqueues")
    configuration = Configuration.from_environment(hadoop.environment("hasty", "create"))
    async with YarnClient(replace(configuration, patience=0)) as hasty:
        for queue in ("users.ann", "users.bob"):
            with pytest.raises(Retriable):
                await hasty.submit(Submission("job", queue=queue))
    while hadoop.proxy.stalled:
        hadoop.proxy.let_one_through()
    assert made(hadoop).keys() == {"ann"}
    assert "may make only 1 queues" in (await target.yarn.wait(await target.submit(queue="users.bob"))).diagnostics


def test_a_queue_that_was_made_as_its_parent_went_is_deleted(idle_site):
    defaults = partial(AutoCreate, idle_seconds=1)
    idle_site.operator.constants["kubeyarn.kube.controllers.auto_queues.AutoCreate"] = defaults
    idle_site.operator.start()
    idle_site.add_queue("written", parent="gone")
    idle_site.api.create(manifests.queue("gone.ann", parent="gone", yarnName="ann", autoCreated="Leaf"))
    until(lambda: not made(idle_site))
    assert idle_site.api.get("YarnQueue", "written")
