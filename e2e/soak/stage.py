"""Sets up the kind cluster for the soak: a standby operator, two small queues, and a proxy before the API server."""

import asyncio
import json
import shutil
import subprocess
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from os import environ
from pathlib import Path
from typing import TypeVar

from e2e.conformance.kind import TEMPLATE
from e2e.soak.outpost import PROXY_PORT
from kubeyarn.api.model import Json
from tests.harness import manifests
from tests.harness.checkout import ROOT

T = TypeVar("T")

HOME = ("-n", "kubeyarn-system")
# The shared folder has one path in the pods, and another on the host.
IN_PODS, FOLDER = Path("/shared/soak"), Path(environ.get("KUBECONFIG", "")).with_name("shared") / "soak"
QUEUE_LABEL = "soak/queue"
MAXIMA = {"soak-a": 1280, "soak-b": 1280}
# Their parent has less than both together, and each is guaranteed half of it, so they preempt each other.
PARENT, TOGETHER = "soak", {"memory": "2048Mi"}
WARM_PODS = {"count": 1, "resources": {"memory": "64Mi"}}
_SETTINGS = {
    "maxAttempts": 1000,
    "maxEndedContainers": 1000,  # The checker reads every one.
    "maxCompletedContainers": 100_000,
    "resyncSeconds": 15,
    "allocationExpirySeconds": 90,
    "startGraceSeconds": 30,
    "hadoop.agentLingerSeconds": 0,
}
_FILES = ("-f", "examples/spark/storage.yaml", "-f", "e2e/soak/outpost.yaml")
_ACCOUNT = "/run/secrets/kubernetes.io/serviceaccount"


async def run(*command: str | Path, data: str = "") -> str:
    pipe = subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=ROOT)
    out, errors = await process.communicate(data.encode())
    if process.returncode:
        raise ChildProcessError(f"{' '.join(map(str, command))[:200]}: {errors.decode()[-1000:]}")
    return out.decode()


async def until(probe: Callable[[], Awaitable[T | None]], what: str, seconds: float = 300) -> T:
    """Polls until the probe gives a value. A failed command is retried, since some fault is nearly always active."""
    deadline, failure = time.monotonic() + seconds, ""
    while time.monotonic() < deadline:
        try:
            if found := await probe():
                return found
        except ChildProcessError as error:
            failure = str(error)
        await asyncio.sleep(0.5)
    raise TimeoutError(f"gave up waiting for {what}. {failure}")


async def kubectl(*arguments: str, data: str = "") -> str:
    async def attempt() -> list[str]:
        return [await run("kubectl", *arguments, data=data)]

    return (await until(attempt, "kubectl", 180))[0]


async def items(*arguments: str) -> list[Json]:
    found: list[Json] = json.loads(await kubectl("get", *arguments, "-o", "json"))["items"]
    return found


async def apply(*bodies: Json) -> None:
    await kubectl("apply", "-f", "-", data="\n".join(map(json.dumps, bodies)))


async def install(mark: str, *, standby: bool = True) -> None:
    """Installs the chart. A new `mark` changes the pod template, so that the operator's pods are replaced."""
    flags = [f"--set=settings.{name}={value}" for name, value in _SETTINGS.items()]
    await run(
        ROOT / "e2e/cluster",
        "install",
        f"--set=standby={str(standby).lower()}",
        f"--set-string=podAnnotations.soak={mark}",
        *flags,
    )


def template(queue: str) -> Json:
    return TEMPLATE | {"metadata": {"labels": {QUEUE_LABEL: queue}}}


def _queues() -> list[Json]:
    shared: Json = {"maxMasterPercent": 50, "image": "localhost/kubeyarn:dev"}
    shared |= {"parent": PARENT, "guarantee": {"percent": 50}, "warmPods": WARM_PODS}
    leaves = [
        manifests.queue(name, maximum={"memory": f"{most}Mi"}, submissions={"podTemplate": template(name)}, **shared)
        for name, most in MAXIMA.items()
    ]
    return [manifests.queue(PARENT, maximum=TOGETHER, guarantee=TOGETHER), *leaves]


def _lay_out_folder() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    for package in ("e2e/soak", "tests/harness"):
        shutil.copytree(ROOT / package, FOLDER / "source" / package)
    FOLDER.chmod(0o777)
    for name in ("api", "journal"):
        (FOLDER / name).touch()
        (FOLDER / name).chmod(0o666)


async def _route_through_proxy() -> None:
    address = await kubectl("get", "pod/soak", "-o", "jsonpath={.status.podIP}")
    kubeconfig = {
        "current-context": "it",
        "clusters": [{"name": "it", "cluster": {"server": f"http://{address}:{PROXY_PORT}"}}],
        "users": [{"name": "it", "user": {"tokenFile": f"{_ACCOUNT}/token"}}],
        "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
    }
    metadata = {"name": "soak", "namespace": HOME[1]}
    await apply({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"it": json.dumps(kubeconfig)}})
    await _patch_operator({})
    await kubectl(*HOME, "rollout", "status", "deployment/kubeyarn", "--timeout=3m")


async def _patch_operator(directive: Json) -> None:
    """Points the operator at the proxy, or with the directive `$patch: delete`, undoes that."""
    container = {
        "name": "operator",
        "env": [{"name": "KUBECONFIG", "value": "/soak/it"} | directive],
        "volumeMounts": [{"name": "soak", "mountPath": "/soak"} | directive],
    }
    spec = {"containers": [container], "volumes": [{"name": "soak", "configMap": {"name": "soak"}} | directive]}
    await kubectl(*HOME, "patch", "deployment/kubeyarn", "-p", json.dumps({"spec": {"template": {"spec": spec}}}))


@asynccontextmanager
async def staged() -> AsyncIterator[None]:
    """Sets the cluster up for the soak, and restores it afterwards."""
    _lay_out_folder()
    try:
        await kubectl("delete", "yapp", "--all")  # Such as the demo's, which would count as left over.
        await apply(*_queues())
        await kubectl("apply", *_FILES)
        await until(lambda: asyncio.to_thread((FOLDER / "answered").exists), "the clients' pod")
        await install("0")
        await _route_through_proxy()
        yield
    finally:
        (FOLDER / "api").write_text("")
        await kubectl("delete", "yapp", "--all", "--wait=false")
        await _patch_operator({"$patch": "delete"})
        await run(ROOT / "e2e/cluster", "install")
        await kubectl("delete", "--ignore-not-found", *_FILES[2:])
        await kubectl("delete", "--ignore-not-found", "yq", *MAXIMA, PARENT)
        await kubectl(*HOME, "delete", "--ignore-not-found", "configmap/soak")
