import pytest

from kubeyarn.core.model.container import Container, PodState
from kubeyarn.core.records.endings import NOTE_PREFIX
from kubeyarn.core.records.ids import ContainerId
from kubeyarn.core.records.states import Phase
from kubeyarn.kube.pods import agent
from kubeyarn.kube.pods.agent_outcomes import read_agent_pod, read_container

TIME = "2026-01-01T00:00:00Z"
NOW = 1767225600
RUNNING = {"running": {"startedAt": TIME}}


def whole(main=None, labels=None, size=None, krb5=None, **spec):
    labels = {"kubeyarn.io/container-id": "container_1_0001_01_000001", **(labels or {})}
    pod = {
        "metadata": {"namespace": "team", "labels": labels, "annotations": {}},
        "spec": {"containers": [{"name": "main", **(main or {})}], **spec},
    }
    agent.add_agent(
        pod, 96, agent.AgentDefaults("ours", "Never", "operator:8031", "certificate", krb5_config_map=krb5), size
    )
    return pod


def built(main=None, **spec):
    return whole(main, **spec)["spec"]["containers"]


def mounts(container):
    return {each["name"]: (each["mountPath"], each.get("readOnly", False)) for each in container["volumeMounts"]}


def test_main_sees_no_token_and_cannot_write_what_the_agent_reads():
    main, _ = built()
    assert mounts(main) == {"kubeyarn-control": ("/kubeyarn/control", True), "kubeyarn-data": ("/kubeyarn/data", False)}


@pytest.mark.parametrize("path", ["/opt/kubeyarn", "opt//kubeyarn/", "/../../opt/kubeyarn", "//opt/x/../kubeyarn"])
def test_a_mount_of_mains_never_covers_the_agents_own_files(path):
    _, agent = built({"volumeMounts": [{"name": "mine", "mountPath": path}]})
    assert mounts(agent)["mine"] == ("/kubeyarn/mounts/opt/kubeyarn", True)


def test_main_gets_the_clusters_krb5_conf_unless_it_mounts_its_own():
    assert mounts(built(krb5="map")[0])["kubeyarn-krb5"] == ("/etc/krb5.conf", True)
    own, _ = built({"volumeMounts": [{"name": "mine", "mountPath": "/etc/krb5.conf"}]}, krb5="map")
    assert "kubeyarn-krb5" not in mounts(own)


def test_the_agent_gets_only_the_variables_that_fetching_needs():
    names = "AWS_SECRET_ACCESS_KEY", "PYTHONPATH", "AWS_WEB_IDENTITY_TOKEN_FILE", "HADOOP_CONF_DIR"
    _, agent = built({"env": [{"name": name, "value": "/conf"} for name in names]})
    assert [each["name"] for each in agent["env"] if each["name"] in names] == ["AWS_SECRET_ACCESS_KEY"]
    assert "--configuration=/conf" in agent["args"]


def test_a_master_has_a_host_name_that_resolves_and_a_worker_may_ask_for_one():
    pods = whole(labels={"kubeyarn.io/master": "true"}), whole(subdomain="kubeyarn-hosts"), whole()
    assert [each["spec"].get("hostname") for each in pods] == ["container-1-0001-01-000001"] * 2 + [None]
    assert [agent.HOST_LABEL in each["metadata"]["labels"] for each in pods] == [True, True, False]
    assert pods[2]["spec"]["dnsConfig"] == {"searches": ["kubeyarn-hosts.team.svc.cluster.local"]}


def test_the_size_of_the_local_dirs_is_a_limit_and_a_request():
    spec = whole({"resources": {"limits": {}, "requests": {}}}, size="5Gi")["spec"]
    assert {"name": "kubeyarn-data", "emptyDir": {"sizeLimit": "5Gi"}} in spec["volumes"]
    assert spec["containers"][0]["resources"]["requests"] == {"ephemeral-storage": "5Gi"}


def test_on_the_hosts_network_the_node_is_named_and_the_port_is_free():
    _, agent = built(hostNetwork=True)
    assert "--port=0" in agent["args"]
    assert {"name": "NM_HOST", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}} in agent["env"]


@pytest.mark.parametrize(
    "spec",
    [
        {"hostPID": True},
        {"containers": [{"name": "agent"}]},
        {"initContainers": [{"name": "x", "volumeMounts": [{"name": "kubeyarn-token", "mountPath": "/t"}]}]},
        {"containers": [{"name": "main", "volumeMounts": [{"name": "x", "mountPath": "//a/../kubeyarn/control"}]}]},
        {"volumes": [{"name": "x", "projected": {"sources": [{"serviceAccountToken": {"audience": agent.AUDIENCE}}]}}]},
    ],
)
def test_a_template_cannot_reach_the_agent(spec):
    assert agent.refusal({"spec": spec}).startswith("spec.podTemplate.spec.")


def exited(code, message=""):
    return {"terminated": {"exitCode": code, "startedAt": TIME, "finishedAt": TIME, "message": message}}


def read(main, agent=RUNNING, started=True, metadata=None, container=None, status=None, **others):
    states = [
        {"name": name, "image": name, "state": state}
        for name, state in {"main": main, "agent": agent, **others}.items()
    ]
    pod = {
        "metadata": {"name": "pod", "creationTimestamp": TIME, **(metadata or {})},
        "spec": {},
        "status": {"phase": "Running", "containerStatuses": states, **(status or {})},
    }
    if container:
        return read_container(pod, container, NOW, is_cut_off=False)
    return read_agent_pod(pod, NOW, started=started)


