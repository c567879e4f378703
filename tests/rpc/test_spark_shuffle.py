"""Pods that stay to serve Spark's shuffle output, with real agents."""

import asyncio

import pytest

from e2e.conformance.target import text_of
from kubeyarn.client import ExitStatus, Launch
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from tests.harness.spark_shuffle import Client, write_map
from tests.harness.waiting import until

PORT = 7447
FULL, NONE = [{"memory": "64Mi", "cpu": "10m"}, {"memory": "96Mi", "cpu": "0"}], [{"memory": "0", "cpu": "0"}] * 2


@pytest.fixture(autouse=True)
def brief_waits(hadoop):
    hadoop.operator.restart(hadoop={"idlePodSeconds": 1, "agentLingerSeconds": 0})


async def executor(hadoop, master, name, output=b"output", end="exit"):
    """Starts a container that writes a map's output, and that runs `end` once the shared file `end` is there."""
    [container], said = await master.get(), hadoop.shared / f"said-{name}"
    write_map(hadoop.shared / f"blockmgr-{name}", 0, 0, output)
    script = f"cp -r {hadoop.shared}/blockmgr-{name} $LOCAL_DIRS; ls -d $LOCAL_DIRS >{said}.part"
    script += f"; ls $LOCAL_DIRS >>{said}.part; mv {said}.part {said}"
    script += f"; until [ -e {hadoop.shared}/end ]; do sleep 0.05; done; {end}"
    launch = Launch(f"true '-Dspark.shuffle.service.port={PORT}'; {script}").to_message()
    launch.service_data["spark_shuffle"] = b""
    request = calls.StartRequest()
    request.start_container_request.add(
        container_launch_context=launch, container_token=container.message.container_token
    )
    async with master.nodes.channel(container.node) as channel:
        assert not (await channel.call(protocols.START, request)).failed_requests
    local_dir, *found = (await text_of(said)).split()
    with Client(container.node.host, PORT, master.id) as client:
        client.register(name, f"{local_dir}/blockmgr-{name}")
    return container, found


def fetched(master, container, name):
    with Client(container.node.host, PORT, master.id) as client:
        return client.fetch(name, "shuffle_0_0_0")


def requests_of(hadoop):
    return [[each["resources"]["requests"] for each in pod["spec"]["containers"]] for pod in hadoop.api.list("Pod")]


async def has_shrunk(hadoop):
    await asyncio.to_thread(until, lambda: requests_of(hadoop) == [NONE], lambda: requests_of(hadoop))
    hadoop.queue(used=lambda used: not used or used["memory"] in ("0", "0Mi"))


async def all_pods_end(hadoop):
    def have_ended():
        return not any(each["status"]["phase"] == "Running" for each in hadoop.api.list("Pod"))

    await asyncio.to_thread(until, have_ended)


async def test_an_executor_that_is_given_back_leaves_a_shrunk_pod_that_serves_and_grows_again(hadoop, target):
    master = await target.registered()
    first, _ = await executor(hadoop, master, "1", b"one")
    await master.allocate(release=[first.id])
    assert (await master.ending(first)).exit_status == ExitStatus.ABORTED
    await has_shrunk(hadoop)
    assert fetched(master, first, "1") == b"one"

    second, found = await executor(hadoop, master, "2", b"two")
    assert (second.node, requests_of(hadoop)) == (first.node, [FULL])
    assert found == ["blockmgr-1", "blockmgr-2", str(second.id)]
    await master.allocate(release=[second.id])
    await has_shrunk(hadoop)

    await target.restart()
    await master.register()
    await master.allocate()
    await has_shrunk(hadoop)
    assert [fetched(master, first, name) for name in "12"] == [b"one", b"two"]
    await target.yarn.kill(master.id)
    await all_pods_end(hadoop)
    until(lambda: not any(each["metadata"].get("finalizers") for each in hadoop.api.list("YarnContainer")))


async def test_output_outlasts_main_and_the_retention_and_its_pod_ends_once_spark_has_removed_it(hadoop, target):
    hadoop.operator.restart(maxEndedContainers=0)
    master = await target.registered()
    container, _ = await executor(hadoop, master, "1", end="echo unclean >$LOCAL_DIRS/../../../../../../main.message")
    (hadoop.shared / "end").touch()
    await master.ending(container)
    await master.allocate()
    await has_shrunk(hadoop)
    assert hadoop.kubelet.runs[str(container.id)].has_ended
    assert fetched(master, container, "1") == b"output"
    with Client(container.node.host, PORT, master.id) as client:
        assert client.remove("1", "shuffle_0_0_0.index", "shuffle_0_0_0.data") == 2
    await asyncio.to_thread(until, lambda: not hadoop.api.list("Pod") and not hadoop.api.list("YarnContainer"))


async def test_a_pod_that_may_not_shrink_is_counted_and_stays_until_its_capacity_is_needed(hadoop, target):
    hadoop.edit_queue(maximum={"memory": "160Mi"})
    master, other, refused = await target.registered(), await target.registered(), []

    def refuse(method, path):
        return path.endswith("/resize") and not refused.append(path) and 403

    hadoop.proxy.before = refuse
    container, _ = await executor(hadoop, master, "1")
    await master.allocate(release=[container.id])
    await asyncio.to_thread(until, lambda: refused)
    hadoop.queue(used={"memory": "160Mi"})
    assert fetched(master, container, "1") == b"output"
    await other.get()
    assert hadoop.kubelet.runs[str(container.id)].has_ended
