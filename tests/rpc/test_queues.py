"""Queues, moves and resizes over Hadoop RPC, in what the conformance suite does not show."""

import asyncio

import pytest

from e2e.conformance.target import SMALL, ask, refused
from kubeyarn.client import ApplicationState, Launch, Placement, Resource, Submission, YarnError
from tests.harness import manifests
from tests.harness.hadoop_site import TEMPLATE
from tests.harness.java import java
from tests.harness.told import begin

CLI = "org.apache.hadoop.yarn.client.cli."


def add_team(hadoop, **spec):
    hadoop.add_queue("team", guarantee={"percent": 40}, submissions={"podTemplate": TEMPLATE}, **spec)
    hadoop.add_queue("etl", parent="team", yarnName="ETL", guarantee={"percent": 25}, maxLifetime="1h")


async def test_the_stock_command_moves_an_application_and_changes_its_priority_and_lifetime(hadoop, target):
    add_team(hadoop)
    master = await target.registered()
    await master.run()
    environment = hadoop.exported(hadoop.run_env(hadoop.kubeconfig_of("owner"), hadoop.folder / "owner"))

    async def yarn(command, *arguments):
        return (await asyncio.to_thread(java, CLI + command, *arguments, environment=environment)).stdout

    for change in (("-changeQueue", "team.ETL"), ("-updatePriority", 5), ("-updateLifetime", 7200)):
        said = await yarn("ApplicationCLI", "application", "-appId", master.id, *change)
    assert "Updated lifetime of an application" in said and "to queue max/default lifetime" in said
    hadoop.application(hadoop.resource_of(master.id), queue="etl", priority=5, lifetimeSeconds=3600)
    assert (await target.yarn.report(master.id)).queue == "ETL"
    assert (await master.allocate()).application_priority.priority == 5
    shown = await yarn("QueueCLI", "-status", "ETL")
    for line in ("Queue Path : root.team.ETL", "State : RUNNING", "Capacity : 25.00%", "Current Capacity : 9.77%"):
        assert line in shown, shown


async def test_acls_and_mappings_go_by_the_caller(hadoop, target):
    owner, stranger = hadoop.user_name("owner"), hadoop.user_name("stranger")
    add_team(hadoop, acls={"submit": " ", "administer": stranger})
    master = await target.registered()
    for attempt in (target.submit(queue="ETL"), target.yarn.move(master.id, "ETL")):
        with refused(YarnError, saying='does not have permission to submit to queue "etl"'):
            await attempt
    with refused(YarnError):
        await target.stranger.kill(master.id)

    hadoop.edit_queue("etl", acls={"submit": f" system:serviceaccounts:{hadoop.name}"})
    hadoop.add_queue("root", mappings=[{"user": owner, "queue": "team.ETL"}])
    mapped = await target.yarn.submit(Submission("nameless"))
    assert (await target.yarn.report(mapped)).queue == "ETL"
    await target.stranger.kill(mapped)
    assert (await target.yarn.report(mapped)).state is ApplicationState.KILLED


async def test_a_move_to_a_parent_an_unknown_queue_or_a_small_one_is_refused(hadoop, target):
    add_team(hadoop, maxContainer={"memory": "32Mi"})
    master = await target.registered()
    await master.run()
    for name, words in (("team", "is not a leaf"), ("nowhere", "nowhere"), ("ETL", "at most 32 MiB per container")):
        with refused(YarnError, saying=words):
            await target.yarn.move(master.id, name)
    hadoop.add_queue("away", submissions={"namespace": "theirs"})
    with refused(YarnError, saying="names no namespace that is served"):
        await target.yarn.move(master.id, "away")
    await target.restart()
    assert (await target.yarn.report(master.id)).queue == target.queue


async def restart_with_capacity_for_one(hadoop, target):
    """Gives a master whose ask had waited ahead of a younger application's."""
    master = await target.registered()
    await master.run()
    hadoop.edit_queue(maximum={"memory": "170Mi"})
    await master.allocate(ask(1))
    hadoop.application(hadoop.resource_of(master.id), containers={"pending": 1})
    hadoop.submit("younger", groups=[manifests.group("sleep", "600", memory="64Mi", count=5)])
    hadoop.application("younger", containers={"pending": 5})
    hadoop.operator.kill()
    hadoop.edit(hadoop.name, "YarnQueue", maximum={"memory": "320Mi"})
    await target.restart()
    return master


async def test_a_master_keeps_its_turn_through_a_restart(hadoop, target):
    master = await restart_with_capacity_for_one(hadoop, target)
    await master.register()
    [container] = await master.get(1)
    assert container.id.epoch == 1


@pytest.mark.long
async def test_a_master_that_stays_away_after_a_restart_loses_its_turn(hadoop, target):
    await restart_with_capacity_for_one(hadoop, target)
    hadoop.application("younger", containers={"running": 2})


async def test_the_python_master_places_resizes_and_is_warned_of_preemption(hadoop, target):
    _, master, running = await begin(target)
    master.request(SMALL, placement=Placement(hosts=[hadoop.kubelet.node], relax_locality=False))
    [container] = await master.received.get()
    master.start(container, Launch("sleep 600"))
    master.resize(container, Resource(memory=8000, vcores=1))
    grown = await master.received.get()
    assert (grown.resource["memory"], grown.message.version) == (8000, 1)
    [pod] = hadoop.api.list("Pod")
    assert pod["spec"]["containers"][0]["resources"]["limits"]["memory"] == "8000Mi"

    await target.restart()
    master.resize(grown, Resource(memory=9000, vcores=1))
    assert str(await master.received.get()) == "RESOURCE_OUTSIDE_ALLOWED_RANGE"

    hadoop.add_queue("sure", guarantee={"percent": 100}, submissions={"podTemplate": TEMPLATE})
    other = await target.registered(queue="sure")
    await other.allocate(ask(2, Resource(memory=8000, vcores=1)))
    assert await master.received.get() == [container.id]
    master.resize(grown, SMALL)
    assert (await master.received.get()).resource == SMALL
    assert await master.received.get() == []
    running.cancel()
