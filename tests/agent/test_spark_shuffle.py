"""Spark's shuffle service by itself, with Spark's own client and with bad requests."""

import asyncio
import json
import threading
from pathlib import Path

import pytest

from kubeyarn.agent.configuration import Configuration
from kubeyarn.agent.spark_shuffle import requests, wire
from kubeyarn.agent.spark_shuffle.blocks import Blocks
from kubeyarn.agent.spark_shuffle.server import Server
from kubeyarn.agent.spark_shuffle.service import port_of
from kubeyarn.agent.spark_shuffle.wire import Frame, Rpc
from kubeyarn.hadoop import launches, spark_shuffle
from kubeyarn.hadoop.conf import site_files
from kubeyarn.hadoop.errors import InvalidAuxService, Misconfigured
from kubeyarn.hadoop.proto.records_pb2 import LaunchContext
from tests.harness.java import facts, java
from tests.harness.ports import free_port
from tests.harness.spark_shuffle import Client, Refused, path_of, write_map

APPLICATION = "application_1350670447861_0003"
SECRET = "0123456789abcdef" * 4  # Spark's own have this length, at which their Base64 takes two lines.


class Service:
    def __init__(self, local_dir):
        self.folder, self.port = local_dir / "blockmgr-1", free_port()
        self.job = requests.Job(APPLICATION, Blocks(local_dir), lambda: None)
        write_map(self.folder, 3, 7, b"first", b"", b"third")

    def client(self, application=APPLICATION):
        return Client("127.0.0.1", self.port, application)


@pytest.fixture
def service(tmp_path):
    async def serve():
        await Server(service.job).listen("127.0.0.1", service.port)
        listens.set()
        await asyncio.to_thread(done.wait)

    service, listens, done = Service(tmp_path), threading.Event(), threading.Event()
    (thread := threading.Thread(target=lambda: asyncio.run(serve()))).start()
    listens.wait()
    yield service
    done.set()
    thread.join()


@pytest.fixture
def client(service):
    with service.client() as client:
        client.register("1", service.folder)
        yield client


@pytest.mark.parametrize("secret", ["", SECRET])
def test_sparks_own_client_gets_its_blocks_in_every_way_that_it_asks(service, secret):
    service.job.secret = secret.encode()
    write_map(service.folder, 3, 5_000_000_000, b"x" * 9_000_000)
    path_of(service.folder, "rdd_1_0").write_bytes(b"cached")
    arguments = "127.0.0.1", service.port, APPLICATION, secret, service.folder
    found = facts(java("SparkShuffleClient.java", *arguments, jars="spark_shuffle"))
    assert "has no partitions 3 to 3" in found.pop("missing shuffle_3_7_3")
    if secret:
        assert "password is wrong" in found.pop("wrong shuffle_3_7_0")
        assert "must begin with SASL" in found.pop("none shuffle_3_7_0")
    assert found == {
        "plain shuffle_3_7_0": "first",
        "plain shuffle_3_7_1": "",
        "plain shuffle_3_7_2": "third",
        "plain shuffle_3_5000000000_0": "9000000 bytes",
        "batch shuffle_3_7_1_3": "third",
        "old shuffle_3_7_2": "third",
        "cached rdd_1_0": "cached",
        "to disk shuffle_3_7_0": "first",
        "to disk shuffle_3_5000000000_0": "9000000 bytes",
        "folder": str(service.folder),
        "cause": "UNKNOWN_ISSUE",
        "removed": "1",
    }


@pytest.mark.parametrize("linked", ["file", "subfolder", "folder"])
def test_no_link_is_followed(service, client, tmp_path, linked):
    (file := path_of(service.folder, "rdd_1_0")).write_bytes(b"the agent's token")
    path = {"file": file, "subfolder": file.parent, "folder": service.folder}[linked]
    path.symlink_to(path.rename(tmp_path / "elsewhere"))
    with pytest.raises(Refused, match="has no file rdd_1_0"):
        client.fetch("1", "rdd_1_0")
    client.remove("1", "rdd_1_0", "../../elsewhere")
    assert (tmp_path / "elsewhere").is_file() or list((tmp_path / "elsewhere").rglob("rdd_1_0"))


