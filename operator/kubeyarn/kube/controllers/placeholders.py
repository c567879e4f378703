"""Keeps the placeholders that make an autoscaler add nodes, and those that keep it from removing shuffle output.

core/scheduler/autoscaling.py explains the first kind. The second kind is a pod on each node that has output. An
annotation on the Node would do the same, but needs the right to change nodes, and would outlast an uninstall.
"""

import asyncio
import logging
import secrets
import time
from collections import Counter, defaultdict

from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.autoscaling import Placeholder
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES, ApiError, Client
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import PLACEHOLDER, identity_of, is_deleting, reference, uid_of
from kubeyarn.kube.client.watch import Watch
from kubeyarn.kube.pods import affinity, disruption, placeholder
from kubeyarn.kube.pods.defaults import PodDefaults
from kubeyarn.kube.pods.outcomes import is_terminal, quote
from kubeyarn.slices import finished, sliced

log = logging.getLogger(__name__)

# A placeholder is made once two reviews in a row want it, so a container that is granted at once costs no write.
REVIEW_SECONDS = 1
# Shuffle servers and agents report their output at least three times in this long.
OUTPUT_SECONDS = 30
WRITERS, MAX_WRITES = 8, 200
RETRY_SECONDS, REFUSAL_SECONDS = 10, 60


def _slim(pod: Json) -> Json:
    return {
        "metadata": identity_of(pod),
        "label": pod["metadata"]["labels"][PLACEHOLDER],
        "created": pod["metadata"]["creationTimestamp"],
        "node": pod["spec"].get("nodeName"),
        "has_ended": is_terminal(pod),
        "keeps_node": pod["metadata"].get("annotations", {}).items() >= disruption.KEEP.items(),
    }


