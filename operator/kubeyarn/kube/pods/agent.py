"""Adds an agent to the pod of a container that is launched by Hadoop's protocol.

On YARN, a master first gets a container, and only then tells the NodeManager what to run in it. So this pod has two
containers. `agent` plays the NodeManager: it takes the launch request, fetches the files and writes a script. `main`
has the user's image, and waits for that script on a shared volume. The agent holds a token that `main` must not get,
which is the reason for most of the restrictions here.
"""

import json
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from kubeyarn.api import GROUP
from kubeyarn.api.model import Json
from kubeyarn.core.records.endings import EARLY_TERM_FILE
from kubeyarn.hadoop.launches import NESTED_MOUNTS
from kubeyarn.kube.client.metadata import CONTAINER_ID, MASTER, WARM
from kubeyarn.kube.pods.spec import MAIN, verbatim
from kubeyarn.logger import LEVEL_VARIABLE, Level

AGENT = "agent"
AGENT_LABEL = f"{GROUP}/agent"
AUDIENCE = f"{GROUP}/agent"
PORT = 8041
LOG_SECONDS = 60
# The chart's headless Service of this name, in each namespace, gives the pods that have this label a host name.
HOSTS, HOST_LABEL = "kubeyarn-hosts", f"{GROUP}/host-name"
# The agent gets only these variables from `main`. Others, such as PYTHONPATH, would let a tenant run code in it.
_SHARED_VARIABLES = {
    *(f"AWS_{name}" for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "SESSION_TOKEN", "REGION", "ENDPOINT_URL")),
    *(f"AZURE_{name}" for name in ("STORAGE_ACCOUNT_KEY", "CLIENT_ID", "CLIENT_SECRET", "TENANT_ID")),
    "GOOGLE_APPLICATION_CREDENTIALS",
    *(spell(f"{name}_proxy") for name in ("http", "https", "no") for spell in (str.lower, str.upper)),
}
_PASSWD = f"{GROUP}/passwd"
_KRB5_CONF = "/etc/krb5.conf"  # Both Java and MIT Kerberos look here.
_ROOT, _VOLUME_PREFIX = "/kubeyarn", "kubeyarn-"
_CONTROL, _DATA, _TOKEN, _MOUNTS = (f"{_ROOT}/{name}" for name in ("control", "data", "token", "mounts"))
# The agent brings the wrapper, so the two are always of one version. As process 1, bash needs a trap to obey TERM.
# It waits by reading a silent pipe: `sleep` is a new process each time, which slows a node that starts many pods.
_AWAIT_WRAPPER = (
    f"""trap ': >"$0/../data/{EARLY_TERM_FILE}"; exit 143' TERM; """
    'exec 9<> <(:); until [ -e "$0/wrapper" ]; do read -rt 0.02 -u 9; done; exec bash "$0/wrapper" "$0" "$@" 9<&-'
)


@dataclass(frozen=True)
class AgentDefaults:
    """The operator's settings for every agent."""

    image: str
    pull_policy: str
    tracker: str  # This is the address at which agents call the operator.
    authority: str  # This is the operator's certificate, which is public.
    cluster_domain: str = "cluster.local"
    log_level: Level = Level.INFO
    keeps_logs: bool = False
    krb5_config_map: str | None = None  # Each namespace has a ConfigMap of this name, with krb5.conf.


class Admitted(NamedTuple):
    """The parts of a pod that admission may fill in, and on which other parts of an agent's pod depend."""

    user: Json  # This has `runAsUser` and `runAsGroup` of `main`, where they are set.
    pull_secrets: list[str]


def refusal(template: Json) -> str:
    """Says why a pod from this template cannot have an agent, or gives "" if it can."""
    return next((f"spec.podTemplate.spec.{found}" for found in _clashes(template.get("spec", {}))), "")


def _clashes(spec: Json) -> Iterator[str]:
    """Yields each part of the spec that would collide with the agent, or expose it to the tenant."""
    if spec.get("hostPID"):
        yield "hostPID would let `main` read its agent's token; remove it"
    for volume in spec.get("volumes", ()):
        sources = volume.get("projected", {}).get("sources", ())
        if volume["name"].startswith(_VOLUME_PREFIX):
            yield f'volumes may not have names that begin with "{_VOLUME_PREFIX}"; rename it'
        if any(each.get("serviceAccountToken", {}).get("audience") == AUDIENCE for each in sources):
            yield f"volumes may not hold a token for {AUDIENCE}, which is the agent's; remove it"
    for container in (*spec.get("initContainers", ()), *spec.get("containers", ())):
        if container["name"] == AGENT:
            yield f'containers may not have one named "{AGENT}" in a Hadoop application; rename it'
        for mount in container.get("volumeMounts", ()):
            path = _normal(mount)
            if mount["name"].startswith(_VOLUME_PREFIX) or path == "/" or PurePosixPath(path).is_relative_to(_ROOT):
                yield f"containers may not mount the agent's volumes, or anything over or under {_ROOT}; move the mount"


