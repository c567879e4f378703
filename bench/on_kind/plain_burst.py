"""Times 60 short group members from apply until all have ended, against the same pods made by a bare client."""

import asyncio
import time
from collections.abc import Callable

from bench.shared.rounds import Figures, in_turns
from bench.shared.site import client_for
from kubeyarn.api.model import Json
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import Client
from kubeyarn.kube.client.kinds import Kind
from kubeyarn.kube.client.metadata import APPLICATION_ID, version_of

MEMBERS, ROUNDS = 60, 5
NAMESPACE, NAME = "default", "plain-burst"
TIMEOUT_SECONDS = 300
# After the pods are gone the kubelets still clean up, which would be charged to whoever runs next.
REST_SECONDS_PER_POD = 0.1

_APPLICATION = {"fieldSelector": f"metadata.name={NAME}"}
_BARE = {"labelSelector": f"bench={NAME}"}


def measure() -> Figures:
    """Gives seconds for both sides. A first run warms up, and yields the pod spec that the baseline copies."""
    _, spec = asyncio.run(_ours())
    return in_turns(
        "plain_burst", lambda: asyncio.run(_ours())[0], lambda: asyncio.run(bare(spec, MEMBERS, "Succeeded")), ROUNDS
    )


async def _ours() -> tuple[float, Json]:
    """Runs the application. Gives its time in seconds, and the spec of one of its pods."""
    group = {"name": "work", "count": MEMBERS, "resources": {"memory": "64Mi", "vcores": 1}, "command": ["true"]}
    body = {
        "metadata": {"namespace": NAMESPACE, "name": NAME},
        "spec": {"image": "localhost/kubeyarn:dev", "groups": [group]},
    }
    async with client_for(None) as client:
        began = time.monotonic()
        created = await client.create(kinds.APPLICATION, body)
        try:
            [ended] = await _await(
                client, kinds.APPLICATION, _APPLICATION, created, 1, lambda status: "finishTime" in status
            )
            seconds = time.monotonic() - began
            if ended["status"]["containers"]["succeeded"] != MEMBERS:
                raise RuntimeError(f"the application did not succeed: {ended['status']}")
            selector = {"labelSelector": f"{APPLICATION_ID}={ended['status']['applicationId']}"}
            spec: Json = (await _pods(client, selector))[0]["spec"]
        finally:
            await client.delete(kinds.APPLICATION, created)
    await rest(selector, MEMBERS)
    return seconds, {name: value for name, value in spec.items() if name != "nodeName"}


async def bare(spec: Json, count: int, phase: str) -> float:
    """Creates `count` pods at once, and gives the seconds until all of them are in this phase."""
    metadata = {"namespace": NAMESPACE, "labels": {"bench": NAME}}
    bodies = [{"metadata": metadata | {"name": f"{NAME}-{index}"}, "spec": spec} for index in range(count)]
    async with client_for(None) as client:
        await _pods(client, _BARE)  # Opens the connection.
        began = time.monotonic()
        try:
            created = await asyncio.gather(*(client.create(kinds.POD, body) for body in bodies))
            first = min(created, key=version_of)
            await _await(client, kinds.POD, _BARE, first, count, lambda status: status.get("phase") == phase)
            seconds = time.monotonic() - began
        finally:
            await asyncio.gather(*(client.delete(kinds.POD, pod) for pod in await _pods(client, _BARE)))
    await rest(_BARE, count)
    return seconds


async def _await(
    client: Client, kind: Kind, selector: dict[str, str], since: Json, count: int, has_ended: Callable[[Json], bool]
) -> list[Json]:
    """Watches from the version of `since` until `count` objects have ended, and returns them."""
    ended, version = {}, version_of(since)
    async with asyncio.timeout(TIMEOUT_SECONDS):
        while True:  # A busy API server closes watches that it cannot keep up with.
            async for event in client.watch(kind, NAMESPACE, selector, version, TIMEOUT_SECONDS):
                version = version_of(event["object"])
                if has_ended(event["object"].get("status", {})):
                    ended[event["object"]["metadata"]["name"]] = event["object"]
                if len(ended) == count:
                    return list(ended.values())


async def _pods(client: Client, selector: dict[str, str]) -> list[Json]:
    return [pod async for page in client.pages(kinds.POD, NAMESPACE, selector) for pod in page["items"]]


async def rest(selector: dict[str, str], count: int) -> None:
    """Waits until the pods have gone and the kubelets have cleaned up after them."""
    async with client_for(None) as client, asyncio.timeout(TIMEOUT_SECONDS):
        while await _pods(client, selector):  # noqa: ASYNC110 - the API server has no event to wait on here
            await asyncio.sleep(0.5)
    await asyncio.sleep(1 + count * REST_SECONDS_PER_POD)
