"""Hadoop's own clients against the operator, and our clients against Hadoop's own daemons, all with Kerberos."""

import asyncio
import os
from unittest import mock

import pytest

from e2e.conformance.hadoop import Hadoop
from e2e.conformance.target import Target, eventually, refused, text_of
from kubeyarn.client import Configuration, Credentials, FinalStatus, Launch, LocalResource, YarnClient
from kubeyarn.hadoop.errors import InvalidToken
from kubeyarn.hadoop.ipc.protection import Protection
from kubeyarn.hadoop.security import delegation
from tests.harness.hadoop_site import TEMPLATE
from tests.harness.java import facts, java
from tests.harness.kerberos import REALM
from tests.harness.secure_hdfs import SecureHdfs, write_files

CLI = "org.apache.hadoop.yarn.client.cli."
RENEW_SECONDS = 8
# Privacy uses all that the other two do, so it alone is among the quick tests.
LEVELS = [pytest.param(each, marks=[] if each is Protection.PRIVACY else pytest.mark.long) for each in Protection]


async def users_environment(site, name, level=Protection.PRIVACY):
    core = {"hadoop.security.authentication": "kerberos", "hadoop.rpc.protection": level}
    old = {"yarn.resourcemanager.principal": f"yarn/_HOST@{REALM}", "yarn.resourcemanager.principal.pattern": "yarn/*"}
    write_files(site.folder / "old", {"core-site.xml": core, "yarn-site.xml": old})
    shared = await asyncio.to_thread(site.shared_configuration, site.folder / "conf", "--base", site.folder / "old")
    return shared | site.realm.kinit(name)


@pytest.mark.parametrize("level", LEVELS)
async def test_java_logs_in_by_ticket_and_by_token(idle_kerberos, level):
    site = idle_kerberos
    site.operator.start(hadoop={"rpcProtection": [level]})
    environment = await users_environment(site, "oozie/gateway", level)
    assert facts(await asyncio.to_thread(java, "KerberosClient.java", site.name, environment=environment)) == {
        "by ticket": "kerberos/alice 65536",
        "renewed": "true",
        "by token": "kerberos/alice 65536",
        "cancelled": "true",
    }


@pytest.mark.long
async def test_the_yarn_command_needs_only_a_ticket_and_fails_at_once_without_one(kerberos):
    def yarn(user, program, *arguments, **options):
        variables = environment | (kerberos.realm.kinit(user) if user else {"KRB5CCNAME": "FILE:/nowhere"})
        return asyncio.to_thread(java, CLI + program, *arguments, environment=variables, jars="hadoop", **options)

    environment = await users_environment(kerberos, "alice")
    with kerberos.keeping_logs():
        async with kerberos.targeting_as("alice") as target:
            mark = kerberos.shared / "mark"
            identity = await target.submit(master=Launch(f"echo the words >$LOG_DIRS/out; echo >{mark}; sleep 600"))
            await text_of(mark)
            assert "the words" in (await yarn("alice", "LogsCLI", "-applicationId", identity, "-am", "1")).stdout
            assert (await yarn("eve", "ApplicationCLI", "application", "-kill", identity, check=False)).returncode
            await yarn("alice", "ApplicationCLI", "application", "-kill", identity)
            assert "the words" in (await yarn("alice", "LogsCLI", "-applicationId", identity)).stdout
            assert "the words" in (await yarn("alice", "LogsCLI", "-applicationId", identity, "-am", "1")).stdout
            denied = await yarn("eve", "LogsCLI", "-applicationId", identity, check=False)
            assert denied.returncode and "the words" not in denied.stdout
            without = await yarn(None, "ApplicationCLI", "application", "-list", check=False)
            assert "only allow secure connections" in without.stderr