def _normal(mount: Json) -> str:
    """Normalises a mount's path as the runtime does. With `..` left in, a mount could cover the agent's own code."""
    return posixpath.normpath("/" + str(mount["mountPath"]).lstrip("/"))


def _field(name: str, path: str) -> Json:
    return {"name": name, "valueFrom": {"fieldRef": {"fieldPath": path}}}


def _mount(name: str, path: str, **options: object) -> Json:
    return {"name": _VOLUME_PREFIX + name, "mountPath": path, **options}


def agent_resources(memory: int) -> Json:
    return {"limits": {"memory": f"{memory}Mi"}, "requests": {"memory": f"{memory}Mi", "cpu": "0"}}


def add_agent(pod: Json, memory: int, defaults: AgentDefaults, local_dir_size: str | None = None) -> None:
    """Adds the agent and its volumes to a pod that has `main` first, and makes `main` wait for the agent's script."""
    spec, main = pod["spec"], pod["spec"]["containers"][0]
    user = admitted_in(pod).user  # The agent reads the files that the user staged, so it must be that user.
    plain_mounts = [each for each in main.get("volumeMounts", ()) if "subPathExpr" not in each]
    copied_mounts, nested = _mounts_for_agent(plain_mounts)
    if on_host := spec.get("hostNetwork"):
        spec.setdefault("dnsPolicy", "ClusterFirstWithHostNet")  # The operator's name resolves only with this.
    else:
        _name_the_host(pod, defaults.cluster_domain)
    variables = main.get("env", ())
    folders = [each.get("value", "") for each in variables if each["name"] == "HADOOP_CONF_DIR"]
    agent = {
        "name": AGENT,
        "image": defaults.image,
        "imagePullPolicy": defaults.pull_policy,
        "command": ["python3", "-m", "kubeyarn.agent"],
        "args": [
            f"--tracker={defaults.tracker}",
            f"--port={0 if on_host else PORT}",
            f"--control={_CONTROL}",
            f"--data={_DATA}",
            f"--mounts={_MOUNTS}",
            f"--token={_TOKEN}/token",
            *(f"--configuration={each}" for each in folders[-1:] if each.startswith("/") and "$" not in each),
        ],
        "env": [
            _field("POD_IP", "status.podIP"),
            _field("NM_HOST", "spec.nodeName" if on_host else "status.podIP"),
            {"name": "KUBEYARN_POD_DOMAIN", "value": f"{pod['metadata']['namespace']}.pod.{defaults.cluster_domain}"},
            {"name": "KUBEYARN_AUTHORITY", "value": defaults.authority},
            {"name": LEVEL_VARIABLE, "value": defaults.log_level.value},  # An older agent would refuse the flag.
            *([{"name": NESTED_MOUNTS, "value": verbatim(json.dumps(nested))}] if nested else []),
            *(each for each in variables if each["name"] in _SHARED_VARIABLES),
        ],
        "resources": agent_resources(memory),
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "securityContext": {
            **user,
            "runAsNonRoot": user.get("runAsUser") != 0,
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"]},
            "seccompProfile": {"type": "RuntimeDefault"},
        },
        "volumeMounts": [_mount("control", _CONTROL), _mount("data", _DATA), _mount("token", _TOKEN), *copied_mounts],
    }
    spec["containers"].insert(1, agent)
    main["command"] = ["bash", "-c", _AWAIT_WRAPPER, _CONTROL, "/dev/termination-log"]
    if defaults.keeps_logs:
        # The wrapper kills the process at the end of its own grace period. The rest is for the agent to send its logs.
        main["command"].append(str(grace := spec["terminationGracePeriodSeconds"]))
        spec["terminationGracePeriodSeconds"] = grace + LOG_SECONDS
    main.setdefault("volumeMounts", []).extend([_mount("control", _CONTROL, readOnly=True), _mount("data", _DATA)])
    token = {"serviceAccountToken": {"path": "token", "audience": AUDIENCE}}
    volumes: Json = {
        "control": {"emptyDir": {}},
        "data": {"emptyDir": {}},
        "token": {"projected": {"sources": [token]}},
    }
    if local_dir_size:
        volumes["data"]["emptyDir"]["sizeLimit"] = local_dir_size
        # The request makes kube-scheduler find a node with that much disk. A limit in the template serves as one.
        if "ephemeral-storage" not in main["resources"]["limits"]:
            main["resources"]["requests"].setdefault("ephemeral-storage", local_dir_size)
    if defaults.krb5_config_map and all(_normal(each) != _KRB5_CONF for each in main["volumeMounts"]):
        volumes["krb5"] = {"configMap": {"name": defaults.krb5_config_map}}
        main["volumeMounts"].append(_mount("krb5", _KRB5_CONF, subPath="krb5.conf", readOnly=True))
    spec.setdefault("volumes", []).extend({"name": _VOLUME_PREFIX + name, **each} for name, each in volumes.items())
    pod["metadata"]["labels"][AGENT_LABEL] = "true"


