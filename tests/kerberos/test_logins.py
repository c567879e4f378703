"""Users who come with a Kerberos ticket, on the client port and on the web port."""

import asyncio
import os
import shutil
from unittest import mock

import pytest

from e2e.conformance.target import refused
from kubeyarn.client import Access, ApplicationState, Configuration, Credentials, Launch, Submission, YarnClient
from kubeyarn.hadoop import convert
from kubeyarn.hadoop import kerberos as library
from kubeyarn.hadoop.errors import AccessDenied, InvalidToken, SaslFailure, YarnError
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.ipc.login import Kerberos
from kubeyarn.hadoop.ipc.protection import Protection
from kubeyarn.hadoop.proto.calls_pb2 import OneApplication
from kubeyarn.hadoop.proto.records_pb2 import ClientToMasterIdentifier
from kubeyarn.hadoop.security import tokens
from tests.harness.kerberos import REALM, krb5_conf
from tests.harness.secure_hdfs import write_files
from tests.harness.waiting import until
from tests.harness.web_site import User

APPS = "/ws/v1/cluster/apps"
TOKEN = "/ws/v1/cluster/delegation-token"


def stored_tokens(site):
    return site.api.within(site.home).list("Secret", "kubeyarn.io/delegation-token")


async def name_at_master(channel, identity):
    answer = await channel.call(
        protocols.APPLICATION, OneApplication(application_id=convert.from_application_id(identity))
    )
    return tokens.read(ClientToMasterIdentifier, answer.application_report.client_to_am_token.identifier).client_name


async def test_a_principal_is_a_user_for_rbac_and_acls_at_each_protection_and_a_proxy_user_acts_for_some(kerberos):
    async with kerberos.targeting_as("alice") as target:
        master = await target.registered(acls={Access.VIEW: "carol"})
        assert kerberos.application(kerberos.resource_of(master.id))["user"] == "kerberos:alice"
        assert (await master.ending(await master.run('test "$USER" = alice'))).exit_status == 0
        for level in Protection:
            async with kerberos.as_principal("carol", protections=(level,)) as carol:
                assert (await carol.report(master.id)).diagnostics != "N/A"
                with refused(YarnError, saying="kerberos:carol cannot perform operation MODIFY_APP"):
                    await carol.kill(master.id)
        assert (await target.stranger.report(master.id)).diagnostics == "N/A"
        reader = await asyncio.to_thread(User, kerberos, "reader", "get")
        async with kerberos.as_principal("carol") as carol:
            assert await name_at_master(carol.channel, master.id) == "carol"
        async with Channel(carol.channel.address, tokens.from_text(reader.token)) as channel:
            assert await name_at_master(channel, master.id) == f"kubernetes:{reader.name}"
        assert kerberos.call("GET", f"{APPS}?user=alice", headers=await kerberos.negotiating("alice")).json()["apps"]
        with refused(AccessDenied, saying="User kerberos:eve cannot submit"):
            await target.stranger.submit(Submission("job", queue=kerberos.name))
        for name, other in (("oozie/gateway", "bob"), ("eve", "alice"), ("eve", f"alice@{REALM}")):
            async with kerberos.as_principal(name, other) as impostor:
                with refused(AccessDenied, saying=f"{name}@{REALM} is not allowed to impersonate"):
                    await impostor.kill(master.id)
        async with kerberos.as_principal("oozie/gateway", "alice") as oozie:
            await oozie.kill(master.id)
        assert "killed by user kerberos:alice" in (await target.yarn.report(master.id)).diagnostics