@pytest.mark.long
@pytest.mark.parametrize("level", Protection)
async def test_our_client_runs_a_container_on_a_kerberized_hadoop(realm, tmp_path, level):
    principal, keytab = f"yarn/localhost@{REALM}", realm.keytab("yarn/localhost", "HTTP/localhost")
    changes = {"hadoop.security.authentication": "kerberos", "hadoop.rpc.protection": level}
    for daemon in ("yarn.resourcemanager", "yarn.nodemanager"):
        changes |= {f"{daemon}.principal": principal.replace("localhost", "_HOST"), f"{daemon}.keytab": keytab}
        changes |= {f"{daemon}.hostname": "localhost"}
    hadoop = Hadoop(tmp_path, changes, variables=realm.java_variables)
    with hadoop.running(), mock.patch.dict(os.environ, KRB5CCNAME=realm.kinit("alice")["KRB5CCNAME"]):
        async with YarnClient(Configuration.from_environment(hadoop.environment("nobody"))) as yarn:
            target = Target(yarn, yarn, "", "default", tmp_path, "", None, None, None)
            master = await target.managed()
            await master.register()
            assert (await master.ending(await master.run("exit 7"))).exit_status == 7
            await master.finish()
            master.exit(0)
            report = await yarn.wait(master.id)
            assert (report.user, report.final_status) == ("alice", FinalStatus.SUCCEEDED)
            token = await yarn.delegation_token("alice")
            assert await yarn.renew_token(token)
            holding = Configuration(yarn.channel.address, yarn.channel.address, Credentials().add(token))
            async with YarnClient(holding) as job:
                assert (await job.report(master.id)).user == "alice"
            await yarn.cancel_token(token)
            async with YarnClient(holding) as job:
                with refused(InvalidToken):
                    await job.report(master.id)
            await target.clean_up()


@pytest.fixture(scope="module")
def hdfs(realm, tmp_path_factory):
    with SecureHdfs(realm, "localhost", ["only"], RENEW_SECONDS).running(tmp_path_factory.mktemp("hdfs")) as hdfs:
        yield hdfs


@pytest.mark.long
@pytest.mark.parametrize("has_configuration", [True, False], ids=["mounted", "in the image"])
async def test_files_come_from_secure_hdfs_for_as_long_as_the_job_runs(idle_kerberos, hdfs, has_configuration):
    site, paths = idle_kerberos, [f"{folder}/{has_configuration}" for folder in ("/plain", "/zone")]
    site.settings |= hdfs.settings
    site.operator.start(hadoop={"idlePodSeconds": 0})
    if has_configuration:
        main = {"name": "main", "env": [{"name": "HADOOP_CONF_DIR", "value": str(hdfs.conf)}]}
        site.edit_queue(submissions={"podTemplate": {"spec": TEMPLATE["spec"] | {"containers": [main]}}})
    times = facts(hdfs.run("alice", "Tokens.java", site.principal, file := site.folder / "tokens", *paths))
    credentials = Credentials.parse(file.read_bytes())
    resources = {path[1:5]: LocalResource(hdfs.url + path, timestamp=int(times[path])) for path in paths}
    check = f"test $(cat plai zone | grep -cx -e 'the text of {paths[0]}' -e 'the text of {paths[1]}') = 20000"

    async def fetch(master, given):
        [container] = await master.get()
        await master.nodes.start(container, Launch(check, resources=resources, credentials=given))
        return await master.ending(container)

    async with site.targeting_as("alice") as target:
        master = await target.managed(credentials=credentials)
        await master.register()
        await asyncio.sleep(RENEW_SECONDS + 1)
        assert (ending := await fetch(master, credentials)).exit_status == 0, ending.diagnostics
        assert "has no token" in (await fetch(master, None)).diagnostics
        no_key = Credentials({b"hdfs": credentials.find(delegation.HDFS_KIND)}, credentials.secrets)
        assert "zone" in (await fetch(master, no_key)).diagnostics
        await target.yarn.kill(master.id)

        async def is_cancelled():
            return not site.api.within(site.home).list("Secret", "kubeyarn.io/namespace")

        await eventually(is_cancelled)
        for kind in (delegation.HDFS_KIND, delegation.KMS_KIND):
            again = Launch("true", credentials=Credentials().add(credentials.find(kind)))
            assert "unknown token" in (await target.yarn.report(await target.submit(master=again))).diagnostics
