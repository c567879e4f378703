"""Removes pods of ours whose YarnContainer is gone, ahead of the garbage collector, and warm pods of no pool."""

from kubeyarn.kube import kinds
from kubeyarn.kube.books import Books
from kubeyarn.kube.metadata import Key, has_finalizer, is_deleting, is_warm


class StrayReconciler:
    def __init__(self, books: Books) -> None:
        self._books = books

    async def reconcile(self, key: Key) -> None:
        mirrors = self._books.mirrors
        pod = mirrors.pods.objects.get(key)
        if pod is None or key in self._books.records.by_pod or self._books.pools.find(key):
            return
        owners = [each for each in pod["metadata"].get("ownerReferences", ()) if each["kind"] == kinds.CONTAINER.name]
        if not owners and not has_finalizer(pod) and not is_warm(pod):
            return  # Someone else's pod that only carries our label.
        for owner in owners:
            await mirrors.containers.refresh((key[0], owner["name"]))
            if mirrors.containers.get((key[0], owner["name"]), owner["uid"]):
                return
        if not is_deleting(pod):
            await mirrors.pods.delete(pod)
        if (pod := mirrors.pods.objects.get(key)) and has_finalizer(pod):
            await mirrors.pods.lift_finalizer(pod)
