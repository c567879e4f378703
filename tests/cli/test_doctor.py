"""What `kubeyarn doctor` finds with no kubelet. e2e/test_doctor.py has its pods."""

import json

import pytest
from typer.testing import CliRunner

from kubeyarn.cli.doctor import name_nodes
from kubeyarn.cli.main import app
from kubeyarn.hadoop.conf import site_files
from kubeyarn.kube.client.connection import StartError
from tests.harness.waiting import until


def doctor(kubeconfig, *arguments):
    result = CliRunner().invoke(
        app, ["doctor", "--kubeconfig", str(kubeconfig), "-ojson", "--home-namespace=none", *arguments]
    )
    return result.exit_code, {each["check"]: each for each in json.loads(result.stdout)}


def test_before_the_install_it_names_what_is_missing(idle_hadoop):
    site = idle_hadoop
    quota = {"kind": "ResourceQuota", "metadata": {"name": "tight"}, "spec": {"hard": {"pods": "1"}}}
    site.api.create(quota)
    site.api.patch("ResourceQuota", "tight", {"status": {"hard": {"pods": "1"}, "used": {"pods": "1"}}}, "status")
    code, found = doctor(site.plane.kubeconfig, "-n", site.name)
    assert (code, found["rights"]["result"], found[f"a pod in {site.name}"]["mend"]) == (0, "OK", "Give --image.")
    assert found[f"policies in {site.name}"]["seen"] == 'the ResourceQuota "tight" has no pods left'
    assert found["storage"]["seen"] == "there is no default StorageClass"

    code, found = doctor(site.plane.kubeconfig, "-n", site.name, "--image=any")
    assert code == 1 and "exceeded quota" in found[f"a pod in {site.name}"]["seen"]
    code, found = doctor(site.plane.kubeconfig, "-n", "absent")
    assert (code, found["policies in absent"]["mend"]) == (1, "Run: kubectl create namespace absent")
    code, found = doctor(site.user("plain"), "-n", site.name)
    assert code == 1 and "you may not create customresourcedefinitions" in found["rights"]["seen"]
    assert found["storage"]["result"] == "SKIPPED"


def test_its_pod_is_deleted_even_if_the_answer_to_the_create_is_lost(idle_site):
    idle_site.proxy.after_write = lambda method, path: method == "POST" and path.endswith("/pods")
    arguments = "--kubeconfig", str(idle_site.kubeconfig), "--home-namespace=none", "-n", idle_site.name, "--image=any"
    assert CliRunner().invoke(app, ["doctor", *arguments]).exit_code == 1
    assert ("POST", idle_site.api.path("Pod")) in idle_site.proxy.writes
    until(lambda: not idle_site.api.list("Pod"))


@pytest.mark.parametrize(
    ("properties", "found"),
    [
        ({"fs.defaultFS": " hdfs://${host}/ ", "host": "nn.example"}, ["nn.example:8020"]),
        ({"fs.defaultFS": "s3a://bucket"}, []),
        (
            {"fs.defaultFS": "hdfs://ns", "dfs.nameservices": "other, ns"}
            | {"dfs.namenode.rpc-address.ns.a": "a:9000", "dfs.namenode.rpc-address.ns.b": "[fd00::1]:8020"},
            ["a:9000", "[fd00::1]:8020"],
        ),
    ],
)
def test_name_nodes_are_found_in_a_configuration(tmp_path, properties, found):
    site_files.write(tmp_path / "core-site.xml", properties)
    assert name_nodes.addresses(tmp_path, []) == found


@pytest.mark.parametrize("given", ["", "host:port", "host:99999", "${unset}:8020", "fd00::1"])
def test_a_name_node_that_is_no_address_is_refused(given):
    with pytest.raises(StartError, match="is not HOST or HOST:PORT"):
        name_nodes.addresses(None, [given])
