"""Serves the Prometheus metrics, each of which is explained in the docs' reference."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product

import prometheus_client as prometheus
from aiohttp import web
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.lifecycle import metrics
from kubeyarn.core.lifecycle.metrics import ContainerType, Outcome, Step
from kubeyarn.core.records.resources import MEMORY, VCORES
from kubeyarn.core.records.states import ApplicationState, NodeState
from kubeyarn.hadoop.ipc.server import Server
from kubeyarn.kube.controllers.applications.history_writer import HistoryWriter
from kubeyarn.renewal.renewer import Renewer, TokenState
from kubeyarn.slices import paced

_WAITS = (0.01, 0.1, 0.5, 1, 5, 15, 60, 300, 900, 3600, 14400)
_CALLS = (0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10)
_STEPS = {
    Step.REQUESTED: "Containers asked for.",
    Step.GRANTED: "Containers granted.",
    Step.REVOKED: "Containers preempted.",
    Step.RELEASED: "Containers that gave their resources back.",
}
_WRITTEN, _OTHER = ("pods", "yarncontainers", "yarnapplications", "yarnqueues", "yarnnodes", "events"), "other"
_QUEUE_AMOUNTS = (
    ("used", "occupied", "holds"),
    ("guarantee", "guarantee", "is guaranteed"),
    ("maximum", "maximum", "may hold"),
)
_Key = tuple[str, ContainerType]


def _family(name: str, meaning: str, labels: str, values: Iterable[tuple[Iterable[str], float]]) -> Metric:
    """Builds a counter if the name ends in _total, and otherwise a gauge. `labels` is separated by spaces."""
    kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
    family = kind(f"kubeyarn_{name}", meaning, labels=labels.split())
    for key, value in values:
        family.add_metric(list(key), value)
    return family


@dataclass
class _Figures:
    """A snapshot of the cluster's figures, which a thread can format while the event loop goes on."""

    keys: list[_Key]
    steps: Mapping[tuple[Step, str, ContainerType], int]
    pending: Counter[_Key]
    running: Counter[_Key]
    others: list[tuple[str, str, str, list[tuple[Iterable[str], float]]]]

    def collect(self) -> Iterator[Metric]:
        for step, meaning in _STEPS.items():
            values = ((key, self.steps.get((step, *key), 0)) for key in self.keys)
            yield _family(f"containers_{step}_total", meaning, "queue type", values)
        for name, meaning, count in (
            ("pending", "Containers that wait to be granted.", self.pending),
            ("running", "Containers that hold resources.", self.running),
        ):
            yield _family(f"containers_{name}", meaning, "queue type", ((key, count[key]) for key in self.keys))
        yield from (_family(*each) for each in self.others)


class Metrics:
    """Serves /metrics. Durations and writes are recorded as they happen, and the rest is read at each scrape."""

    def __init__(self) -> None:
        prometheus.disable_created_metrics()  # type: ignore[no-untyped-call]
        self._cluster: Cluster | None = None
        self._renewer: Renewer | None = None
        self._history: HistoryWriter | None = None
        self._registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=self._registry)
        self._waits = self._histogram("ask_to_grant", "From the ask for a container to its grant.", "type", _WAITS)
        self._calls = self._histogram("rpc_duration", "From a call's arrival to its answer.", "method", _CALLS)
        meaning = "Writes sent to the API server."
        writes = prometheus.Counter("kubeyarn_api_writes", meaning, ["resource"], registry=self._registry)
        self._writes = {name: writes.labels(name) for name in (*_WRITTEN, _OTHER)}
        self.app = web.Application()
        self.app.router.add_get("/metrics", self._scrape)

    def _histogram(self, name: str, meaning: str, label: str, buckets: tuple[float, ...]) -> prometheus.Histogram:
        return prometheus.Histogram(
            f"kubeyarn_{name}_seconds", meaning, [label], buckets=buckets, registry=self._registry
        )

    def watch(self, cluster: Cluster, renewer: Renewer | None, history: HistoryWriter | None) -> None:
        """Starts to report on this cluster, once it has been recovered."""
        self._renewer, self._history = renewer, history
        self._cluster, waits = cluster, {kind: self._waits.labels(kind) for kind in ContainerType}
        cluster.metrics.on_grant = lambda kind, seconds: waits[kind].observe(seconds)

    def count_write(self, path: str) -> None:
        """Counts a write by its resource, which in the path follows the version and any `namespaces/NAME`."""
        parts = re.split("/v1[a-z0-9]*/", path, maxsplit=1)[-1].split("/")
        resource = parts[2] if parts[0] == "namespaces" and len(parts) > 2 else parts[0]
        self._writes.get(resource, self._writes[_OTHER]).inc()

    def time(self, *servers: Server) -> None:
        """Starts to record how long these servers take to answer each call."""
        calls = {method: self._calls.labels(method) for server in servers for method in server.methods}
        for server in servers:
            server.on_call = lambda method, seconds: calls[method].observe(seconds)

    async def _scrape(self, _: web.Request) -> web.Response:
        """Leaves out the cluster's figures until the operator has recovered, since zeros would be false."""
        parts: list[Collector] = [await _figures(self._cluster, self._renewer, self._history)] if self._cluster else []
        texts = [await asyncio.to_thread(prometheus.generate_latest, each) for each in (*parts, self._registry)]
        return web.Response(body=b"".join(texts), headers={"Content-Type": prometheus.CONTENT_TYPE_PLAIN_0_0_4})