@pytest.mark.parametrize("folder", ["/kubeyarn/token", "{}/..", "{}/container_1", "{}/blockmgr-1/../..", "blockmgr-1"])
def test_only_an_executors_own_kind_of_folder_can_be_registered(client, tmp_path, folder):
    with pytest.raises(Refused, match="must keep its blocks in one folder"):
        client.register("2", folder.format(tmp_path))


def test_a_bad_request_is_refused_and_the_connection_goes_on(service, client):
    write_map(service.folder, 3, 8, b"cut short")
    path_of(service.folder, "shuffle_3_8_0.data").write_bytes(b"cut")
    for executor, block, words in [
        ("9", "shuffle_3_7_0", "Executor is not registered"),
        ("1", "shuffle_3_9_0", "has no file shuffle_3_9_0.index"),
        ("1", "shuffle_3_8_0", "points outside its data"),
        ("1", "../container_tokens", "names neither"),
    ]:
        with pytest.raises(Refused, match=words):
            client.fetch(executor, block)
    with pytest.raises(Refused, match="ends before"):
        client.call(Rpc.FETCH_SHUFFLE_BLOCKS, wire.text("1") + wire.int32(3) + wire.int32(2**31 - 1))
    client.socket.sendall(wire.frame(Frame.UPLOAD, bytes(8) + wire.field(b"pushed") + wire.LENGTH.pack(4)) + b"data")
    with pytest.raises(Refused, match="push-based shuffle is not supported"):
        client.answer(8)
    assert client.fetch("1", "shuffle_3_7_2") == b"third"


def test_another_application_gets_nothing(service, client):
    with service.client("application_1350670447861_0004") as other, pytest.raises(Refused, match="has no output of"):
        other.fetch("1", "shuffle_3_7_0")


def test_connections_cannot_fill_the_agents_memory(service, client):
    large = "x" * (wire.MAX_FRAME_BYTES - 100)
    with service.client() as other:
        for _ in range(requests.MAX_STREAM_BYTES // wire.MAX_FRAME_BYTES - 1):
            other.open("1", large)
        with pytest.raises(Refused, match="too many blocks"):
            client.open("1", large)
        other.socket.sendall(wire.LENGTH.pack(wire.MAX_FRAME_BYTES + 9))
        assert other.answers.read() == b""
    assert client.fetch("1", "shuffle_3_7_0") == b"first" and service.job.stream_bytes == 0


@pytest.mark.parametrize(
    ("services", "secret"),
    [
        ({}, None),
        ({"spark_shuffle": b""}, b""),
        ({"spark3_shuffle": b"1234"}, b"1234"),
        ({"spark_shuffle": json.dumps({"secret": SECRET}).encode()}, SECRET.encode()),
        ({"spark_shuffle": b'{"spark.yarn.shuffle.server.recovery.disabled":true}'}, b""),
    ],
)
def test_the_secret_is_found_in_each_form_that_spark_sends(services, secret):
    assert spark_shuffle.secret_in(LaunchContext(service_data=services)) == secret


def test_the_port_is_the_jobs_own_or_else_that_of_yarn_site(tmp_path):
    def port(*command, folder=Path("/conf")):
        return port_of(LaunchContext(command=command), Configuration(tmp_path, folder))

    (tmp_path / "conf").mkdir()
    site_files.write(tmp_path / "conf/yarn-site.xml", {"spark.shuffle.service.port": "\n  7447\n"})
    assert (port(folder=None), port(), port("'-Dspark.shuffle.service.port=7557'")) == (7337, 7447, 7557)
    with pytest.raises(Misconfigured, match="must be a port, and not '0'"):
        port("-Dspark.shuffle.service.port=0")


@pytest.mark.parametrize("name", ["spark.network.crypto.enabled", "spark.authenticate.enableSaslEncryption"])
def test_a_job_that_wants_encryption_is_refused_and_not_served_in_plain_text(name):
    launch = LaunchContext(command=["java", f"'-D{name}=TRUE'"])
    launches.check(launch)
    launch.service_data["spark_shuffle"] = SECRET.encode()
    with pytest.raises(InvalidAuxService, match=f"cannot encrypt here, and {name} is true"):
        launches.check(launch)