def test_a_running_main_has_not_started_its_container():
    assert (read(RUNNING).phase, read(RUNNING).started_at, read(RUNNING).ending) == (Phase.ALLOCATED, None, None)


@pytest.mark.parametrize(
    ("main", "exit_status"),
    [
        (exited(3, "its last words"), 3),
        (exited(143, f"{NOTE_PREFIX} -105 Stopped."), -105),
        (exited(1, f"{NOTE_PREFIX} -1000 No such file."), -1000),
        (exited(1, f"{NOTE_PREFIX} -100 Not my fault."), 1),
    ],
)
def test_it_is_over_when_main_is_and_a_note_cannot_shift_the_blame(main, exit_status):
    assert (read(main).ending.exit_status, read(main).over) == (exit_status, True)


def test_after_a_term_from_kubernetes_it_waits_for_the_pod_to_say_why():
    assert read(exited(0, f"{NOTE_PREFIX} \n")).ending is None


def test_a_pod_that_is_deleted_before_its_wrapper_came_never_started():
    assert read(exited(143), started=False, metadata={"deletionTimestamp": TIME}).started_at is None


def test_a_sidecar_is_stopped_first():
    report = read(exited(0), proxy=RUNNING)
    assert (report.ending.exit_status, report.over) == (0, False)


def test_an_agent_that_cannot_start_or_dies_is_the_cause():
    assert 'image "agent" cannot be pulled' in read(RUNNING, {"waiting": {"reason": "ErrImagePull"}}).obstacle
    assert [read(RUNNING, exited(137), started).ending.exit_status for started in (True, False)] == [-100, -1000]


def test_the_agents_copy_of_a_mount_never_lies_inside_another_where_a_link_could_lead_it_away():
    _, agent = built(
        {"volumeMounts": [{"name": "inner", "mountPath": "/a/$(x)/"}, {"name": "outer", "mountPath": "/a"}]}
    )
    assert (mounts(agent)["inner"][0], mounts(agent)["outer"][0]) == (
        "/kubeyarn/mounts/kubeyarn/0",
        "/kubeyarn/mounts/a",
    )
    assert {"name": "KUBEYARN_NESTED_MOUNTS", "value": '{"/a/$$(x)": "/kubeyarn/0"}'} in agent["env"]


FIRST, SECOND = (ContainerId.parse(f"container_1_0001_01_00000{number}") for number in (2, 3))


@pytest.mark.parametrize("phase", [Phase.ALLOCATED, Phase.LOCALIZING, Phase.RUNNING])
@pytest.mark.parametrize(
    ("message", "exit_status"),
    [
        (f"kubeyarn-ended: {FIRST} 0\n", -100),
        (f"{NOTE_PREFIX} -105 Stopped.\nkubeyarn-ended: {FIRST} 143\n", -100),
        (f"kubeyarn-ended: {SECOND} 7\n", 7),
        (f"{NOTE_PREFIX} -105 Stopped.\nkubeyarn-ended: {SECOND} 143\n", -105),
    ],
)
def test_a_reused_pods_message_counts_only_for_the_container_that_it_names(phase, message, exit_status):
    second = Container(None, None, 1, id=SECOND, phase=phase, pod=PodState(first_container=FIRST))
    alone, beside = (read(exited(0, message), container=second, **others) for others in ({}, {"sidecar": RUNNING}))
    assert [(each.ending.exit_status, each.over) for each in (alone, beside)] == [
        (exit_status, True),
        (exit_status, False),
    ]


@pytest.mark.parametrize(
    ("code", "agent", "status", "exit_status"),
    [
        (143, RUNNING, {}, None),
        (143, exited(0), {"phase": "Failed", "reason": "Preempting"}, -102),
        (143, exited(0), {"phase": "Failed", "reason": "Evicted", "message": "Usage of EmptyDir volume"}, -109),
        (0, exited(137), {"phase": "Failed"}, -1000),
    ],
)
def test_a_container_that_is_localizing_in_a_reused_pod_ends_by_what_ended_the_pod(code, agent, status, exit_status):
    second = Container(None, None, 1, id=SECOND, phase=Phase.LOCALIZING, pod=PodState(first_container=FIRST))
    main = exited(code, f"{NOTE_PREFIX} -105 Stopped.\nkubeyarn-ended: {FIRST} 0\n")
    report = read(main, agent, container=second, status=status)
    assert (report.ending and report.ending.exit_status, report.started_at) == (exit_status, None)


def test_a_sidecar_does_not_cost_a_pod_its_shuffle_output_when_main_ends():
    serving = Container(None, None, 1, id=FIRST, phase=Phase.RUNNING, pod=PodState(serves_shuffle=True))
    report = read(exited(3), container=serving, sidecar=RUNNING)
    assert (report.ending.exit_status, report.over) == (3, True)


def test_our_pull_secrets_join_those_that_admission_gives_and_its_uid_gets_a_name():
    admitted = whole(imagePullSecrets=[{"name": "of-the-account"}], securityContext={"runAsUser": 1000700000})
    admitted["spec"]["containers"].insert(0, {"name": "istio-proxy", "securityContext": {"runAsUser": 1337}})
    agent.allow_for(pod := whole(), agent.admitted_in(admitted), ["ours"])
    assert pod["spec"]["imagePullSecrets"] == [{"name": "of-the-account"}, {"name": "ours"}]
    assert "yarn:x:1000700000:0:" in pod["metadata"]["annotations"]["kubeyarn.io/passwd"]
