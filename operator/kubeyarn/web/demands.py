"""Adds up the pending demand of every queue, in slices, so that a large cluster does not stall the event loop."""

from collections import defaultdict

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.scheduler.demand import Demand, demands
from kubeyarn.slices import finished, paced


async def all_demands(cluster: Cluster) -> defaultdict[Queue, Demand]:
    return await finished(demands(cluster.tree.root), paced)