async def test_the_shared_configuration_and_a_ticket_are_all_that_a_user_needs(idle_kerberos, tmp_path):
    site = idle_kerberos
    site.operator.start(hadoop={"rpcProtection": ["privacy"]})
    environment = await asyncio.to_thread(site.shared_configuration, tmp_path / "conf")
    assert {each.name for each in (tmp_path / "conf").iterdir()} == {"yarn-site.xml"}
    with mock.patch.dict(os.environ, KRB5CCNAME=f"FILE:{tmp_path}/none"):
        async with site.client(environment) as yarn:
            with refused(SaslFailure, saying="run kinit"):
                await yarn.applications()
    with mock.patch.dict(os.environ, KRB5CCNAME=site.realm.kinit("alice")["KRB5CCNAME"]):
        async with site.client(environment) as yarn:
            assert yarn.configuration.protections == (Protection.PRIVACY,)
            job = Submission(
                "job",
                Launch('grep -A1 rpc.protection "$HADOOP_CONF_DIR"/*.xml | grep -q privacy; exit $((7+$?))'),
                queue=site.name,
                max_attempts=1,
            )
            assert "exit status 7" in (await yarn.wait(await yarn.submit(job))).diagnostics
    async with site.as_principal("alice", protections=(Protection.INTEGRITY,)) as yarn:
        with refused(SaslFailure, saying="hadoop.rpc.protection=integrity, and the server takes only privacy"):
            await yarn.applications()
    async with YarnClient(site.configuration(principal=None)) as yarn:
        with refused(AccessDenied, saying="Available:[TOKEN, KERBEROS]. Run kinit"):
            await yarn.applications()


async def test_a_new_keytab_is_used_at_once_and_an_old_one_is_named(kerberos):
    async def call():
        async with kerberos.as_principal("alice") as yarn:
            await yarn.applications()

    await call()
    kerberos.realm.change_key(kerberos.service)
    with refused(SaslFailure, saying="the keytab is out of date"):
        await call()
    kerberos.realm.keytab(kerberos.service, path=kerberos.folder / "new").replace(kerberos.keytab)
    await call()


async def test_a_wrong_principal_realm_or_clock_is_named(kerberos, tmp_path):
    realm = kerberos.realm

    async def call(initiator, server=kerberos.principal):
        async with kerberos.as_principal("alice") as yarn:
            yarn.channel.caller = Kerberos(initiator, server)
            await yarn.applications()

    with refused(SaslFailure, saying=f"has the principal '{kerberos.service}', and yarn/old@{REALM} was expected"):
        await call(realm.initiator("alice"), f"yarn/old@{REALM}")
    with refused(SaslFailure, saying="krbtgt/OTHER.TEST"):
        await call(realm.initiator("alice"), f"{kerberos.service}@OTHER.TEST")
    with refused(SaslFailure, saying="see that the keytab has a key of that principal"):
        await call(library.Initiator(f"bob@{REALM}", realm.keytab("alice")))
    # A ticket that is used later than the server's tolerance looks like one from a client whose clock is behind.
    (strict := tmp_path / "krb5.conf").write_text(krb5_conf("unused").replace("\n", "\n  clockskew = 1\n", 1))
    ticket = (await realm.initiator("alice").initiate(kerberos.principal)).token
    await asyncio.sleep(2.1)
    with mock.patch.dict(os.environ, KRB5_CONFIG=str(strict)), refused(SaslFailure, saying="the clocks of the client"):
        library.Acceptor(kerberos.principal, kerberos.keytab).accept(ticket)


@pytest.mark.parametrize("fault", ["missing", "of another", "garbled"])
def test_the_operator_does_not_start_with_a_wrong_keytab(idle_kerberos, fault):
    site = idle_kerberos
    site.keytab.unlink()
    if fault == "of another":
        shutil.copy(site.realm.keytab("alice"), site.keytab)
    elif fault == "garbled":
        site.keytab.write_text("BQIAAABHAAIA")
    site.operator.spawn()
    assert site.operator.wait() == 1
    assert f"find a key of {site.principal} in the keytab {site.keytab}" in site.operator.log


