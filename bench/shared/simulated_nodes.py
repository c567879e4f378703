"""python -m bench.shared.simulated_nodes KUBECONFIG: plays the kubelet of every node. Pods start at once.

A pod whose command is `true` or `sleep` succeeds, and so does a pod with an agent, soon after that has registered. Any
other pod runs until it is deleted.
"""

import asyncio
import sys
import time
from contextlib import suppress
from pathlib import Path

import orjson

from bench.shared import simulated_agents
from kubeyarn.api.model import Json
from kubeyarn.api.values import from_time
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import ApiError, Client
from kubeyarn.kube.client.connection import Connection
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import Key, key_of
from kubeyarn.kube.client.watch import Watch
from kubeyarn.kube.client.workqueue import Later, WorkQueue
from tests.harness.kubelets.scripted import now

# A `sleep` pod runs long enough for its start to be stored.
SLEEP_SECONDS = 16
# A pod runs this long after its agent registers, so that its master can be granted the container.
AGENT_SECONDS = 2
_CONDITIONS = "PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"


def _status(pod: Json, phase: str, state: Json) -> Json:
    """Builds a pod's status with as many fields as a real kubelet writes, since watchers pay for each."""
    address = {"ip": "192.0.2.7"}
    shown = [
        {"name": each["name"], "image": each["image"], "imageID": "sha256:" + "0" * 64, "restartCount": 0}
        | {"containerID": "containerd://" + "0" * 64, "ready": phase == "Running", "state": state}
        | {"resources": each["resources"], "allocatedResources": each["resources"]["requests"]}
        for each in pod["spec"]["containers"]
    ]
    conditions = [{"type": each, "status": "True", "lastTransitionTime": now()} for each in _CONDITIONS]
    places = {"podIP": address["ip"], "podIPs": [address], "hostIP": address["ip"], "hostIPs": [address]}
    return (
        {**pod["status"]}
        | places
        | {"phase": phase, "startTime": now(), "conditions": conditions, "containerStatuses": shown}
    )


def _has_agent(pod: Json) -> bool:
    return len(pod["spec"]["containers"]) > 1


def _has_finished(pod: Json) -> bool:
    command = pod["spec"]["containers"][0]["command"][0]
    if command == "sleep" and (left := (from_time(pod["status"]["startTime"]) or 0) + SLEEP_SECONDS - time.time()) > 0:
        raise Later(left)
    return command in ("true", "sleep") or _has_agent(pod)


async def main(kubeconfig: str) -> None:
    connection, waiting = Connection(Path(kubeconfig), None), WorkQueue[Key]()

    async def set_status(pod: Json, status: Json) -> None:
        """Writes it by a patch, as a real kubelet does."""
        version = {"op": "replace", "path": "/metadata/resourceVersion", "value": pod["metadata"]["resourceVersion"]}
        patch = [version, {"op": "add", "path": "/status", "value": status}]
        url, form = f"{connection.server}{kinds.POD.path(*key_of(pod))}/status", "application/json-patch+json"
        async with session.patch(url, data=orjson.dumps(patch), headers={"Content-Type": form}) as answer:
            if not answer.ok:
                raise ApiError(answer.status, await answer.text())
            pods.take(orjson.loads(await answer.read()))

    async def step(key: Key) -> None:
        if (pod := pods.objects.get(key)) is None:
            return
        phase, is_stopped = pod["status"]["phase"], pod["metadata"].get("deletionGracePeriodSeconds")
        if phase == "Pending" and not is_stopped:
            await set_status(pod, _status(pod, "Running", {"running": {"startedAt": now()}}))
            if _has_agent(pod):
                await simulated_agents.register(session, connection.server, pods.objects[key])
                await asyncio.sleep(AGENT_SECONDS)
        elif phase != "Succeeded" and (is_stopped or _has_finished(pod)):
            ended = {"terminated": {"exitCode": 0, "startedAt": now(), "finishedAt": now()}}
            await set_status(pod, _status(pod, "Succeeded", ended))
        elif is_stopped:
            with suppress(ApiError):
                await session.delete(connection.server + kinds.POD.path(*key), params={"gracePeriodSeconds": 0})

    async with connection.session() as session:
        pods = Informer(Client(session, connection.server), kinds.POD)
        await pods.listen(lambda old, new: waiting.add(key_of(new)) if new else None)
        await asyncio.gather(Watch(pods, None, {"fieldSelector": "spec.nodeName!="}).run(600), waiting.serve(step, 32))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
