"""Raises the epoch, by compare-and-swap, so that this run's ids differ from all before it (ID-3)."""

import time
from collections.abc import Iterable

from kubeyarn.api.model import Json
from kubeyarn.core.ids import ContainerId, Epoch
from kubeyarn.kube import kinds
from kubeyarn.kube.client import Client

# Apart from the Lease, which people delete to force an election.
NAME = "kubeyarn-epoch"


async def raise_epoch(client: Client, namespace: str, containers: Iterable[Json]) -> Epoch:
    body = await client.get(kinds.CONFIG_MAP, namespace, NAME)
    last = body.get("data", {}) if body else {}
    # Containers outlive the operator's namespace if that is deleted and made again.
    ids = (each.get("status", {}).get("containerId") for each in containers)
    used = [int(last.get("epoch", -1)), *(ContainerId.parse(text).epoch for text in ids if text)]
    epoch = Epoch(max(used) + 1, max(time.time_ns() // 10**6, int(last.get("clusterTimestamp", 0)) + 1))
    data = {"epoch": str(epoch.number), "clusterTimestamp": str(epoch.cluster_timestamp)}
    if body is None:
        await client.create(kinds.CONFIG_MAP, {"metadata": {"namespace": namespace, "name": NAME}, "data": data})
    else:
        await client.replace(kinds.CONFIG_MAP, body | {"data": data})
    return epoch
