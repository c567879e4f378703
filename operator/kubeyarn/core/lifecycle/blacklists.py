"""Turns a master's blacklist into the nodes and racks that its pods avoid (ALLOC-9)."""

from collections import Counter
from collections.abc import Collection, Mapping

from kubeyarn.core.model.application import Application

# The operator counts the failures of these types of application. Hive gives Tez the settings of MapReduce.
COUNTED_BY_NODE = "MAPREDUCE", "TEZ"
# A call that would make a blacklist longer than this is refused. Those types add a name for each failure, so their
# oldest names are forgotten instead.
MAX_NAMES = 2000
# These are MapReduce's own defaults: the failures after which it avoids a node, and the share of nodes it may avoid.
MAX_FAILURES_PER_NODE, MAX_SHARE_OF_NODES = 3, 1 / 3


def avoided(application: Application, blacklist: Mapping[str, str], usable: Collection[str]) -> frozenset[str]:
    """Gives the nodes and racks to avoid. `blacklist` maps each name that the master gave to its node or rack.

    MapReduce counts failures by host, but here each pod is a host of its own, so a count would seldom reach the
    limit. kubeyarn's site file therefore makes it blacklist a host at the first failure, and the failures are counted
    here, by node.
    """
    if application.profile.type not in COUNTED_BY_NODE:
        return frozenset(blacklist.values())
    # With hostNetwork or on a NodeManager a host is a node, so MapReduce has counted the failures itself.
    named = {node for given, node in blacklist.items() if given == node}
    failures = Counter(node for given, node in blacklist.items() if given != node)
    most = min(max(int(len(usable) * MAX_SHARE_OF_NODES), 1), len(usable) - 1)
    worst = [node for node, count in failures.most_common() if count >= MAX_FAILURES_PER_NODE and node in usable]
    return frozenset([*named, *worst[:most]])
