"""Raises the epoch, by compare-and-swap, so that this run's ids differ from all before it (ID-3)."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from kubeyarn.api.model import Json
from kubeyarn.core.ids import ContainerId, Epoch
from kubeyarn.kube import kinds
from kubeyarn.kube.client import Client
from kubeyarn.kube.metadata import id_label

# Apart from the Lease, which people delete to force an election.
NAME = "kubeyarn-epoch"
# Tenants can write labels, and must not be able to use up the epochs.
MOST_LABELLED = 2**20


def _labelled_epochs(containers: Iterable[Json]) -> Iterator[int]:
    """A container can run before it has a status."""
    for body in containers:
        with suppress(ValueError):
            yield min(ContainerId.parse(id_label(body)).epoch, MOST_LABELLED)


async def raise_epoch(client: Client, namespace: str, containers: Collection[Json]) -> Epoch:
    body = await client.get(kinds.CONFIG_MAP, namespace, NAME)
    last = body.get("data", {}) if body else {}
    # Containers outlive the operator's namespace if that is deleted and made again.
    ids = (each.get("status", {}).get("containerId") for each in containers)
    used = [int(last.get("epoch", -1)), *(ContainerId.parse(text).epoch for text in ids if text)]
    if body is None:
        used.extend(_labelled_epochs(containers))
    epoch = Epoch(max(used) + 1, max(time.time_ns() // 10**6, int(last.get("clusterTimestamp", 0)) + 1))
    data = {"epoch": str(epoch.number), "clusterTimestamp": str(epoch.cluster_timestamp)}
    if body is None:
        await client.create(kinds.CONFIG_MAP, {"metadata": {"namespace": namespace, "name": NAME}, "data": data})
    else:
        await client.replace(kinds.CONFIG_MAP, body | {"data": data})
    return epoch
