"""Reads etcd, and fills it with copies of a real application far faster than the API server could."""

import base64
import itertools
import json
import re
import uuid
from collections.abc import Iterable, Iterator

from bench.scale import Scale
from kubeyarn.api.model import Json
from kubeyarn.kube.metadata import APPLICATION_ID
from tests.support.stored import etcd_key
from tests.support.web_site import call

_PUTS_AT_ONCE, _KEYS_AT_ONCE = 128, 2000
_UID = re.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")
# Far above the sequence numbers that the operator gives in a benchmark.
_numbers = itertools.count(1_000_000)


def _encoded(text: str | bytes) -> str:
    return base64.b64encode(text.encode() if isinstance(text, str) else text).decode()


def _ask(cluster: Scale, method: str, request: Json) -> Json:
    answer = call("POST", f"{cluster.site.plane.etcd}/v3/kv/{method}", json=request, timeout=600)
    answer.raise_for_status()
    return dict(answer.json())


def count(cluster: Scale, place: str) -> int:
    """`place` is `pods` or `kubeyarn.io/yarncontainers`, for example."""
    span = {"key": _encoded(f"/registry/{place}/"), "range_end": _encoded(f"/registry/{place}0"), "count_only": True}
    return int(_ask(cluster, "range", span).get("count", 0))


def live_megabytes(cluster: Scale) -> float:
    """Of every key and its newest value. Compaction frees the older ones within minutes."""
    total, start = 0, b"\0"
    while True:
        page = _ask(cluster, "range", {"key": _encoded(start), "range_end": _encoded(b"\0"), "limit": _KEYS_AT_ONCE})
        for pair in page["kvs"]:
            key = base64.b64decode(pair["key"])
            total, start = total + len(key) + len(base64.b64decode(pair.get("value", ""))), key + b"\0"
        if not page.get("more"):
            return total / 1e6


class Original:
    """An application that has ended, with its YarnContainers and their pods."""

    def __init__(self, cluster: Scale, name: str) -> None:
        self._cluster, self._name = cluster, name
        application = cluster.api.get("YarnApplication", name)
        identity = application["status"]["applicationId"]
        self._id = identity.removeprefix("application_")
        bodies = [application]
        for kind in ("YarnContainer", "Pod"):
            bodies += [
                {"apiVersion": "v1", "kind": kind} | each
                for each in cluster.api.list(kind, f"{APPLICATION_ID}={identity}")
            ]
        for body in bodies:
            del body["metadata"]["resourceVersion"]
        self._texts = [(etcd_key(body), json.dumps(body, separators=(",", ":"))) for body in bodies]

    def clone(self, copies: int, ended_at: str) -> None:
        pairs = itertools.chain.from_iterable(self._copy(next(_numbers), ended_at) for _ in range(copies))
        while batch := list(itertools.islice(pairs, _PUTS_AT_ONCE)):
            self._put(batch)

    def _copy(self, number: int, ended_at: str) -> Iterator[tuple[str, str]]:
        def renamed(text: str) -> str:
            text = text.replace(self._name, f"copy-{number}").replace(self._id, identity)
            return _TIME.sub(ended_at, _UID.sub(lambda old: str(uuid.uuid5(uuid.UUID(old[0]), str(number))), text))

        identity = f"{self._id.partition('_')[0]}_{number}"
        return ((renamed(key), renamed(value)) for key, value in self._texts)

    def _put(self, pairs: Iterable[tuple[str, str]]) -> None:
        puts = [{"request_put": {"key": _encoded(key), "value": _encoded(value)}} for key, value in pairs]
        _ask(self._cluster, "txn", {"success": puts})
