"""Hadoop's own NodeManager, on loopback."""

import asyncio
import sys

import pytest

from e2e.conformance import driver, queues, suite
from e2e.conformance.target import FOREVER, refused, text_of
from kubeyarn.client import FinalStatus, Launch
from kubeyarn.hadoop.errors import AccessDenied
from kubeyarn.hadoop.ipc.login import Kerberos
from kubeyarn.hadoop.proto import nodes_pb2 as nodes
from tests.harness import node_manager
from tests.harness.hadoop_site import TEMPLATE
from tests.harness.java import java
from tests.harness.kerberos import REALM
from tests.harness.manifests import queue
from tests.harness.node_manager import SETTINGS, SimulatedNodeManager, stock_node_manager
from tests.harness.waiting import until
from tests.harness.web_site import User

pytestmark = pytest.mark.long


def test_the_conformance_rules_hold_on_a_node_manager(idle_web):
    site = idle_web
    for body in (queue("default", submissions={"podTemplate": TEMPLATE}), *queues.manifests(TEMPLATE)):
        site.api.create(body | {"spec": body["spec"] | {"nodeManagers": "Only"}})
    site.operator.start(**driver.SETTINGS | {"nodeManagers": SETTINGS, "nodeExpirySeconds": 15})
    with site.keeping_logs(), stock_node_manager(site) as hadoop:
        users = site.environment("analyst", "create"), site.environment("stranger", "create")
        plan = suite.Plan(*users, site.user_name("stranger"), queues.STEADY, str(site.shared), hadoop.node)
        results = driver.drive([sys.executable], plan, node_manager.actions(site, hadoop))
    assert {rule: each.word for rule, each in results.items() if each.word == "fail"} == {}
    assert {each.word for rule, each in results.items() if rule.startswith("NODE")} == {"pass"}
    assert not site.api.list("Pod")


async def test_logs_are_read_on_the_node_and_then_from_the_store(idle_web):
    site = idle_web
    site.edit(site.name, "YarnQueue", nodeManagers="Only")
    site.operator.start(nodeManagers=SETTINGS)
    with site.keeping_logs(), stock_node_manager(site):
        async with site.targeting() as target:
            reader, told = User(site, "reader", "get"), site.shared / "told"
            script = f"""echo first; seq 400000 >$LOG_DIRS/numbers; echo >{told}.1
                until [ -e {told}.2 ]; do sleep 0.1; done; echo second; echo the cause >$LOG_DIRS/stderr; exit 3"""
            identity = await target.submit(master=Launch(f"({script}) >$LOG_DIRS/stdout"), max_attempts=1)
            await text_of(told.with_suffix(".1"))

            def yarn_logs():
                cli = "org.apache.hadoop.yarn.client.cli.LogsCLI"
                arguments = "-applicationId", identity, "-log_files", "stdout"
                return java(cli, *arguments, environment=reader.environment, jars="hadoop").stdout

            until(lambda: site.api.list("YarnContainer")[0]["status"].get("startTime"))
            assert site.kubeyarn("logs", identity, "--tail", 2)[0] == "400000\nfirst\n"
            assert "first" in yarn_logs()
            following = site.command("logs", identity, "--follow", "--file", "stdout")
            assert following.stdout.readline().endswith("first\n")
            told.with_suffix(".2").touch()
            assert following.communicate(timeout=60)[0].endswith("second\n")
            assert "the cause" in (await target.yarn.wait(identity)).diagnostics

            # The NodeManager is told of the application's end only once the store has the logs.
            until(lambda: not list((site.folder / "node-manager/local/usercache").glob("*/appcache/*")))
            kept = reader.logs(identity)
            assert kept[1, "numbers"] == "".join(f"{each + 1}\n" for each in range(400000)).encode()
            assert kept[1, "console"].endswith(b"400000\nthe cause\nfirst\nsecond\n")
            assert yarn_logs().count("first\nsecond\n") == 1

            many = await target.submit(master=Launch("cd $LOG_DIRS; touch $(seq -f z%g 100 399)"), max_attempts=1)
            await target.yarn.wait(many)
            until(lambda: not list((site.folder / "node-manager/local/usercache").glob("*/appcache/*")))
            assert reader.logs(many)[1, "kubeyarn-left-out"].endswith(b"on: only 256 are kept\n")


