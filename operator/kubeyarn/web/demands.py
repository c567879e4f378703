"""What waits in every queue, added up in one pass."""

from collections import defaultdict

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.queues import Queue
from kubeyarn.core.waiting import Demand
from kubeyarn.web.pacing import paced


async def demands(cluster: Cluster) -> defaultdict[Queue, Demand]:
    found = defaultdict[Queue, Demand](Demand)
    async for queue in paced(reversed(cluster.tree.root.descendants())):
        async for application in paced(list(queue.applications)):
            found[queue].add(application)
        for child in queue.children:
            found[queue].merge(found[child])
    return found