def _mounts_for_agent(mounts: list[Json]) -> tuple[list[Json], dict[str, str]]:
    """Gives the agent's read-only copies of the mounts of `main`, and the paths to which nested ones were moved.

    A mount inside another gets a separate path, because a symbolic link on the outer volume could otherwise redirect it
    over the agent's code.
    """
    paths = [_normal(each) for each in mounts]
    inner = [path for path in paths if any(str(parent) in paths for parent in PurePosixPath(path).parents)]
    nested = {path: f"{_ROOT}/{number}" for number, path in enumerate(inner)}
    copies = [
        {"name": each["name"], "mountPath": _MOUNTS + nested.get(path, path), "readOnly": True}
        | ({"subPath": each["subPath"]} if "subPath" in each else {})
        for each, path in zip(mounts, paths, strict=True)
    ]
    return copies, nested


def _name_the_host(pod: Json, cluster_domain: str) -> None:
    """Lets the pod resolve host names, and gives it one if it is a master's or its template asks for one.

    Masters tell their containers to call them by host name. Other pods get none by default, since each name is a write
    to DNS.
    """
    spec, labels = pod["spec"], pod["metadata"]["labels"]
    searches = spec.setdefault("dnsConfig", {}).setdefault("searches", [])
    searches.append(f"{HOSTS}.{pod['metadata']['namespace']}.svc.{cluster_domain}")
    is_named = spec.get("subdomain", HOSTS if MASTER in labels else None) == HOSTS
    if is_named or (WARM in labels and "subdomain" not in spec):  # A warm pod may become a master's.
        spec.setdefault("hostname", labels[CONTAINER_ID].replace("_", "-") or pod["metadata"]["name"])
        spec["subdomain"] = HOSTS
    if is_named:
        labels[HOST_LABEL] = "true"


def admitted_in(pod: Json) -> Admitted:
    """Reads the user of `main` and the pull secrets from a pod, before or after admission."""
    spec = pod["spec"]
    main = next(each for each in spec["containers"] if each["name"] == MAIN)  # A service mesh may put its own first.
    given = spec.get("securityContext", {}) | main.get("securityContext", {})
    user = {name: given[name] for name in ("runAsUser", "runAsGroup") if name in given}
    return Admitted(user, [each.get("name", "") for each in spec.get("imagePullSecrets", ())])


def allow_for(pod: Json, admitted: Admitted, pull_secrets: Sequence[str]) -> None:
    """Adds the agent's pull secrets to the pod's own, and a name for its uid. Hadoop's clients fail without one."""
    spec, mounts, user = pod["spec"], pod["spec"]["containers"][0]["volumeMounts"], admitted.user
    if pull_secrets:
        spec["imagePullSecrets"] = [{"name": name} for name in dict.fromkeys([*admitted.pull_secrets, *pull_secrets])]
    if user.get("runAsUser") and all(_normal(each) != "/etc/passwd" for each in mounts):
        account = f"yarn:x:{user['runAsUser']}:{user.get('runAsGroup', 0)}::{_DATA}:/bin/sh"
        pod["metadata"]["annotations"][_PASSWD] = f"root:x:0:0::/root:/bin/sh\n{account}\n"
        item = {"path": "passwd", "fieldRef": {"fieldPath": f"metadata.annotations['{_PASSWD}']"}}
        spec["volumes"].append({"name": f"{_VOLUME_PREFIX}passwd", "downwardAPI": {"items": [item]}})
        mounts.append(_mount("passwd", "/etc/passwd", subPath="passwd", readOnly=True))
