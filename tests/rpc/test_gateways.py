"""Callers with no token, as `--proxy-user` makes them."""

import asyncio
from dataclasses import replace

import pytest

from e2e.conformance.target import refused
from kubeyarn.client import Configuration, Submission, YarnClient
from kubeyarn.hadoop import errors
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from tests.harness.hadoop_site import RBAC
from tests.harness.java import java

CLI = "org.apache.hadoop.yarn.client.cli.ApplicationCLI"
LOOPBACK = {"addresses": ["127.0.0.1/32"]}


def start(site, *gateways):
    site.operator.start(hadoop={"proxyUsers": gateways})
    environment = site.environment("owner", "create")
    subjects = [{"kind": "Group", "name": f"{site.name}-analysts"}]
    binding = {"metadata": {"name": "analysts"}, "roleRef": {"kind": "ClusterRole", "name": f"{site.name}-owner"}}
    site.api.call("POST", f"{RBAC}/namespaces/{site.name}/rolebindings", json=binding | {"subjects": subjects})
    return environment


def calling_as(environment, user):
    return YarnClient(replace(Configuration.from_environment(environment), credentials=tokens.Credentials(), user=user))


async def is_let_in(environment, user):
    async with calling_as(environment, user) as yarn:
        try:
            await yarn.applications()
        except errors.AccessDenied as error:
            assert f"may act for {user!r}" in str(error) and "settings.hadoop.proxyUsers" in str(error)
            return False
    return True


async def test_a_listed_user_has_the_rights_that_kubernetes_gives_them_and_no_more(idle_hadoop):
    site = idle_hadoop
    groups = [f"{site.name}-analysts"]
    environment = start(site, LOOPBACK | {"users": ["ann"], "groups": groups}, LOOPBACK | {"users": ["bob"]})
    async with calling_as(environment, "ann") as ann, calling_as(environment, "bob") as bob:
        identity = await ann.submit(Submission("hers", queue=site.name))
        assert (await ann.report(identity)).user == "ann"
        with refused(errors.AccessDenied, saying="User bob cannot submit"):
            await bob.submit(Submission("his", queue=site.name))
        with pytest.raises(errors.YarnError, match="bob"):
            await bob.kill(identity)
    assert not await is_let_in(environment, "cy")
    async with site.client(environment) as owner:
        assert len(await owner.applications()) == 1


async def test_a_star_leaves_out_kubernetes_own_names_and_another_address_gets_nothing(idle_hadoop):
    elsewhere = {"addresses": ["192.0.2.0/24"], "users": ["system:admin"]}
    environment = start(idle_hadoop, LOOPBACK | {"users": ["*"]}, elsewhere)
    users = "anyone", "system:admin", idle_hadoop.user_name("owner"), f"system:namespace:{idle_hadoop.name}", "a\nb"
    assert [await is_let_in(environment, user) for user in users] == [True, False, False, False, False]


@pytest.mark.parametrize(
    ("spec", "phase", "is_gateway"),
    [
        ({"serviceAccountName": "livy"}, "Running", True),
        ({"serviceAccountName": "livy"}, "Succeeded", False),
        ({"serviceAccountName": "livy", "hostNetwork": True}, "Running", False),
        ({"serviceAccountName": "other"}, "Running", False),
    ],
)
async def test_a_gateway_is_known_by_its_pods_service_account(idle_hadoop, spec, phase, is_gateway):
    site, home = idle_hadoop, idle_hadoop.api.within(idle_hadoop.home)
    environment = start(site, {"serviceAccount": f"{site.home}/livy", "users": ["ann"]})
    home.create(
        {"kind": "Pod", "metadata": {"name": "it"}, "spec": spec | {"containers": [{"name": "c", "image": "i"}]}}
    )
    home.patch(
        "Pod", "it", {"status": {"phase": phase, "podIP": "127.0.0.1", "podIPs": [{"ip": "127.0.0.1"}]}}, "status"
    )
    assert await is_let_in(environment, "ann") is is_gateway


async def test_javas_proxy_user_gets_in_with_or_without_a_token_of_something_else(idle_hadoop):
    environment = start(idle_hadoop, LOOPBACK | {"users": ["ann"]})
    other = Token(identifier=b"id", password=b"password", kind="HDFS_DELEGATION_TOKEN", service="hdfs")
    (file := idle_hadoop.folder / "other").write_bytes(bytes(tokens.Credentials().add(other)))
    del environment["HADOOP_TOKEN_FILE_LOCATION"]
    for user, more, code in (("ann", {}, 0), ("ann", {"HADOOP_TOKEN_FILE_LOCATION": str(file)}, 0), ("bob", {}, 1)):
        variables = environment | more | {"HADOOP_PROXY_USER": user}
        result = await asyncio.to_thread(java, CLI, "application", "-list", environment=variables, check=False)
        assert result.returncode == code, result.stderr
    assert "may act for 'bob'" in result.stderr