class Placeholders:
    """Makes and deletes placeholders in `home`, the operator's own namespace, where they use no tenant's quota."""

    def __init__(self, client: Client, home: str, defaults: PodDefaults) -> None:
        self._home, self._defaults = home, defaults
        self._informer = Informer(client, kinds.POD, _slim)
        selectors = {"labelSelector": PLACEHOLDER, "fieldSelector": f"metadata.namespace={home}"}
        self.watch = Watch(self._informer, [home], selectors)
        self._wanted_before = Counter[str]()
        self._shapes: dict[str, tuple[Placeholder, Json]] = {}  # These are the wanted ones, by their label.
        self._built: dict[tuple[Placeholder, bool], Json] = {}
        self._refused: dict[Placeholder, tuple[float, str]] = {}  # Each has the time of its refusal, and the reason.

    async def run(self, cluster: Cluster) -> None:
        # At a start it is not known yet which nodes have output.
        knows_output_at = time.monotonic() + OUTPUT_SECONDS
        while True:
            await asyncio.sleep(REVIEW_SECONDS)
            since = time.monotonic() - REFUSAL_SECONDS
            self._refused = {shape: each for shape, each in self._refused.items() if each[0] > since}
            cluster.autoscaling.refusals = {shape: why for shape, (_, why) in self._refused.items()}
            wanted = await self._wanted(cluster)
            to_delete, present = self._surplus(cluster, wanted, knows_output=time.monotonic() > knows_output_at)
            to_make, self._wanted_before = (wanted & self._wanted_before) - present, wanted
            try:
                await self._write(to_delete[:MAX_WRITES], list(to_make.elements())[:MAX_WRITES])
            except FAILURES as error:
                log.warning("Could not make or delete a placeholder for the autoscaler: %r", error)
                await asyncio.sleep(RETRY_SECONDS)

    async def _wanted(self, cluster: Cluster) -> Counter[str]:
        """Counts the placeholders that should exist, by the value of their label. Those that keep nodes come first."""
        shapes, since = Counter[Placeholder](), time.time() - OUTPUT_SECONDS
        async for node in sliced(list(cluster.nodes.values())):
            if node.name in cluster.nodes and cluster.capacity.host(node.name).had_output_at > since:
                shape = Placeholder(Resource(), Placement(node.label, (node.name,), is_strict=True))
                shapes[shape] = int(shape not in self._refused and not node.is_gone)
        shapes += await finished(cluster.autoscaling.placeholders())
        wanted, nodes, before = Counter[str](), affinity.Nodes.of(cluster), self._built
        self._shapes, self._built = {}, {}
        async for shape, count in sliced(shapes.items()):
            key = shape, nodes.have_labels
            pod = self._built[key] = before.get(key) or placeholder.build(shape, self._defaults, nodes)
            self._shapes[label := pod["metadata"]["labels"][PLACEHOLDER]] = shape, pod
            wanted[label] += count
        return wanted

    def _surplus(
        self, cluster: Cluster, wanted: Counter[str], *, knows_output: bool
    ) -> tuple[list[Json], Counter[str]]:
        """Gives the placeholders that must go, and counts the others.

        Those that have a node go first, since containers are about to take their place.
        """
        stuck = [each for each in cluster.starting if each.pod.is_unschedulable][:WRITERS]
        surplus, alike = [], defaultdict[str, list[Json]](list)
        for pod in self._informer.objects.values():
            if is_deleting(pod):
                continue
            node, (shape, _) = cluster.nodes.get(pod["node"]), self._shapes.get(pod["label"], (None, None))
            # kube-scheduler would not preempt it for a pod whose PriorityClass never preempts.
            is_in_the_way = (
                node
                and shape
                and shape.size
                and any(cluster.scheduler.tracker.may_keep_off(each, node, shape.size) for each in stuck)
            )
            if pod["has_ended"] or is_in_the_way:
                surplus.append(pod)
            elif knows_output or not pod["keeps_node"] or pod["label"] in wanted:
                alike[pod["label"]].append(pod)
        for label, pods in alike.items():
            surplus += sorted(pods, key=lambda each: (bool(each["node"]), each["created"]))[wanted[label] :]
        return surplus, Counter({label: len(pods) for label, pods in alike.items()})

    async def _write(self, to_delete: list[Json], to_make: list[str]) -> None:
        """Deletes first, so that the limits hold at every moment."""
        owners = [await self._owner()] if to_make else []
        pods, labels = iter(to_delete), iter(to_make)

        async def delete() -> None:
            for pod in pods:
                await self._informer.delete(pod)

        async def make() -> None:
            for label in labels:
                await self._make(*self._shapes[label], owners)

        for work in (delete, make):
            results = await asyncio.gather(*(work() for _ in range(WRITERS)), return_exceptions=True)
            if error := next(filter(None, results), None):
                raise error

    async def _make(self, shape: Placeholder, pod: Json, owners: list[Json]) -> None:
        """A placeholder that is refused, as for a mistake in a pod template, must not hold up the others."""
        if shape in self._refused:
            return
        own = {
            "namespace": self._home,
            "name": f"kubeyarn-placeholder-{secrets.token_hex(5)}",
            "ownerReferences": owners,
        }
        try:
            await self._informer.create(pod | {"metadata": pod["metadata"] | own})
        except ApiError as error:
            if not error.is_refusal:
                raise
            why = quote(error.message.replace(str(own["name"]), "kubeyarn-placeholder"))[:500]
            self._refused[shape] = time.monotonic(), f"Kubernetes refuses its placeholder for the autoscaler: {why}"
            log.warning("A placeholder was refused: %r", why)

    async def _owner(self) -> Json:
        """Placeholders belong to their PriorityClass, so Kubernetes deletes them when the chart removes that."""
        body = await self._informer.client.get(kinds.PRIORITY_CLASS, None, placeholder.PRIORITY_CLASS)
        if body is None:
            raise ApiError(404, f"there is no PriorityClass {placeholder.PRIORITY_CLASS}; the chart makes it")
        # A drain refuses a pod that has no controller.
        return reference(kinds.PRIORITY_CLASS, placeholder.PRIORITY_CLASS, uid_of(body)) | {"controller": True}