async def _figures(cluster: Cluster, renewer: Renewer | None, history: HistoryWriter | None) -> _Figures:
    pending, running, states = Counter[_Key](), Counter[_Key](), Counter[ApplicationState]()
    async for application in paced(
        [each for each in cluster.applications.values() if each.containers.live or not each.ended]
    ):
        states[application.state] += 1
        pending.update({(application.queue, kind): count for kind, count in metrics.pending(application).items()})
        running.update((application.queue, metrics.type_of(each)) for each in application.containers.by_id.values())
    counted, total, free = cluster.metrics, cluster.capacity.total, cluster.capacity.free
    queues, names = list(cluster.tree), sorted({MEMORY, VCORES, *total})
    leaves = [each.name for each in queues if each.is_busy or each.is_leaf]
    nodes, shrunk = Counter(node.state for node in cluster.nodes.values()), cluster.idle_pods.shrunk
    tokens, failures = (renewer.states(), renewer.failures) if renewer else (Counter[TokenState](), 0)
    delay, lost = (history.delay, history.lost) if history else (0, 0)
    others: list[tuple[str, str, str, list[tuple[Iterable[str], float]]]] = [
        (
            "resources_capacity",
            "What usable nodes have. Memory is in MiB.",
            "resource",
            [([n], total.of(n)) for n in names],
        ),
        ("resources_free", "What no container holds of it.", "resource", [([name], free.of(name)) for name in names]),
        ("nodes", "Nodes in each state.", "state", [([state], nodes[state]) for state in NodeState]),
        ("applications_pending", "Applications that are ACCEPTED.", "", [([], states[ApplicationState.ACCEPTED])]),
        ("applications_running", "Applications that are RUNNING.", "", [([], states[ApplicationState.RUNNING])]),
        ("applications_submitted_total", "Applications taken in or refused.", "", [([], counted.submitted)]),
        (
            "applications_ended_total",
            "Applications ended.",
            "outcome",
            [([each], counted.outcomes[each]) for each in Outcome],
        ),
        ("pods_reused_total", "Containers that took an idle pod.", "", [([], cluster.idle_pods.taken)]),
        ("pods_shrunk", "Pods that stay only to serve shuffle output.", "", [([], shrunk.count)]),
        ("pods_shrunk_lost_total", "Pods that ended with shuffle output still wanted.", "", [([], shrunk.given_up)]),
        ("logs_lost_total", "Containers of whose logs a part was lost.", "", [([], counted.logs_lost)]),
        (
            "delegation_tokens",
            "Tokens of running applications.",
            "state",
            [([each], tokens[each]) for each in TokenState],
        ),
        ("token_renewal_failures_total", "Tries to renew a token that failed.", "", [([], failures)]),
        (
            "resource_seconds_total",
            "What containers have held, times the seconds for which they held it. Memory is in MiB.",
            "queue resource",
            [(key, counted.resource_seconds[key]) for key in product(leaves, names)],
        ),
        ("history_delay_seconds", "For how long the oldest record has waited for the store.", "", [([], delay)]),
        ("history_lost_total", "Records that the history will never have.", "", [([], lost)]),
    ]
    for part, field, meaning in _QUEUE_AMOUNTS:
        values = [((each.name, name), getattr(each, field).of(name)) async for each in paced(queues) for name in names]
        others.append(
            (f"queue_resources_{part}", f"What a queue {meaning}, with all below it.", "queue resource", list(values))
        )
    return _Figures(list(product(leaves, ContainerType)), dict(counted.containers), pending, running, others)
