"""What waits in every queue."""

from collections import defaultdict

from kubeyarn.core import waiting
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.queues import Queue
from kubeyarn.slices import finished, paced


async def demands(cluster: Cluster) -> defaultdict[Queue, waiting.Demand]:
    return await finished(waiting.demands(cluster.tree.root), paced)
