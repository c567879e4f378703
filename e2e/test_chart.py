import json

import pytest
import yaml

from kubeyarn.runtime.installation import FIELD_MANAGER
from tests.harness import manifests
from tests.harness.checkout import ROOT
from tests.harness.kind.kubectl import (
    HOME,
    IMAGE,
    UNTIL_TOLD,
    apply,
    cluster,
    container,
    get,
    items,
    kubectl,
    leftovers,
    status,
    submit,
    wait,
)
from tests.harness.manifests import group

OPERATOR = "system:serviceaccount:kubeyarn-system:kubeyarn"
MASTER = "system:serviceaccount:default:kubeyarn-master"


def helm(*arguments, **options):
    return cluster("exec", "helm", *arguments, **options)


def outdate_the_queue_crd():
    """Leaves it as an older version's hook would have."""
    crd = yaml.safe_load((ROOT / "crds/yarnqueues.yaml").read_text())
    del crd["spec"]["versions"][0]["additionalPrinterColumns"][0]
    kubectl("apply", "--server-side", f"--field-manager={FIELD_MANAGER}", "-f", "-", stdin=json.dumps(crd))


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("settings.leaseSecs=1", "leaseSecs"),
        ("settings.capacity.memory=512m", "capacity"),
        ("image.pullPolicy=Sometimes", "pullPolicy"),
        ("logs.url=s3://bucket,logs.volume.hostPath.path=/logs,history.databaseSecret=db", "remove it"),
        ("namespaces={kubeyarn-system}", "the operator's own"),
    ],
)
def test_chart_refuses_wrong_values(value, words):
    result = helm("template", "kubeyarn", "charts/kubeyarn", *HOME, "--set", value, check=False)
    assert result.returncode != 0
    assert words in result.stderr


def test_chart_without_rpc_has_none_of_its_ports_or_rights():
    # An upgrade that reuses an older release's values has no `rpc` at all.
    for value in ("rpc.enabled=false", "rpc=null"):
        rendered = helm("template", "kubeyarn", "charts/kubeyarn", *HOME, "--set", value).stdout
        assert not [word for word in ("8032", "secrets", "NetworkPolicy", "tokenreviews") if word in rendered]


def test_chart_gives_the_history_a_claim_unless_both_it_and_the_logs_are_elsewhere():
    def claims(values):
        rendered = yaml.safe_load_all(helm("template", "kubeyarn", "charts/kubeyarn", *HOME, "--set", values).stdout)
        found = (each for each in rendered if each and each["kind"] == "PersistentVolumeClaim")
        return {each["metadata"]["name"]: each["spec"]["resources"]["requests"]["storage"] for each in found}

    assert claims("history=null") == {"kubeyarn-logs": "20Gi"}
    assert claims("logs.url=s3://bucket") == {"kubeyarn-history": "5Gi"}
    assert claims("logs.url=s3://bucket,history.databaseSecret=db") == {}


def test_chart_offers_a_service_monitor_alerts_and_a_dashboard():
    values = "metrics.serviceMonitor=true,metrics.alerts=true,metrics.dashboard=true,metrics.labels.release=mine"
    rendered = yaml.safe_load_all(helm("template", "kubeyarn", "charts/kubeyarn", *HOME, "--set", values).stdout)
    made = {each["kind"]: each for each in rendered if each and each["metadata"]["labels"].get("release") == "mine"}
    assert made["ServiceMonitor"]["spec"]["endpoints"] == [{"port": "metrics"}]
    assert made["PrometheusRule"]["spec"] == yaml.safe_load((ROOT / "charts/kubeyarn/files/alerts.yaml").read_text())
    assert json.loads(made["ConfigMap"]["data"]["kubeyarn.json"])["uid"] == "kubeyarn"


def test_chart_is_clean_and_runs_under_pod_security_restricted():
    helm("lint", "--strict", "charts/kubeyarn", *HOME)
    assert get("namespace/kubeyarn-system")["metadata"]["labels"]["pod-security.kubernetes.io/enforce"] == "restricted"
    assert kubectl(*HOME, "exec", "deployment/kubeyarn", "--", "id", "-u").stdout == "10001\n"
    assert (
        kubectl("get", "--raw", "/api/v1/namespaces/kubeyarn-system/services/kubeyarn:http/proxy/readyz").stdout
        == "ok\n"
    )


