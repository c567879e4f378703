"""Which nodes and racks a master's blacklist stands for (ALLOC-9)."""

from collections import Counter
from collections.abc import Collection, Mapping

from kubeyarn.core.model.application import Application

MAPREDUCE = "MAPREDUCE"
# Past so many names a call is refused. MapReduce adds one for each failure, so its oldest are forgotten instead.
MAX_NAMES = 2000
# MapReduce's own defaults: the failures after which it leaves a node, and the share of the nodes that it may leave.
FAILURES, MOST = 3, 1 / 3


def avoided(application: Application, blacklist: Mapping[str, str], usable: Collection[str]) -> frozenset[str]:
    """`blacklist` has each name as it was given, with its node or rack.

    MapReduce counts failures by host, and each of our containers has a host of its own. So our site file has it name a
    host at its first failure, and the counting is done here.
    """
    if application.profile.type != MAPREDUCE:
        return frozenset(blacklist.values())
    failures = Counter(node for given, node in blacklist.items() if given != node)
    named = {node for given, node in blacklist.items() if given == node}  # With hostNetwork it has counted for itself.
    most = min(max(int(len(usable) * MOST), 1), len(usable) - 1)
    worst = [node for node, count in failures.most_common() if count >= FAILURES and node in usable]
    return frozenset([*named, *worst[:most]])
