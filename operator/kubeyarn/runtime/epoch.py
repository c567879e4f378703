"""Raises the epoch at each start, so that this run's ids differ from those of all earlier runs (ID-3)."""

import time
from collections.abc import Collection
from contextlib import suppress

from kubeyarn.api.model import Json
from kubeyarn.core.records.ids import ContainerId, Epoch
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import Client
from kubeyarn.kube.client.metadata import RETIRED, id_label, key_of
from kubeyarn.slices import sliced

# The epoch has a ConfigMap of its own, because people delete the Lease to force an election.
NAME = "kubeyarn-epoch"
# An epoch that is read from a label is capped, since tenants can write labels and could use up the epochs.
MAX_LABELLED_EPOCH = 2**20


def _epoch_of(container: Json, *, by_label: bool) -> int:
    """Gives the epoch in a YarnContainer's id, or -1 if it has none."""
    if text := container.get("status", {}).get("containerId"):
        return ContainerId.parse(text).epoch
    with suppress(ValueError):  # A container can run before it has a status.
        return min(ContainerId.parse(id_label(container)).epoch, MAX_LABELLED_EPOCH) if by_label else -1
    return -1


async def raise_epoch(client: Client, namespace: str, served: Collection[str], containers: Collection[Json]) -> Epoch:
    """Stores, by compare-and-swap, an epoch above the last stored one and above those of existing containers."""
    body = await client.get(kinds.CONFIG_MAP, namespace, NAME)
    last = body.get("data", {}) if body else {}
    # Containers outlive the operator's namespace if that is deleted and made again.
    used = {int(last.get("epoch", -1))}
    used |= {_epoch_of(each, by_label=body is None) async for each in sliced(list(containers))}
    if body is None:
        async for page in client.pages(kinds.CONTAINER, None, {"fieldSelector": RETIRED}):
            used |= {_epoch_of(each, by_label=False) for each in page["items"] if key_of(each)[0] in served}
    epoch = Epoch(max(used) + 1, max(time.time_ns() // 10**6, int(last.get("clusterTimestamp", 0)) + 1))
    data = {"epoch": str(epoch.number), "clusterTimestamp": str(epoch.cluster_timestamp)}
    if body is None:
        await client.create(kinds.CONFIG_MAP, {"metadata": {"namespace": namespace, "name": NAME}, "data": data})
    else:
        await client.replace(kinds.CONFIG_MAP, body | {"data": data})
    return epoch