def test_chart_grants_no_more_than_is_needed():
    rights = {
        (OPERATOR, "create pods -n default"): True,
        (OPERATOR, "create pods -n kube-system"): False,
        (OPERATOR, "create pods -n kubeyarn-system"): True,  # These are placeholders.
        (OPERATOR, "create networkpolicies -n default"): False,
        (OPERATOR, "get secrets -n default"): False,
        (OPERATOR, "create pods --subresource=exec -n default"): False,
        (OPERATOR, "get secrets -n kubeyarn-system"): True,
        (OPERATOR, "create yapp -n kube-system"): False,
        (OPERATOR, "update csr --subresource=approval"): False,
        (OPERATOR, "update csr --subresource=status"): False,
        (MASTER, "create csr"): False,
        (OPERATOR, "patch nodes"): False,
        (OPERATOR, "patch crd"): False,
        (OPERATOR, "create yq"): True,  # These two are for queues on demand.
        (OPERATOR, "delete yq"): True,
        (OPERATOR, "deletecollection yq"): False,
        (MASTER, "create yq"): False,
        (MASTER, "create ycon -n default"): True,
        (MASTER, "patch ycon --subresource=status -n default"): False,
        (MASTER, "create ycon -n kube-system"): False,
        (MASTER, "create pods -n default"): False,
    }
    answers = {
        (who, what): kubectl("auth", "can-i", "--as", who, *what.split(), check=False).stdout == "yes\n"
        for who, what in rights
    }
    assert answers == rights


@pytest.mark.long
def test_chart_upgrade_renews_the_crds_and_disturbs_no_work():
    submit("app", groups=[group("sh", "-c", UNTIL_TOLD)])
    before = container("app", state="RUNNING")
    outdate_the_queue_crd()
    try:
        cluster("install", "--set", "settings.maxEndedContainers=99")
        assert "USED-MEMORY" in kubectl("get", "yq").stdout
        kubectl("exec", before["pod"], "--", "touch", "/tmp/done", check=False)
        status("yapp/app", finalStatus="SUCCEEDED", containers={"succeeded": 1, "aborted": 0})
    finally:
        cluster("install")


@pytest.mark.long
def test_chart_uninstall_leaves_no_stuck_finalizer_and_a_reinstall_carries_on(temporary):
    temporary(manifests.queue("warm", warmPods={"count": 1, "resources": {"memory": "64Mi"}}))
    status("yq/warm", warmPods={"ready": 1})
    for name in ("deleted", "kept"):
        submit(name, groups=[group("sh", "-c", UNTIL_TOLD)])
    kept = container("kept", state="RUNNING")
    container("deleted", state="RUNNING")
    try:
        helm("uninstall", "kubeyarn", *HOME, "--timeout=3m")
        assert get("pvc/kubeyarn-logs", *HOME)["status"]["phase"] == "Bound"
        assert [each["metadata"]["name"] for each in items("pods,ycon") if each["metadata"].get("finalizers")] == []
        wait(lambda: not items("pods", "-l", "kubeyarn.io/warm"))
        kubectl("patch", "yq/warm", "--type=merge", "-p", '{"spec": {"warmPods": null}}')
        kubectl("delete", "yapp/deleted")
        wait(lambda: not any("deleted" in name for name in leftovers()), leftovers)
        assert "kubeyarn" not in kubectl("get", "-A", "roles,clusterroles,serviceaccounts,jobs", "-o", "name").stdout
        outdate_the_queue_crd()
    finally:
        cluster("install")
    assert "USED-MEMORY" in kubectl("get", "yq").stdout
    wait(lambda: get("pod", kept["pod"])["metadata"].get("finalizers"))
    kubectl("exec", kept["pod"], "--", "touch", "/tmp/done", check=False)
    status("yapp/kept", finalStatus="SUCCEEDED", containers={"succeeded": 1, "aborted": 0})


@pytest.mark.long
def test_chart_serves_several_namespaces_and_one_that_is_deleted_disturbs_no_other():
    kubectl("create", "namespace", "doomed")
    try:
        cluster("install", "--set", "namespaces={default,doomed}")
        spec = {"image": IMAGE, "groups": [group("sh", "-c", UNTIL_TOLD, count=2)]}
        apply(manifests.resource("YarnApplication", "app", spec, namespace="doomed"))
        kubectl("-n", "doomed", "wait", "--for=condition=Running", "yapp/app", "--timeout=180s")
        kubectl("delete", "namespace", "doomed", "--timeout=180s")
        kubectl(*HOME, "delete", "pod", "-l", "app.kubernetes.io/component=operator")
        submit("app", groups=[group("true")])
        status("yapp/app", finalStatus="SUCCEEDED")
    finally:
        cluster("install")
