"""Admission that changes pods: OpenShift's uids, and a service mesh's sidecars. Policies stand in for both."""

import contextlib
import json

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import (
    HOME,
    IMAGE,
    apply,
    cluster,
    console,
    container,
    get,
    items,
    kubectl,
    status,
    submit,
    wait,
)
from tests.harness.kind.shell_job import submitted
from tests.harness.manifests import launch

pytestmark = pytest.mark.long

UIDS = {"default": 1000700000, "kubeyarn-system": 1000690000}
UID = f"{json.dumps(UIDS)}[request.namespace]"
PODS = {
    "resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}],
    "namespaceSelector": {
        "matchExpressions": [{"key": "kubernetes.io/metadata.name", "operator": "In", "values": [*UIDS]}]
    },
}
# The chart takes a cluster that has this API for OpenShift.
OPENSHIFT = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "markers.security.openshift.io"},
    "spec": {
        "group": "security.openshift.io",
        "scope": "Cluster",
        "names": {"kind": "Marker", "plural": "markers"},
        "versions": [
            {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
        ],
    },
}


@contextlib.contextmanager
def changing_pods(sign, condition, mutation):
    """Applies a mutation to each new pod that meets the condition. `sign` is text that such a pod then has."""
    common = {"apiVersion": "admissionregistration.k8s.io/v1beta1", "metadata": {"name": "test"}}
    spec = {"matchConstraints": PODS, "matchConditions": [{"name": "wanted", "expression": condition}]}
    spec |= {"mutations": [mutation], "reinvocationPolicy": "Never", "failurePolicy": "Fail"}

    def is_in_force():
        return sign in kubectl("run", "trial", f"--image={IMAGE}", "--dry-run=server", "-o", "json").stdout

    try:
        apply(common | {"kind": "MutatingAdmissionPolicy", "spec": spec})
        apply(common | {"kind": "MutatingAdmissionPolicyBinding", "spec": {"policyName": "test"}})
        wait(is_in_force)
        yield
    finally:
        kubectl("delete", "mutatingadmissionpolicybinding/test", "mutatingadmissionpolicy/test", "--ignore-not-found")
        wait(lambda: not is_in_force())


def assert_all_works(folder):
    kubectl(*HOME, "rollout", "status", "daemonset", "--timeout=180s")
    with submitted(folder, "echo as $(id -u)") as (name, client):
        assert client.stdout.read().split() == ["FINISHED", "SUCCEEDED"]
    status(f"yapp/{name}", containers={"succeeded": 3, "failed": 0, "aborted": 0})
    wait(lambda: all(each["status"]["phase"] != "Running" for each in items("pods", "-l", "kubeyarn.io/agent")))
    assert cluster("exec", "kubeyarn", "doctor").returncode == 0
    return name


def test_any_uid_runs_the_chart_the_agents_and_hadoops_own_client(edge, tmp_path):
    estate.install("hadoop")
    context = f"Object.spec.securityContext{{runAsUser: {UID}, runAsGroup: 0, fsGroup: {UID}}}"
    mutation = {
        "patchType": "ApplyConfiguration",
        "applyConfiguration": {"expression": f"Object{{spec: Object.spec{{securityContext: {context}}}}}"},
    }
    flags = (
        "--set-json",
        'logs.volume={"emptyDir":{}}',
        "--set",
        "podAnnotations.test=any-uid,imagePullSecrets[0].name=ours",
    )
    with contextlib.ExitStack() as stack:
        stack.callback(cluster, "install")
        stack.callback(kubectl, "delete", f"crd/{OPENSHIFT['metadata']['name']}")
        apply(OPENSHIFT)
        stack.callback(kubectl, "patch", "serviceaccount/default", "-p", '{"imagePullSecrets": null}')
        kubectl("patch", "serviceaccount/default", "-p", '{"imagePullSecrets": [{"name": "theirs"}]}')
        stack.enter_context(changing_pods(str(UIDS["default"]), "true", mutation))
        cluster("install", *flags)
        assert "fsGroup" not in get("deployment/kubeyarn-logs", *HOME)["spec"]["template"]["spec"]["securityContext"]
        assert (
            kubectl(*HOME, "exec", "deployment/kubeyarn-logs", "--", "id", "-u").stdout
            == f"{UIDS['kubeyarn-system']}\n"
        )
        name = assert_all_works(tmp_path)
        wait(lambda: f"as {UIDS['default']}" in cluster("exec", "kubeyarn", "logs", name).stdout)

        java = f'{estate.JAVA_HOME}/bin/java {estate.QUICK} -cp "{estate.HADOOP}/*"'
        login = f"{java} org.apache.hadoop.security.UserGroupInformation"
        template = {"spec": estate.pod_spec("hadoop", "/etc/hadoop/conf")}
        submit("java", protocol="Hadoop", master=launch("bash", "-c", f"{login} && sleep 600"), podTemplate=template)
        running = container("java", state="RUNNING")
        wait(lambda: "Auth method SIMPLE" in console(running), lambda: console(running))
        assert get("pod", running["pod"])["spec"]["imagePullSecrets"] == [{"name": "theirs"}, {"name": "ours"}]


def test_a_service_meshs_sidecar_breaks_no_pod_and_keeps_none_running(job_history, shell, tmp_path):
    kind = "Object.spec.containers"
    capabilities = f"{kind}.securityContext.capabilities{{drop: ['ALL']}}"
    secure = f"{kind}.securityContext{{allowPrivilegeEscalation: false, capabilities: {capabilities}}}"
    command = "['sh', '-c', 'trap exit TERM; sleep infinity & wait']"
    sidecar = f"{kind}{{name: 'istio-proxy', image: '{IMAGE}', command: {command}, securityContext: {secure}}}"
    mutation = {
        "patchType": "JSONPatch",
        "jsonPatch": {"expression": f"[JSONPatch{{op: 'add', path: '/spec/containers/0', value: {sidecar}}}]"},
    }
    wanted = "object.metadata.?labels[?'sidecar.istio.io/inject'].orValue('') != 'false'"
    try:
        with changing_pods("istio-proxy", wanted, mutation):
            cluster("install", "--set", "podAnnotations.test=mesh")
            assert_all_works(tmp_path)
            assert (
                "Estimated value of Pi" in shell.run("hadoop org.apache.hadoop.examples.ExampleDriver pi 3 10").stdout
            )
    finally:
        cluster("install")
