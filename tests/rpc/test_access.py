"""Every port is closed to all but the right token."""

import base64
import hmac
import json
import stat
from dataclasses import replace
from pathlib import Path

import pytest

from e2e.conformance.target import refused, text_of
from kubeyarn.client import (
    Access,
    ApplicationId,
    ApplicationState,
    ContainerState,
    Launch,
    Submission,
    YarnClient,
    YarnError,
)
from kubeyarn.hadoop import convert, errors
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from kubeyarn.hadoop.security.tokens import Credentials
from tests.harness import manifests
from tests.harness.control_plane import DIRECTORY_GROUPS, write_kubeconfig
from tests.harness.hadoop_site import RBAC, TEMPLATE
from tests.harness.java import java
from tests.harness.waiting import says, until

REFUSALS = errors.InvalidToken, errors.SaslFailure


async def call(address, caller, method, request=None):
    async with Channel(address, caller) as channel:
        return await channel.call(method, request or method.request())


async def tokens_in(path):
    return Credentials.parse(base64.b64decode(await text_of(path)))


async def test_no_port_takes_a_missing_forged_or_foreign_token(target):
    master, other = await target.registered(), await target.registered()
    container, foreign = await master.run(), await other.run()
    configuration = target.yarn.configuration
    client, scheduler, node = target.yarn.channel.caller, master.channel.caller, master.nodes.tokens[container.node]
    renamed = records.MasterIdentifier(app_attempt_id=convert.from_attempt_id(other.attempt), key_id=0)
    wrong = [
        other.nodes.tokens[foreign.node],
        container.message.container_token,
        Token(identifier=renamed.SerializeToString(), password=scheduler.password),
        Token(identifier=b"\xff\xff", password=b""),
    ]
    for address, method, right in (
        (configuration.client_address, protocols.METRICS, client),
        (configuration.scheduler_address, protocols.ALLOCATE, scheduler),
        ((container.node.host, container.node.port), protocols.STATUSES, node),
    ):
        with refused(errors.AccessDenied):
            await call(address, "root", method)
        forged = Token(identifier=right.identifier, password=bytes(32))
        for token in (forged, *wrong, *(each for each in (client, scheduler, node) if each is not right)):
            with refused(*REFUSALS):
                await call(address, token, method)
    await master.allocate()
    assert (await master.nodes.status(container)).state is ContainerState.RUNNING


async def test_an_expired_token_is_refused(hadoop, target):
    """The derivation is spelled out, since a change to it would void the tokens that users hold."""
    root = base64.b64decode(hadoop.api.within(hadoop.home).get("Secret", "kubeyarn-keys")["data"]["root"])

    def token(max_date):
        identifier = records.DelegationIdentifier(owner="someone", max_date=max_date)
        return tokens.issue(tokens.CLIENT_KIND, hmac.digest(root, b"RM_DELEGATION_TOKEN", "sha256"), identifier)

    address = target.yarn.configuration.client_address
    await call(address, token(2**50), protocols.METRICS)
    with refused(errors.InvalidToken, saying="run kubeyarn env again"):
        await call(address, token(1), protocols.METRICS)


async def test_a_master_gets_a_narrow_token_that_ends_with_its_attempt(target):
    other, master = await target.registered(), await target.managed(keep_containers=True)
    await master.register()
    worker = await master.run()
    narrow = replace(target.yarn.configuration, credentials=await tokens_in(master.folder / "01.token"))
    async with YarnClient(narrow) as yarn:
        assert (await yarn.report(master.id)).message.host == "master.example"
        assert [each.id for each in await yarn.applications()] == [master.id]
        with refused(YarnError, saying="only its own application"):
            await yarn.report(other.id)
        with refused(YarnError, saying="MODIFY_APP"):
            await yarn.kill(other.id)
        with refused(errors.AccessDenied, saying="only its own application"):
            await yarn.submit(Submission("child", queue=target.queue), await target.yarn.new_application())
        master.exit(1)
        successor = await master.successor()
        with refused(errors.InvalidToken):
            await yarn.report(master.id)
    await successor.register()
    assert (await successor.nodes.status(worker)).state is ContainerState.RUNNING
    with refused(errors.InvalidToken, saying="a later attempt"):
        await master.nodes.stop(worker)


