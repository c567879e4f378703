"""What a NodeManager is told, and what is stored first."""

import asyncio

from e2e.conformance.target import eventually
from kubeyarn.client import ExitStatus, Launch
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.proto import nodes_pb2 as nodes
from tests.harness.waiting import says, until
from tests.harness.web_site import User


def stored(site, container):
    [body] = (each for each in site.api.list("YarnContainer") if each["status"]["containerId"] == str(container.id))
    return body["status"]


async def test_an_ending_is_stored_before_its_heartbeat_is_answered_and_an_idle_one_writes_nothing(
    joining, machine, target
):
    await (node := machine()).join()
    joining.status("YarnNode", node.host, state="RUNNING", capacity={"memory": "4096Mi"})
    version = joining.api.get("YarnNode", node.host)["metadata"]["resourceVersion"]
    before = joining.api_writes()
    for _ in range(50):
        await node.heartbeat()
    after = joining.api_writes()
    assert {name for name in after if after[name] != before.get(name)} <= {"leases", "yarnqueues/status"}
    assert joining.api.get("YarnNode", node.host)["metadata"]["resourceVersion"] == version

    [container] = await (master := await target.registered()).get()
    assert stored(joining, container)["node"] == f"{node.host}:8041" and not joining.api.list("Pod")
    refusals = []
    joining.proxy.before = lambda method, path: (
        method == "PUT" and "yarncontainers" in path and (refusals.append(1) or 503)
    )
    node.report(container.id, exit_status=3)
    heartbeat = asyncio.create_task(node.heartbeat())
    await asyncio.to_thread(until, lambda: len(refusals) > 2)
    assert not heartbeat.done()
    joining.proxy.before = lambda method, path: 0
    await heartbeat
    assert (stored(joining, container)["state"], stored(joining, container)["exitStatus"]) == ("COMPLETE", 3)
    assert (await master.ending(container)).exit_status == 3


async def test_containers_outlive_the_operator_and_none_that_ended_meanwhile_is_lost(joining, machine, target):
    first = await (node := machine(patience=30)).join()
    running, ended, vanished, unstarted = await (master := await target.registered()).get(4)
    for each in (running, ended, vanished):
        node.report(each.id)
    await node.heartbeat()
    until(lambda: all(stored(joining, each)["state"] == "RUNNING" for each in (running, ended, vanished)))

    await target.restart()
    node.report(ended.id, exit_status=0)
    del node.statuses[vanished.id]
    assert (await node.heartbeat()).node_action == nodes.ACTION_RESYNC
    again = await node.register()
    assert (again.rm_identifier, again.container_token_master_key) == (
        first.rm_identifier,
        first.container_token_master_key,
    )
    assert not (await node.heartbeat()).containers_to_cleanup
    await master.register()
    assert (await master.ending(ended)).exit_status == 0
    assert (await master.ending(vanished)).exit_status == ExitStatus.ABORTED
    assert set(await master.live()) == {running.id, unstarted.id}


async def test_a_master_is_launched_once_even_if_the_operator_dies_during_the_call(joining, machine, target):
    calls = []

    async def never_answer(reader, writer):
        calls.append(writer)

    node = machine(patience=30)
    async with await asyncio.start_server(never_answer, node.host, 0) as server:
        node.node_id.port = server.sockets[0].getsockname()[1]
        await node.join()
        identity = await target.submit(master=Launch("true"), max_attempts=2)

        async def is_called():
            await node.heartbeat()
            return calls

        await eventually(is_called)
        await target.restart()
        await node.heartbeat()
        await node.register()
        joining.application(joining.resource_of(identity), attempt=2, lastAttemptFailure=says("no longer has it"))
        assert len(calls) == 1
        calls[0].close()


async def test_a_master_that_waits_through_a_restart_still_waits_for_a_node_manager(joining, target):
    name = joining.resource_of(await target.submit(master=Launch("true")))
    await target.restart()
    joining.edit(name, priority=1)
    joining.application(name, observedGeneration=2, diagnostics=says("are not NodeManagers"))
    assert not joining.api.list("YarnContainer")


async def test_the_largest_container_is_that_of_the_machines_which_the_queue_uses(joining, machine, target):
    await machine(memory=4096).join()
    for use, memory in (("Only", 4096), ("Fallback", 8192)):
        joining.edit_queue(nodeManagers=use)
        assert (await (await target.unmanaged()).register()).maximum["memory"] == memory


async def test_node_10_a_heartbeat_gets_the_next_keys_only_if_it_lacks_them(joining, machine):
    joining.operator.restart(hadoop={"keyRollSeconds": 2})
    await (node := machine()).join()
    first = node.keys[0].key_id

    async def rolled():
        known, answer = node.keys[0].key_id, await node.heartbeat()
        assert not answer.HasField("container_token_master_key") or node.keys[0].key_id > known
        return node.keys[0].key_id > first and node.keys[1].key_id > first

    await eventually(rolled)


async def test_a_node_is_shown_and_decommissioned_by_the_command_and_the_pages(joining, machine, target):
    await (node := machine()).join()
    name, page = f"{node.host}:8041", f"/cluster/node/{node.host}:8041"
    joining.edit(node.host, "YarnNode", rack="/rack-1")
    [container] = await (master := await target.registered()).get()
    node.report(container.id)
    await node.heartbeat()
    joining.status("YarnNode", node.host, rack="/rack-1", containers=1, used={"memory": "64Mi"})
    viewer = User(joining, "viewer", "get")
    assert name in joining.kubeyarn("nodes")[0] and str(container.id)[-9:] in viewer.browse(page).text
    assert viewer.get(f"/ws/v1/cluster/nodes/{name}").json()["node"]["nodeHTTPAddress"] == f"{node.host}:1"

    own = {"Origin": joining.url}
    assert "Decommission" not in viewer.browse(page).text
    assert viewer.browse(f"{page}/decommission", "POST", own, data={"decommission": "true"}).status_code == 403
    assert "no NodeManager" in joining.kubeyarn("decommission", joining.kubelet.node, code=1)[1]
    joining.kubeyarn("decommission", name)
    joining.status("YarnNode", node.host, state="DECOMMISSIONING")
    joining.kubeyarn("decommission", "--undo", node.host)
    joining.status("YarnNode", node.host, state="RUNNING")

    await asyncio.to_thread(joining.operator.restart, hadoop={"adminAcl": viewer.name})
    assert "Decommission it" in viewer.browse(f"{page}/decommission").text
    assert viewer.browse(f"{page}/decommission", "POST", own, data={"decommission": "true"}).status_code == 303
    joining.status("YarnNode", node.host, state="DECOMMISSIONING")
    await node.heartbeat()
    await node.register()
    await master.register()
    await target.clean_up()

    async def is_shut_down():
        answer = await node.heartbeat()
        for each in answer.containers_to_cleanup:
            node.report(convert.container_id(each), exit_status=-106)
        return answer.node_action == nodes.ACTION_SHUTDOWN

    await eventually(is_shut_down)
    joining.status("YarnNode", node.host, state="DECOMMISSIONED")
    assert "spec.decommission" in (await machine().register()).diagnostics_message