async def test_a_delegation_token_outlives_a_restart_until_its_renewer_or_its_owner_cancels_it(kerberos):
    def holding(token):
        return YarnClient(kerberos.configuration(credentials=Credentials().add(token), principal=None, patience=30))

    alice, oozie, eve = (kerberos.as_principal(name, patience=30) for name in ("alice", "oozie", "eve"))
    async with alice, oozie, eve:
        kept, cancelled = [await alice.delegation_token(f"oozie/gateway@{REALM}") for _ in range(2)]
        for call in (eve.renew_token, eve.cancel_token, alice.renew_token):
            with refused(AccessDenied, saying="may not"):
                await call(kept)
        forged = type(kept)(identifier=kept.identifier, password=b"guess", kind=kept.kind, service="")
        with refused(InvalidToken, saying="not a delegation token of this cluster"):
            await alice.cancel_token(forged)
        await alice.cancel_token(cancelled)
        await asyncio.to_thread(kerberos.operator.restart)
        async with holding(cancelled) as late:
            with refused(InvalidToken, saying="was cancelled"):
                await late.applications()
        async with holding(kept) as job:
            identity = await job.submit(Submission("job", queue=kerberos.name))
            assert (await job.report(identity)).user == "kerberos:alice"
            with refused(AccessDenied, saying="only with a Kerberos ticket"):
                await job.delegation_token()
            assert await oozie.renew_token(kept)
            await oozie.cancel_token(kept)
            with refused(InvalidToken, saying="was cancelled"):
                await job.applications()
    assert not stored_tokens(kerberos)


async def test_a_token_that_is_not_renewed_expires_and_a_user_may_have_only_so_many(idle_kerberos):
    site = idle_kerberos
    site.settings["tokenRenewSeconds"] = 4
    site.operator.constants["kubeyarn.kube.backend.delegation_tokens.MAX_FOR_AN_OWNER"] = 1
    site.operator.start(resyncSeconds=1)
    async with site.as_principal("alice") as alice:
        token = await alice.delegation_token("alice")
        with refused(YarnError, saying="a user may have 1 delegation tokens"):
            await alice.delegation_token("alice")
        await asyncio.to_thread(until, lambda: not stored_tokens(site))
        with refused(InvalidToken, saying="has expired"):
            await alice.renew_token(token)


async def test_a_launcher_submits_with_the_token_that_it_was_given_which_ends_with_it(idle_kerberos):
    site = idle_kerberos
    site.settings["tokenRenewSeconds"] = 6
    site.operator.start()
    (script := site.shared / "launcher.py").write_text(
        "import asyncio, time\nfrom kubeyarn.client import *\ntime.sleep(7)\n"
        f"asyncio.run(YarnClient().submit(Submission('child', queue='{site.name}')))\n"
    )
    async with site.as_principal("oozie", "alice") as oozie:
        token = await oozie.delegation_token(site.principal)
        launch = Launch(f"python3 {script}; exit $((7+$?))", credentials=Credentials().add(token))
        ended = await oozie.wait(await oozie.submit(Submission("launcher", launch, queue=site.name, max_attempts=1)))
        assert "exit status 7" in ended.diagnostics
        [child] = await oozie.applications(states=[ApplicationState.ACCEPTED])
        assert (child.name, child.user) == ("child", "kerberos:alice")
    await asyncio.to_thread(until, lambda: not stored_tokens(site))


