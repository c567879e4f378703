"""Deletes pods of ours whose YarnContainer is gone, and warm pods that are in no pool."""

from dataclasses import dataclass

from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.warm_pools import WarmPools
from kubeyarn.kube.client.metadata import Key, container_owners, has_finalizer, is_deleting, is_warm
from kubeyarn.kube.tracked import Index


@dataclass(eq=False)
class OrphanPods:
    """Kubernetes' garbage collector cannot do this alone: it cannot lift our finalizer, and it knows of no pools."""

    informers: Informers
    index: Index
    pools: WarmPools

    async def reconcile(self, key: Key) -> None:
        pods, containers = self.informers.pods, self.informers.containers
        if (pod := pods.objects.get(key)) is None or key in self.index.by_pod or self.pools.find(key):
            return
        owners = container_owners(pod)
        if not owners and not has_finalizer(pod) and not is_warm(pod):
            return  # It is someone else's pod that only carries our label.
        for owner in owners:
            await containers.refresh((key[0], owner["name"]))
            if containers.get((key[0], owner["name"]), owner["uid"]):
                return
        # The API server marks a pod and then removes it. If the caller dies in between, only the mark is left.
        is_half_deleted = not (pod["metadata"].get("deletionGracePeriodSeconds") or pod["metadata"].get("finalizers"))
        if not is_deleting(pod) or is_half_deleted:
            await pods.delete(pod)
        if (pod := pods.objects.get(key)) and has_finalizer(pod):
            await pods.lift_finalizer(pod)
