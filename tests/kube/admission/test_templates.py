import pytest

from kubeyarn.api.queue import Allow
from kubeyarn.kube.admission.templates import refusal

EVERYTHING = Allow(host_access=True, privileged=True, service_accounts=["robot"], priority_classes=["high"])
SIZED = {"resources": {"limits": {"memory": "32Mi"}}}


def spec(**fields):
    return {"spec": fields}


def main(**fields):
    return spec(containers=[{"name": "main", **fields}])


@pytest.mark.parametrize(
    "template",
    [
        {},
        {"metadata": {"labels": {"team": "etl"}, "annotations": {"note": "x"}}},
        spec(volumes=[{"name": "v", "persistentVolumeClaim": {"claimName": "c"}}], tolerations=[{"key": "k"}]),
        spec(hostNetwork=False, restartPolicy="Never", serviceAccountName="default"),
        spec(securityContext={"runAsUser": 5, "seccompProfile": {"type": "RuntimeDefault"}}),
        spec(initContainers=[{"name": "fetch"}, {"name": "proxy", "restartPolicy": "Always", **SIZED}]),
        main(securityContext={"privileged": False, "capabilities": {"drop": ["ALL"], "add": ["CHOWN"]}}),
        main(resources={"limits": {"ephemeral-storage": "1Gi"}}, ports=[{"containerPort": 80}]),
    ],
)
def test_these_are_always_allowed(template):
    assert refusal(template, "q", Allow()) == ""


@pytest.mark.parametrize(
    ("template", "path", "setting"),
    [
        (spec(hostNetwork=True), "hostNetwork", "hostNetwork"),
        (spec(hostPID=True), "hostPID", "hostAccess"),
        (spec(hostIPC=True), "hostIPC", "hostAccess"),
        (spec(volumes=[{"name": "v", "hostPath": {"path": "/"}}]), "volumes[0].hostPath", "hostAccess"),
        (spec(volumes=[{"name": "v", "csi": {"driver": "d"}}]), "volumes[0].csi", "hostAccess"),
        (main(ports=[{"containerPort": 1, "hostPort": 1}]), "hostPort", "hostNetwork"),
        (main(livenessProbe={"httpGet": {"host": "elsewhere", "port": 1}}), "httpGet.host", "hostAccess"),
        (main(lifecycle={"preStop": {"tcpSocket": {"host": "elsewhere", "port": 1}}}), "preStop", "hostAccess"),
        (main(securityContext={"privileged": True}), "privileged", "privileged"),
        (main(securityContext={"capabilities": {"add": ["SYS_ADMIN"]}}), "capabilities", "privileged"),
        (main(securityContext={"procMount": "Unmasked"}), "procMount", "privileged"),
        (spec(initContainers=[{"name": "i", "securityContext": {"privileged": True}}]), "initContainers", "privileged"),
        (spec(securityContext={"seccompProfile": {"type": "Unconfined"}}), "seccompProfile", "privileged"),
        (spec(securityContext={"sysctls": [{"name": "a", "value": "1"}]}), "sysctls", "privileged"),
        (spec(runtimeClassName="other"), "runtimeClassName", "privileged"),
        (
            {"metadata": {"annotations": {"container.apparmor.security.beta.kubernetes.io/main": "unconfined"}}},
            "annotations",
            "privileged",
        ),
        (spec(serviceAccountName="robot"), "serviceAccountName", "serviceAccounts"),
        (spec(priorityClassName="high"), "priorityClassName", "priorityClasses"),
    ],
)
def test_the_queue_must_allow_these(template, path, setting):
    why = refusal(template, "q", Allow())
    assert path in why
    assert why.endswith(f"spec.allow.{setting}")
    assert refusal(template, "q", EVERYTHING) == ""


@pytest.mark.parametrize(
    ("template", "words"),
    [
        (spec(nodeName="n"), "nodeName is not on the allow-list"),
        (spec(serviceAccount="robot"), "serviceAccount is not on the allow-list"),
        (spec(schedulerName="other"), "schedulerName"),
        (spec(restartPolicy="Always"), "restartPolicy"),
        (spec(resources={"limits": {"memory": "1Ti"}}), "spec.resources"),
        (spec(ephemeralContainers=[{}]), "ephemeralContainers"),
        (spec(volumes=[{"name": "v", "gitRepo": {"repository": "r"}}]), "gitRepo"),
        (spec(containers=[{"name": "aside"}]), "containers[0].resources.limits.memory must be set"),
        (spec(initContainers=[{"name": "aside", "restartPolicy": "Always"}]), "limits.memory must be set"),
        (spec(containers=[{"name": "aside", "resources": {"limits": {"memory": 0}}}]), "above 0"),
        (spec(terminationGracePeriodSeconds=601), "at most 600"),
        (spec(initContainers=[{"name": "main"}]), 'another container named "main"'),
        (spec(containers=[{"name": "main"}, {"name": "main"}]), 'another container named "main"'),
        (spec(serviceAccountName="admin"), '"admin" is not allowed by'),
        (main(command=["sh"]), "command comes from the application"),
        (main(resources={"limits": {"memory": "1Ti"}}), "only ephemeral-storage"),
        (main(restartPolicy="Always"), "restartPolicy"),
        (main(env=[{"name": "CONTAINER_ID"}]), "is set by kubeyarn"),
        ({"metadata": {"labels": {"kubeyarn.io/container-id": "x"}}}, "operator's own"),
    ],
)
def test_no_queue_can_allow_these(template, words):
    assert words in refusal(template, "q", EVERYTHING)


def test_a_masters_own_account_must_be_allowed_too():
    assert "spec.master.serviceAccountName" in refusal({}, "q", Allow(), "robot")
    assert refusal({}, "q", EVERYTHING, "robot") == ""
