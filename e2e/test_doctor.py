import json

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import IMAGE, cluster, leftovers


def doctor(*arguments):
    result = cluster("exec", "kubeyarn", "doctor", "-o", "json", *arguments, check=False)
    found = json.loads(result.stdout or pytest.fail(result.stderr))
    return result.returncode, [f"{each['result']} {each['seen']}. {each['mend']}" for each in found]


def failures(found):
    return [each for each in found if each.startswith("FAILED")]


def test_doctor_passes_a_sound_install_and_runs_a_first_container():
    code, found = doctor("--name-node", "kubeyarn.kubeyarn-system.svc:8088")
    assert code == 0 and all(each.startswith("OK") for each in found), found
    assert 'has run in queue "default"' in found[-1]
    assert "OK pods reach kubeyarn.kubeyarn-system.svc:8031. " in found


@pytest.mark.long
def test_doctor_before_the_install_tries_the_image_and_the_name_nodes(tmp_path):
    before = "--home-namespace", "elsewhere"
    name_nodes = {"a": "nowhere.default.svc:8020", "b": "kubeyarn-proxy.kubeyarn-system.svc:8020"}
    (tmp_path / "hdfs-site.xml").write_text(
        estate.xml({f"dfs.namenode.rpc-address.ns.{name}": each for name, each in name_nodes.items()})
    )
    code, found = doctor(*before, "--image", IMAGE, "--base", tmp_path)
    unknown, closed = failures(found)
    assert code == 1 and "cannot resolve nowhere.default.svc" in unknown and f"cannot reach {name_nodes['b']}" in closed
    [unpulled] = failures(doctor(*before, "--image", "localhost/absent:1")[1])
    assert "cannot be pulled" in unpulled and "imagePullSecrets" in unpulled
    assert not leftovers()


@pytest.mark.long
def test_doctor_finds_a_namespace_that_denies_egress_and_a_queue_that_is_missing(temporary):
    [missing] = failures(doctor("--queue", "absent")[1])
    assert '"absent"' in missing
    only_dns = {"podSelector": {}, "policyTypes": ["Egress"], "egress": [{"ports": [{"port": 53, "protocol": "UDP"}]}]}
    temporary(
        {"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": {"name": "dns"}, "spec": only_dns}
    )
    code, found = doctor("--timeout", "30")
    assert code == 1 and "allow egress to it" in failures(found)[0] and "an application is" in failures(found)[-1]