async def test_the_web_port_takes_a_ticket_once_and_then_its_cookie(kerberos):
    async with kerberos.targeting_as("alice") as target:
        identity, running = await target.submit(), await target.submit()
    state, kill = f"{APPS}/{identity}/state", {"json": {"state": "KILLED"}}
    asked = kerberos.call("GET", APPS)
    assert (asked.status_code, asked.headers["WWW-Authenticate"]) == (401, "Negotiate")
    assert kerberos.call("PUT", state, headers=await kerberos.negotiating("eve"), **kill).status_code == 403
    first = kerberos.call("GET", APPS, headers=(ticket := await kerberos.negotiating("oozie")))
    assert first.ok and first.headers["WWW-Authenticate"].startswith("Negotiate ")
    assert "replay" in kerberos.call("GET", APPS, headers=ticket).text
    assert kerberos.call("GET", APPS, headers={"Authorization": "Negotiate " + "A" * 60_000}).status_code == 401
    cookie = {"Cookie": first.headers["Set-Cookie"].partition(";")[0]}
    assert "impersonate bob" in kerberos.call("PUT", f"{state}?doAs=bob", headers=cookie, **kill).text
    assert kerberos.call("PUT", f"{state}?doAs=alice", headers=cookie, **kill).json() == {"state": "KILLED"}
    assert (await asyncio.to_thread(User, kerberos, "other")).get(f"{APPS}?doAs=alice").status_code == 403

    assert kerberos.call("GET", "/login").status_code == 401
    signed_in = kerberos.call("GET", "/login?next=/cluster/apps", headers=await kerberos.negotiating("alice"))
    assert signed_in.headers["Location"] == "/cluster/apps"
    assert "kerberos:alice" in kerberos.call("GET", "/cluster/apps", cookies=signed_in.cookies).text
    # Another site can lead a browser to show its ticket, so a browser never gets a master's page on our own origin.
    browser = await kerberos.negotiating("alice") | {"User-Agent": "Mozilla/5.0"}
    led = kerberos.call("GET", f"/proxy/{running}/jobs/job/kill", headers=browser)
    assert led.headers["Location"].startswith(f"http://{kerberos.resource_of(running)}.localhost")


async def test_delegation_tokens_by_rest_and_a_token_for_logs_that_no_job_gets(kerberos):
    async def call(method, path, name="alice", token=None, **options):
        headers = await kerberos.negotiating(name) | ({"Hadoop-YARN-RM-Delegation-Token": token} if token else {})
        return kerberos.call(method, path, headers=headers, **options)

    issued = (await call("POST", TOKEN, json={"renewer": "oozie"})).json()
    assert (issued["owner"], issued["renewer"], issued["kind"]) == ("kerberos:alice", "oozie", tokens.CLIENT_KIND)
    by_token = {"Hadoop-YARN-RM-Delegation-Token": issued["token"]}
    assert kerberos.call("GET", APPS, headers=by_token).ok
    assert kerberos.call("POST", TOKEN, headers=by_token, json={"renewer": "oozie"}).status_code == 403
    renewed = await call("POST", f"{TOKEN}/expiration", "oozie", issued["token"])
    assert issued["expiration-time"] < renewed.json()["expiration-time"] < issued["max-validity"]
    assert (await call("DELETE", TOKEN, "eve", issued["token"])).status_code == 403
    assert (await call("DELETE", TOKEN, "alice", issued["token"])).ok
    assert kerberos.call("GET", APPS, headers=by_token).status_code == 401

    text = (await call("GET", "/webhdfs/v1/?op=GETDELEGATIONTOKEN")).json()["Token"]["urlString"]
    assert kerberos.call("GET", f"/webhdfs/v1/?op=GETHOMEDIRECTORY&delegation={text}").ok
    assert not kerberos.call("GET", f"/webhdfs/v1/?op=GETDELEGATIONTOKEN&delegation={text}").ok
    assert kerberos.call("GET", APPS, headers={"Authorization": f"Bearer {text}"}).status_code == 401
    launch = Launch(
        "! grep -q WEBHDFS container_tokens; exit $((7+$?))", credentials=Credentials().add(tokens.from_text(text))
    )
    async with kerberos.targeting_as("alice") as target:
        assert (
            "exit status 7" in (await target.yarn.wait(await target.submit(master=launch, max_attempts=1))).diagnostics
        )


def test_a_secure_configuration_must_name_the_principal(tmp_path):
    core = {"hadoop.security.authentication": "Kerberos", "hadoop.rpc.protection": " Privacy, integrity "}
    write_files(tmp_path, {"core-site.xml": core, "yarn-site.xml": {"yarn.resourcemanager.hostname": "rm"}})
    with pytest.raises(YarnError, match=r"must set yarn\.resourcemanager\.principal"):
        Configuration.from_environment({"HADOOP_CONF_DIR": str(tmp_path)})
