"""Queues that are made on demand, in what the conformance suite does not show."""

import asyncio

from e2e.conformance.target import refused
from kubeyarn.client import Submission, YarnError
from kubeyarn.hadoop.errors import AccessDenied
from tests.harness.hadoop_site import TEMPLATE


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
