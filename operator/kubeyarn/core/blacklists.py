"""Which nodes and racks a master's blacklist stands for (ALLOC-9)."""

from collections import Counter
from collections.abc import Collection, Mapping

from kubeyarn.core.application import Application

MAPREDUCE = "MAPREDUCE"
# MapReduce's own defaults: the failures after which it leaves a node, and the share of the nodes that it may leave.
FAILURES, MOST = 3, 1 / 3


def avoided(application: Application, blacklist: Mapping[str, str], usable: Collection[str]) -> frozenset[str]:
    """`blacklist` has each name as it was given, with its node or rack.

    MapReduce counts failures by host, and each of our containers has a host of its own. So our site file has it name a
    host at its first failure, and the counting is done here.
    """
    if application.profile.type != MAPREDUCE:
        return frozenset(blacklist.values())
    failures = Counter[str]()
    for given, node in blacklist.items():
        failures[node] += FAILURES if given == node else 1
    most = min(max(int(len(usable) * MOST), 1), len(usable) - 1)
    return frozenset([node for node, count in failures.most_common() if count >= FAILURES and node in usable][:most])
