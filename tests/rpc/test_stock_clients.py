"""Hadoop's own Java classes against the operator and its agents."""

import re
import shlex

from kubeyarn.client import Access, FinalStatus, Launch, Resource
from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop.conf import site, site_files
from tests.harness.checkout import ROOT
from tests.harness.java import facts, java, launcher

CLI = "org.apache.hadoop.yarn.client.cli.ApplicationCLI"


async def test_java_reads_every_field_of_the_register_answer_and_fires_the_six_node_callbacks(hadoop, target):
    hadoop.edit_queue(maxContainer={"memory": "2Gi", "vcores": 2}, resourceProfiles={"small": {"memory": "100Mi"}})
    command, jars = launcher()
    source, out = ROOT / "tests/java/StockMaster.java", hadoop.shared / "out"
    launch = Launch(f'{shlex.join(command)} "$HADOOP_CONF_DIR":{shlex.quote(jars)} {source} >>{out}')
    acls = {Access.VIEW: "viewer viewers", Access.MODIFY: "editor"}
    report = await target.yarn.wait(await target.submit(master=launch, keep_containers=True, acls=acls))
    assert (report.final_status, report.attempt.number) == (FinalStatus.SUCCEEDED, 2), report.diagnostics

    said = dict(line.split("=", 1) for line in out.read_text().splitlines())
    left, callbacks = said.pop("left"), said.pop("callbacks").split("|")
    assert re.fullmatch(r"container_\d+_\d+_01_000002 127\.77\S+:8041 <memory:64, vCores:1> 3", left)
    assert said == {
        "maximum": "<memory:2048, vCores:2>",
        "acls": "{VIEW_APP=viewer viewers, MODIFY_APP=editor}",
        "queue": hadoop.name,
        "previous": f"[{left}]",
        "tokens": f"[{left.split()[1]} NMToken]",
        "counted": "[MEMORY, CPU]",
        "types": "[memory-mb:Mi, vcores:]",
        "profiles": "{maximum=<memory:2048, vCores:2>, minimum=<memory:32, vCores:1>, small=<memory:100, vCores:1>}",
        "previous state": "RUNNING",
        "key proves token": "true",
        "user": "owner",
    }
    expected = [
        "status error: Container .* is not handled by this NodeManager",
        "started",
        "status: RUNNING",
        "stopped",
        "start error: The auxService:other does not exist.*",
        "stop error: .*password is wrong.*",
    ]
    assert all(re.fullmatch(*pair) for pair in zip(expected, callbacks, strict=True)), callbacks


async def test_java_reads_reports_nodes_and_queues_through_a_forward(hadoop, target):
    master = await target.managed(
        name="A job", type="SPARK", tags=["nightly"], priority=4, resource=Resource(memory=160, vcores=1)
    )
    await master.register()
    # By a name, where Java looks for its token by the IP.
    forward = f"localhost:{hadoop.ports['client']}"
    environment = hadoop.exported(
        hadoop.run_env(hadoop.kubeconfig_of("owner"), hadoop.folder / "away", "--forward", forward)
    )
    assert "A job" in java(CLI, "application", "-list", environment=environment).stdout
    assert facts(java("StockClient.java", master.id, environment=environment)) == {
        "application": f"A job {hadoop.user_name('owner').replace(':', '/')} SPARK [nightly] RUNNING UNDEFINED 4 false",
        "master": f"master.example 7077 http://127.0.0.1:8088/proxy/{master.id}/ master.example:4040",
        "rest": "DISABLED <Not set> <DEFAULT_PARTITION> UNLIMITED",
        "usage": "1 <memory:256, vCores:1> [memory-mb, vcores]",
        "attempt": "RUNNING 1",
        "container": "RUNNING <memory:160, vCores:1> 8041 GUARANTEED 1",
        "node": "/default-rack <memory:16384, vCores:400> <memory:256, vCores:1> 1 1 0",
        "queue": f"root.{hadoop.name} RUNNING 1.0 1 256 null",
        "queues": "true",
        "rights": "[SUBMIT_APPLICATIONS]",
        "missing": "kubeyarn does not support the method getNewReservation of "
        "org.apache.hadoop.yarn.api.ApplicationClientProtocolPB",
        "killed": "KILLED",
    }
    del environment["HADOOP_TOKEN_FILE_LOCATION"]
    without = java(CLI, "application", "-list", environment=environment, check=False)
    assert "AccessControlException: SIMPLE authentication is not enabled" in without.stderr
    assert "kubeyarn env" in without.stderr


def test_java_finds_its_token_for_an_operator_on_ipv6(idle_hadoop):
    idle_hadoop.operator.start("--address=::1", "--rpc-host=::1")
    environment = idle_hadoop.environment("owner", "create")
    assert "Total Nodes:1" in java("org.apache.hadoop.yarn.client.cli.NodeCLI", "-list", environment=environment).stdout


def test_an_ipv6_pod_has_a_host_that_hadoop_can_split_from_its_port():
    assert site.pod_host("fd00:10::", "team.pod.cluster.local") == "fd00-0010" + "-0000" * 6 + ".team.pod.cluster.local"
    assert site.pod_host("10.0.0.7", "team.pod.cluster.local") == "10.0.0.7"
    for text in ("[fd00::1]:8041", "fd00::1:8041"):
        assert (NodeId.parse(text), str(NodeId.parse(text))) == (NodeId("fd00::1", 8041), "[fd00::1]:8041")


def test_clients_learn_the_operators_limits_on_attempts_and_not_the_old_clusters(hadoop, tmp_path):
    (base := tmp_path / "base").mkdir()
    site_files.write(base / site.YARN_SITE, {site.MAX_ATTEMPTS: "7"})
    hadoop.exported(hadoop.run_env(hadoop.user("owner"), tmp_path / "conf", "--base", base))
    written = site_files.properties(site_files.parse(tmp_path / "conf" / site.YARN_SITE))
    assert (written[site.MAX_ATTEMPTS], written[site.GLOBAL_MAX_ATTEMPTS]) == ("2", "10")
