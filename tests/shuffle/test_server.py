"""mapreduce_shuffle, from a real agent through a real server to a reducer."""

import asyncio
import base64

import pytest

from e2e.conformance.target import eventually
from kubeyarn.client import Launch
from kubeyarn.hadoop import shuffle
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.kube.cache.shuffle_servers import LABELS
from tests.harness.shuffle import JOB_TOKEN, ShuffleServer, write_map
from tests.harness.waiting import until


@pytest.fixture
def server(hadoop):
    """With a pod that tells the operator of it, as the DaemonSet's would."""
    home = hadoop.api.within(hadoop.home)
    keys = {name: base64.b64decode(value) for name, value in home.get("Secret", "kubeyarn-shuffle")["data"].items()}
    server = ShuffleServer(hadoop.folder, hadoop.ports["tracker"], keys)
    labels = dict(pair.split("=") for pair in LABELS.split(","))
    main = {"name": "shuffle", "image": "any", "ports": [{"containerPort": server.port}]}
    spec = {"nodeName": hadoop.kubelet.node, "containers": [main]}
    home.create({"kind": "Pod", "metadata": {"name": "shuffle", "labels": labels}, "spec": spec})
    home.patch("Pod", "shuffle", {"status": {"podIP": "127.0.0.1", "podIPs": [{"ip": "127.0.0.1"}]}}, "status")
    return server


async def start(master, command, **services):
    [container] = await master.get()
    launch = Launch(command).to_message()
    launch.service_data.update(services or {shuffle.SERVICE: JOB_TOKEN})
    request = calls.StartRequest()
    request.start_container_request.add(
        container_launch_context=launch, container_token=container.message.container_token
    )
    async with master.nodes.channel(container.node) as channel:
        return container, await channel.call(protocols.START, request)


async def run_map(hadoop, master, name, *partitions, more="true"):
    write_map(hadoop.shared / name / "output" / name, *partitions)
    container, answer = await start(master, f"cp -r {hadoop.shared}/{name}/output $LOCAL_DIRS; cd $LOCAL_DIRS; {more}")
    assert (await master.ending(container)).exit_status == 0
    return container, answer


async def test_map_output_outlives_its_pod_and_its_server_and_goes_with_its_application(hadoop, target, server):
    master = await target.registered()
    with server.running():
        container, answer = await run_map(hadoop, master, "attempt_1", b"a" * 200, b"second")
        await run_map(hadoop, master, "attempt_2", b"", b"other")
    assert container.message.node_http_address == f"127.0.0.1:{server.port}"
    assert answer.services_meta_data == {shuffle.SERVICE: server.port.to_bytes(4)}
    hadoop.queue(used={"memory": "0Mi"})
    for pod in hadoop.api.list("Pod"):
        hadoop.api.delete("Pod", pod["metadata"]["name"])

    await target.restart()
    with server.running():
        both = server.fetch(master.id, "attempt_1,attempt_2", 1)
        assert both.content == b"\x09attempt_1\x06\x07\x01second\x09attempt_2\x05\x06\x01other"
        first = server.fetch(master.id, "attempt_1,attempt_2", 0, algorithm="sha256")
        assert first.content == b"\x09attempt_1\x8f\xc8\x8f\xc9\x00" + b"a" * 200 + b"\x09attempt_2\x00\x01\x00"
        await target.yarn.kill(master.id)
        await asyncio.to_thread(until, lambda: not list(server.maps.iterdir()))
        assert server.fetch(master.id, "attempt_1", 0).status_code == 401


async def test_only_a_request_that_is_signed_for_it_gets_anything(hadoop, target, server):
    master, other = await target.registered(), await target.registered()
    with server.running():
        container, _ = await run_map(hadoop, master, "attempt_1", b"private")
        await run_map(hadoop, other, "attempt_2", b"theirs")
        upload_token = shuffle.upload_token((server.keys / "key").read_bytes(), other.id)
        theirs = {"headers": {"Authorization": f"Bearer {upload_token}"}, "data": b"my secret"}
        answers = [
            (401, server.fetch(master.id, "attempt_1", 0, secret=b"a guess")),
            (401, server.fetch(master.id, "attempt_1", 0, signed="/mapOutput?job=job_1_0001&reduce=0&map=attempt_1")),
            (400, server.call("GET", f"/mapOutput?job=job_{master.id}&reduce=0&map=attempt_1")),
            (400, server.fetch(other.id, f"../{master.id}/attempt_1", 0)),
            (400, server.fetch(master.id, ".secret", 0)),
            (404, server.fetch(master.id, "attempt_1", 1)),
            (401, server.call("PUT", f"/applications/{master.id}", **theirs)),
            (401, server.call("PUT", f"/applications/{master.id}/attempt_3", **theirs)),
            (400, server.call("PUT", f"/applications/{other.id}/.secret", **theirs)),
        ]
        assert [answer.status_code for _, answer in answers] == [status for status, _ in answers]
        assert not any(b"private" in answer.content for _, answer in answers)
        assert upload_token.encode() not in container.message.SerializeToString()


async def test_a_reducer_that_is_early_waits_and_a_container_that_runs_on_is_served(hadoop, target, server):
    master, source = await target.registered(), hadoop.shared / "output"
    with server.running():
        await start(master, f"until [ -e {source}.done ]; do sleep 0.1; done; cp -r {source} $LOCAL_DIRS; sleep 600")
        await eventually(lambda: asyncio.to_thread(list, server.maps.glob("*/.secret")))
        fetching = asyncio.create_task(asyncio.to_thread(server.fetch, master.id, "attempt_1", 0))
        write_map(source / "attempt_1", b"late")
        source.with_suffix(".done").touch()
        assert (await fetching).content.endswith(b"late")


async def test_a_link_or_a_half_written_map_is_not_handed_over(hadoop, target, server):
    master = await target.registered()
    write_map(elsewhere := hadoop.folder / "elsewhere", b"the agent's own")
    more = (
        f"cd output; ln -s {elsewhere} linked; mkdir inside short; cp {elsewhere}/*.index inside; "
        f"ln -s {elsewhere}/file.out inside; cp {elsewhere}/*.index short; echo >short/file.out"
    )
    with server.running():
        await run_map(hadoop, master, "whole", b"fine", more=more)
    assert [each.name for each in server.maps.glob("*/[!.]*")] == ["whole"]


async def test_a_full_server_says_so_in_the_containers_output(hadoop, target, server):
    master = await target.registered()
    with server.running(megabytes=1):
        container, _ = await run_map(hadoop, master, "attempt_1", bytes(3 * 2**20))
    assert "its map output is lost" in (output := hadoop.kubelet.runs[str(container.id)].output())
    assert "raise the chart's shuffle.sizeGi" in output


@pytest.mark.parametrize(
    ("services", "words"),
    [
        ({shuffle.SERVICE: JOB_TOKEN}, "see that the chart's shuffle.enabled is true"),
        ({shuffle.SERVICE: b"\x05x"}, "is not a job token"),
        ({"tez_shuffle": b""}, "remove tez.am.shuffle.auxiliary-service.id"),
    ],
)
async def test_a_service_that_is_not_there_is_refused_with_the_way_out(target, services, words):
    _, answer = await start(await target.registered(), "true", **services)
    assert words in answer.failed_requests[0].exception.message
