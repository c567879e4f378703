"""Reads etcd, and fills it with copies of a real application far faster than the API server could."""

import base64
import itertools
import re
import uuid
from collections.abc import Iterator

from bench.shared.scale import Scale, node_name
from kubeyarn.api.model import Json
from kubeyarn.core.model.container import Member
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.kube.client.metadata import APPLICATION_ID, container_name, pod_name, uid_of
from tests.harness.kubelets.scripted import now
from tests.harness.stored import etcd_key
from tests.harness.web_site import call

# etcd takes 128 operations in a transaction, and answers with at most 4 MiB.
_PUTS_AT_ONCE, _KEYS_AT_ONCE = 128, 100
_TIME = re.compile(rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")
_numbers = itertools.count(1)

Pair = tuple[bytes, bytes]


def _encoded(text: str | bytes) -> str:
    return base64.b64encode(text.encode() if isinstance(text, str) else text).decode()


def _call(cluster: Scale, method: str, request: Json) -> Json:
    answer = call("POST", f"{cluster.site.plane.etcd}/v3/kv/{method}", json=request, timeout=600)
    answer.raise_for_status()
    return dict(answer.json())


def count(cluster: Scale, prefix: str) -> int:
    """Counts the objects under a prefix, such as `pods` or `kubeyarn.io/yarncontainers`."""
    span = {"key": _encoded(f"/registry/{prefix}/"), "range_end": _encoded(f"/registry/{prefix}0"), "count_only": True}
    return int(_call(cluster, "range", span).get("count", 0))


def live_megabytes(cluster: Scale) -> float:
    """Sums the size of every key and its newest value. Compaction frees the older values within minutes."""
    total, start = 0, b"\0"
    while True:
        page = _call(cluster, "range", {"key": _encoded(start), "range_end": _encoded(b"\0"), "limit": _KEYS_AT_ONCE})
        for pair in page["kvs"]:
            key = base64.b64decode(pair["key"])
            total, start = total + len(key) + len(base64.b64decode(pair.get("value", ""))), key + b"\0"
        if not page.get("more"):
            return total / 1e6


class Original:
    """A stored application with its YarnContainers and their pods, from which copies are made.

    Pods are stored as protobuf, so each name in a copy has the length of the one that it replaces.
    """

    def __init__(self, cluster: Scale, name: str) -> None:
        self._cluster, self._nodes = cluster, itertools.cycle(map(node_name, range(cluster.nodes)))
        self._application = application = cluster.api.get("YarnApplication", name)
        self._id = ApplicationId.parse(application["status"]["applicationId"])
        self._containers = cluster.api.list("YarnContainer", f"{APPLICATION_ID}={self._id}")
        pods = [cluster.api.get("Pod", each["status"]["pod"]) for each in self._containers]
        self._stored = {uid_of(each): self._read(each) for each in (application, *self._containers, *pods)}

    def clone(self, copies: int) -> None:
        """Writes copies under new names and ids, with every timestamp set to now."""
        pairs = itertools.chain.from_iterable(self._copy(next(_numbers)) for _ in range(copies))
        while batch := list(itertools.islice(pairs, _PUTS_AT_ONCE)):
            puts = [{"request_put": {"key": _encoded(key), "value": _encoded(value)}} for key, value in batch]
            _call(self._cluster, "txn", {"success": puts})

    def _read(self, body: Json) -> Pair:
        [pair] = _call(self._cluster, "range", {"key": _encoded(key := etcd_key(body))})["kvs"]
        return key.encode(), base64.b64decode(pair["value"])

    def _copy(self, number: int) -> Iterator[Pair]:
        old_name, old_uid, uid = self._application["metadata"]["name"], uid_of(self._application), str(uuid.uuid4())
        old_time, time = str(self._id.cluster_timestamp), str(self._id.cluster_timestamp - number)
        name = old_name.replace(old_time, time) if old_time in old_name else f"c{number:0{len(old_name) - 1}}"
        shared = {old_name: name, old_time: time, old_uid: uid}
        yield self._renamed(old_uid, shared)
        for container in self._containers:
            old, status, own_uid = container["metadata"]["name"], container["status"], str(uuid.uuid4())
            member = container["spec"].get("member")
            own = (
                container_name(name, uid, Member(member["group"], member["index"]))
                if member
                else old.replace(old_name, name)
            )
            names = {status["pod"]: pod_name(own, own_uid), old: own, uid_of(container): own_uid}
            names |= {status["podUid"]: str(uuid.uuid4()), status["node"]: next(self._nodes)} | shared
            yield from (self._renamed(each, names) for each in (uid_of(container), status["podUid"]))

    def _renamed(self, uid: str, names: dict[str, str]) -> Pair:
        key, value = self._stored[uid]
        for old, new in names.items():
            key, value = key.replace(old.encode(), new.encode()), value.replace(old.encode(), new.encode())
        return key, _TIME.sub(now().encode(), value)