async def test_a_node_manager_with_recovery_comes_back_with_its_keys_and_its_containers(idle_web):
    site = idle_web
    site.edit(site.name, "YarnQueue", nodeManagers="Only")
    site.operator.start(nodeManagers=SETTINGS)
    recovery = {"yarn.nodemanager.recovery.enabled": "true", "yarn.nodemanager.recovery.dir": site.folder / "state"}
    with stock_node_manager(site, recovery) as hadoop:
        async with site.targeting() as target:
            master, told = await target.registered(), site.shared / "told"
            container = await master.run(f"until [ -e {told} ]; do sleep 0.1; done; exit 5")
            hadoop.node_manager.kill()
            await asyncio.to_thread(hadoop.start_node_manager)
            until(lambda: site.operator.log.count("has registered") == 2)
            told.touch()
            assert (await master.ending(container)).exit_status == 5
            assert (await master.ending(await master.run("exit 6"))).exit_status == 6


async def test_with_kerberos_a_node_is_known_by_its_principal_and_runs_a_users_job(idle_kerberos, realm):
    site, principal = idle_kerberos, f"nm/_HOST@{REALM}"
    site.edit(site.name, "YarnQueue", nodeManagers="Preferred")
    site.operator.start(nodeManagers=SETTINGS | {"principal": principal}, hadoop={"rpcProtection": ["privacy"]})
    port, keytab = site.ports["node-manager"], realm.keytab("nm/localhost", "HTTP/localhost")
    for caller, why in (
        ("nm", "SIMPLE authentication"),
        (Kerberos(realm.initiator("alice"), site.principal), "not a Node"),
    ):
        async with (stranger := SimulatedNodeManager(port, "127.0.0.1", "localhost", caller=caller)).channel:
            with refused(AccessDenied, saying=why):
                await stranger.register()
    other = SimulatedNodeManager(port, host="localhost", caller=Kerberos(realm.initiator("nm/other"), site.principal))
    async with other.channel:
        answer = await other.register()
    assert answer.node_action == nodes.ACTION_SHUTDOWN and "cannot register the host" in answer.diagnostics_message

    changes = {
        "hadoop.security.authentication": "kerberos",
        "hadoop.rpc.protection": "privacy",
        "hadoop.http.authentication.type": "kerberos",
        "hadoop.http.authentication.kerberos.principal": f"HTTP/localhost@{REALM}",
        "hadoop.http.authentication.kerberos.keytab": keytab,
        "hadoop.http.filter.initializers": "org.apache.hadoop.security.AuthenticationFilterInitializer",
        "yarn.admin.acl": "rm",
        "yarn.resourcemanager.principal": site.principal,
        "yarn.nodemanager.principal": principal,
        "yarn.nodemanager.keytab": keytab,
        "yarn.nodemanager.hostname": "localhost",
    }
    with site.keeping_logs(), stock_node_manager(site, changes, realm.java_variables):
        async with site.targeting_as("alice") as target:
            master = await target.managed()
            await master.register()
            # This needs SPNEGO. A secure NodeManager gives a file's contents only if it has Hadoop's native library.
            reader, container = User(site, "reader", "get"), await master.run("touch $LOG_DIRS/of-$USER; sleep 600")
            until(lambda: "of-alice" in reader.get(f"/ws/v1/kubeyarn/apps/{master.id}/logs/{container.id}").text)
            container = await master.run("exit 7")
            assert (await master.ending(container)).exit_status == 7 and not site.api.list("Pod")
            await master.finish()
            master.exit(0)
            assert (await target.yarn.wait(master.id)).final_status is FinalStatus.SUCCEEDED
        # Anyone who has no ticket may choose any user name, so that user's containers get pods.
        async with site.targeting() as target:
            await (await target.registered()).run(FOREVER)
            assert len(site.api.list("Pod")) == 1
