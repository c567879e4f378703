"""What real pods do, and the exit status that comes back."""

import json

import pytest

from tests.harness import manifests
from tests.harness.kind.kubectl import (
    IMAGE,
    apply,
    container,
    containers,
    edit,
    events,
    get,
    kubectl,
    logs,
    status,
    submit,
    wait,
)
from tests.harness.manifests import group
from tests.harness.waiting import says

# It handles SIGTERM and exits 0, which must not pass for success.
POLITE = ("sh", "-c", "trap 'exit 0' TERM; sleep 600 & wait")


def request(*command, template=None, **fields):
    submit("app", unmanaged=True, **({"podTemplate": {"spec": template}} if template else {}))
    apply(manifests.container("worker", "app", *command, **fields))


def test_exit_3_gives_3_and_the_end_of_the_output():
    submit("app", groups=[group("sh", "-c", "exec >&2; seq 1000; echo no such input; exit 3")])
    status("yapp/app", state="FINISHED", finalStatus="FAILED", diagnostics=says("exit status was 3", "no such input"))
    assert "\n1000" in container("app", exitStatus=3)["diagnostics"]


def test_an_oom_kill_gives_104():
    request("python3", "-c", "held = b'x' * 2**30")
    status("ycon/worker", exitStatus=-104, diagnostics=says("more than its 64Mi"))


@pytest.mark.parametrize("how", ["deleted", "forced", "evicted"])
def test_a_pod_removed_from_outside_gives_100_and_a_replacement(how):
    submit("app", groups=[group(*POLITE)])
    pod = container("app", state="RUNNING")["pod"]
    if how == "evicted":
        eviction = json.dumps({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}})
        kubectl("create", "--raw", f"/api/v1/namespaces/default/pods/{pod}/eviction", "-f", "-", stdin=eviction)
    else:
        kubectl("delete", "pod", pod, *(["--force", "--grace-period=0"] if how == "forced" else []))
    container("app", exitStatus=-100, pod=pod, diagnostics=says("Evicted" if how == "evicted" else "someone else"))
    assert container("app", state="RUNNING")["containerId"].endswith("_000002")
    status("yapp/app", state="RUNNING", containers={"running": 1, "aborted": 1, "failed": 0})


def test_scheduler_preemption_gives_102(temporary):
    request(*POLITE, memory="2Gi")
    node = status("ycon/worker", state="RUNNING")["node"]
    allocatable = int(get("node", node)["status"]["allocatable"]["memory"].removesuffix("Ki"))
    hungry = {
        "name": "c",
        "image": IMAGE,
        "command": POLITE,
        "resources": {"requests": {"memory": f"{allocatable - 2**20}Ki"}},
    }
    spec = {"priorityClassName": "urgent", "nodeSelector": {"kubernetes.io/hostname": node}, "containers": [hungry]}
    temporary(
        {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": "urgent"}, "value": 1000},
    )
    urgent = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "urgent"}, "spec": spec}
    wait(lambda: apply(urgent, check=False).returncode == 0, "the priority class to be known")
    temporary(urgent)
    status("ycon/worker", exitStatus=-102, diagnostics=says("Preempted"))
    events("ycon/worker", "ContainerPreempted")


def test_stop_gives_105_even_if_the_process_ignores_sigterm():
    request("sleep", "600")
    pod = status("ycon/worker", state="RUNNING")["pod"]
    edit("ycon/worker", stop=True)
    status("ycon/worker", state="COMPLETE", exitStatus=-105)
    wait(lambda: not get("pod", pod))
    assert events("ycon/worker", "ContainerCompleted") == [
        "ContainerAllocated",
        "ContainerStarted",
        "ContainerStopped",
        "ContainerCompleted",
    ]


def test_deleting_a_yarncontainer_releases_it():
    request(*POLITE)
    pod = status("ycon/worker", state="RUNNING")["pod"]
    kubectl("delete", "ycon/worker")
    status("yapp/app", state="RUNNING", containers={"running": 0, "aborted": 1})
    wait(lambda: not get("pod", pod))


@pytest.mark.long
def test_a_missing_image_is_explained_and_then_gives_1000():
    submit("app", groups=[group("true", image="localhost/no-such-image:1")])
    status("yapp/app", state="ACCEPTED", diagnostics=says('image "localhost/no-such-image:1" cannot be pulled'))
    container("app", exitStatus=-1000, diagnostics=says("cannot be pulled"))
    status("yapp/app", finalStatus="FAILED")
    assert "StartContainerError" in events("yapp/app", "ApplicationFinished")


SECRET = {"name": "KEY", "valueFrom": {"secretKeyRef": {"name": "no-such-secret", "key": "k"}}}
VOLUME = {"name": "conf", "configMap": {"name": "no-such-map"}}
MOUNTING = {"name": "main", "volumeMounts": [{"name": "conf", "mountPath": "/conf"}]}
OWN_ENDINGS = {
    "no-program": (["no-such-program"], {}, 128, "could not be started"),
    "no-secret": (["true"], {"containers": [{"name": "main", "env": [SECRET]}]}, -1000, "no-such-secret"),
    "no-volume": (["true"], {"volumes": [VOLUME], "containers": [MOUNTING]}, -1000, '"no-such-map" not found'),
    "init": (
        ["true"],
        {"initContainers": [{"name": "i", "command": ["sh", "-c", "echo oops; exit 2"]}]},
        -1000,
        "oops",
    ),
    "deadline": (POLITE, {"activeDeadlineSeconds": 8}, 143, "activeDeadlineSeconds"),
    "sidecar": (
        ["sh", "-c", "exit 4"],
        {"containers": [{"name": "aside", "command": POLITE, "resources": {"limits": {"memory": "32Mi"}}}]},
        4,
        "code 4",
    ),
    "storage": (
        ["sh", "-c", f"head -c 9000000 /dev/zero >/tmp/big; {POLITE[-1]}"],
        {"containers": [{"name": "main", "resources": {"limits": {"ephemeral-storage": "1Mi"}}}]},
        -109,
        "storage limit",
    ),
}


def test_other_rows_of_the_table_of_pod_outcomes():
    apply(
        *(
            manifests.application(name, image=IMAGE, groups=[group(*command)], podTemplate={"spec": template})
            for name, (command, template, _, _) in OWN_ENDINGS.items()
        )
    )
    for name, (_, _, exit_status, words) in OWN_ENDINGS.items():
        status(f"yapp/{name}", finalStatus="FAILED")
        [ended] = [each["status"] for each in containers(name)]
        assert (name, ended["exitStatus"]) == (name, exit_status)
        assert words in ended["diagnostics"]


def test_a_command_and_its_environment_arrive_exactly_as_written():
    words = ["$$", "$(CONTAINER_ID)", "$$(A)", "$", "a  b", "", "'\"\\", "two\nlines\t", "größe ☃", "<LOG_DIR> {{A}}"]
    script = "import json, os, sys; print(json.dumps([sys.argv[1:], os.environ['A']]))"
    request("python3", "-c", script, *words, env=[{"name": "A", "value": "".join(words)}])
    assert json.loads(logs(status("ycon/worker", exitStatus=0)["pod"])) == [words, "".join(words)]