async def test_the_submitters_token_reaches_no_container_and_no_secret_reaches_a_resource(hadoop, target):
    yarn, folder = target.yarn, target.folder()
    mine, theirs = yarn.channel.caller, Token(identifier=b"id", password=b"hdfs-password", kind="HDFS", service="")
    carried = bytes(Credentials(secrets={b"shuffle": b"key"}).add(mine, theirs))
    dump = f"base64 -w0 $HADOOP_TOKEN_FILE_LOCATION >{folder}/$NAME; echo >>{folder}/$NAME; sleep 600"
    identity = await yarn.new_application()
    context = Submission("job", Launch(dump, {"NAME": "master", "KEY": "env-password"}), queue=target.queue).to_message(
        identity
    )
    context.am_container_spec.tokens = carried
    await yarn.channel.call(protocols.SUBMIT, calls.SubmitRequest(application_submission_context=context))
    held = await tokens_in(folder / "master")
    assert held.find("HDFS") == theirs and held.secrets == {b"shuffle": b"key"}
    assert held.find(tokens.CLIENT_KIND).password != mine.password

    outside = await target.registered()
    [container], request = await outside.get(), calls.StartRequest()
    start = request.start_container_request.add(container_token=container.message.container_token)
    start.container_launch_context.CopyFrom(Launch(dump, {"NAME": "worker"}).to_message())
    start.container_launch_context.tokens = carried
    await call(
        (container.node.host, container.node.port), outside.nodes.tokens[container.node], protocols.START, request
    )
    assert list((await tokens_in(folder / "worker")).tokens.values()) == [theirs]

    seen = json.dumps([hadoop.api.list(kind) for kind in ("YarnApplication", "YarnContainer", "Pod", "Event")])
    seen += hadoop.operator.log + "".join(run.output("agent") for run in hadoop.kubelet.runs.values())
    seen += json.dumps(hadoop.api.call("GET", "/apis/certificates.k8s.io/v1/certificatesigningrequests"))
    assert "-password" not in seen and "base64" not in seen
    for request in hadoop.api.call("GET", "/apis/certificates.k8s.io/v1/certificatesigningrequests")["items"]:
        assert mine.password not in base64.b64decode(
            request["metadata"].get("annotations", {}).get("kubeyarn.io/pass", "")
        )

    home = hadoop.api.within(hadoop.home)
    keys = ["kubeyarn-keys", "kubeyarn-logs", "kubeyarn-shuffle"]
    assert len(home.list("Secret")) == len(keys) + 2
    await yarn.kill(identity)
    hadoop.operator.kill()
    hadoop.api.delete("YarnApplication", hadoop.resource_of(outside.id))
    await target.restart()
    until(lambda: [each["metadata"]["name"] for each in home.list("Secret")] == keys)


async def test_kubernetes_rights_decide_who_submits_and_who_owns_an_applied_application(hadoop, target):
    with refused(errors.AccessDenied, saying=f'create yarnapplications in namespace "{hadoop.name}"'):
        await target.stranger.submit(Submission("job", queue=target.queue))
    assert hadoop.leftovers() == []

    hadoop.submit(unmanaged=True, protocol="Hadoop", podTemplate=TEMPLATE)
    status = hadoop.application(attemptState="LAUNCHED", user=f"system:namespace:{hadoop.name}")
    identity = ApplicationId.parse(status["applicationId"])
    assert not (await target.yarn.report(identity)).message.HasField("am_rm_token")
    async with hadoop.client(hadoop.environment("editor", "get", "patch")) as editor:
        assert (await editor.as_master(identity)).credentials.find(tokens.MASTER_KIND)
        submitted = await target.submit()
        assert not (await editor.report(submitted)).message.HasField("am_rm_token")
        await editor.kill(submitted)
    hadoop.application(hadoop.resource_of(submitted), state="KILLED", diagnostics=says(hadoop.user_name("editor")))


@pytest.mark.parametrize("setting", [{"aclsEnabled": False}, {"adminAcl": " system:serviceaccounts"}])
async def test_with_acls_off_or_as_an_admin_anyone_kills_anything(hadoop, target, setting):
    identity = await target.submit()
    hadoop.operator.restart(hadoop=setting)
    await target.stranger.kill(identity)
    assert (await target.yarn.report(identity)).state is ApplicationState.KILLED


async def test_a_user_with_hundreds_of_groups_has_them_all_in_a_short_token_across_a_restart(hadoop, target):
    hadoop.user("maker", "create")
    role = {"kind": "ClusterRole", "name": f"{hadoop.name}-maker"}
    subject = {"kind": "Group", "name": DIRECTORY_GROUPS[-1]}
    binding = {"metadata": {"name": f"{hadoop.name}-group"}, "roleRef": role, "subjects": [subject]}
    hadoop.api.call("POST", f"{RBAC}/clusterrolebindings", json=binding)
    plane = hadoop.plane
    kubeconfig = write_kubeconfig(
        hadoop.folder / "many.kubeconfig", plane.server, f"{plane.token}-directory", plane.authority
    )
    environment, _ = (hadoop.exported(hadoop.run_env(kubeconfig, hadoop.folder / each)) for each in ("many", "again"))
    assert len(plane.api.within(hadoop.home).list("Secret", "kubeyarn.io/claims")) == 1
    listed, other = await target.submit(acls={Access.MODIFY: f" {DIRECTORY_GROUPS[300]}"}), await target.submit()
    hadoop.operator.restart()
    shown = java("org.apache.hadoop.yarn.client.cli.ApplicationCLI", "application", "-list", environment=environment)
    assert str(listed) in shown.stdout
    async with hadoop.client(environment) as yarn:
        await yarn.kill(listed)
        with pytest.raises(YarnError):
            await yarn.kill(other)
        own = await yarn.submit(Submission("own", Launch("true"), queue=hadoop.name))
        assert (await yarn.report(own)).user == "from-directory"


async def test_a_copy_of_a_submitted_application_gets_neither_its_owner_nor_its_launch(hadoop, target):
    name = hadoop.resource_of(await target.submit(master=Launch("sleep 600")))
    body = hadoop.api.get("YarnApplication", name)
    hadoop.api.create(
        manifests.resource("YarnApplication", "copy", body["spec"], annotations=body["metadata"]["annotations"])
    )
    copy = hadoop.application("copy", state="FAILED", diagnostics=says("no submission stands behind it"))
    hadoop.api.create(manifests.resource("YarnApplication", "bare", body["spec"]))
    hadoop.application("bare", state="FAILED", diagnostics=says("has no command"))
    assert copy["user"].startswith("system:namespace:") and copy["applicationId"] != body["status"]["applicationId"]
    hadoop.api.create(manifests.container("claim", name, "true", grant={"priority": 0, "allocationRequestId": 0}))
    hadoop.container("claim", exitStatus=-1000, diagnostics=says("only the operator may set"))


def test_env_keeps_the_token_private_and_out_of_what_spark_ships(hadoop):
    environment = hadoop.environment("someone")
    folder, token = Path(environment["HADOOP_CONF_DIR"]), Path(environment["HADOOP_TOKEN_FILE_LOCATION"])
    assert stat.S_IMODE(token.stat().st_mode) == 0o600
    assert [each.name for each in folder.iterdir() if each.is_file()] == ["yarn-site.xml"]

    kubeconfig = hadoop.kubeconfig_of("someone")
    hadoop.exported(hadoop.run_env(kubeconfig, folder, "--hours=1"))
    said = records.DelegationIdentifier.FromString(
        Credentials.parse(token.read_bytes()).find(tokens.CLIENT_KIND).identifier
    )
    assert (said.owner, said.max_date - said.issue_date) == (hadoop.user_name("someone"), 3_600_000)

    (folder / "yarn-site.xml").write_text("<configuration/>")
    for result, words in (
        (hadoop.run_env(kubeconfig, folder), "would be lost"),
        (hadoop.run_env(kubeconfig, "--forward", "host"), "is not PORT or HOST:PORT"),
        (hadoop.run_env(hadoop.kubeconfig_of("default"), folder), "rpc.tokenSubjects"),
    ):
        assert result.exit_code != 0 and words in result.stderr and not result.stdout
    assert (folder / "yarn-site.xml").read_text() == "<configuration/>"
