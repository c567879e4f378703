"""Builds the REST API's JSON for the cluster and its nodes.

Kubernetes measures the real use of memory and CPU, so utilisation is always 0 here.
"""

from collections import Counter
from importlib.metadata import version

from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.node import Node
from kubeyarn.core.records.resources import MEMORY, VCORES
from kubeyarn.core.records.states import ApplicationState, NodeState
from kubeyarn.core.scheduler.demand import Demand
from kubeyarn.hadoop import convert, reports
from kubeyarn.hadoop.reports import HADOOP_VERSION
from kubeyarn.web.rest.resources import NOTHING, amounts

VERSION = version("kubeyarn")


def info(cluster: Cluster) -> Json:
    build = f"kubeyarn {VERSION}"
    return {
        "id": cluster.epoch.cluster_timestamp,
        "startedOn": cluster.epoch.cluster_timestamp,
        "state": "STARTED",
        "haState": "ACTIVE",
        "rmStateStoreName": "Kubernetes",
        "resourceManagerVersion": HADOOP_VERSION,
        "resourceManagerBuildVersion": build,
        "resourceManagerVersionBuiltOn": reports.UNKNOWN,
        "hadoopVersion": HADOOP_VERSION,
        "hadoopBuildVersion": build,
        "hadoopVersionBuiltOn": reports.UNKNOWN,
        "haZooKeeperConnectionState": "There is no ZooKeeper: the leader holds a Lease.",
    }


def metrics(cluster: Cluster, demand: Demand) -> Json:
    root, ended = cluster.tree.root, cluster.metrics.ended
    nodes = Counter(each.state for each in cluster.nodes.values())
    sizes = {"reserved": NOTHING, "available": cluster.capacity.free, "allocated": root.used, "pending": demand.pending}
    sizes |= {"total": cluster.capacity.total, "utilized": NOTHING}
    return {
        "appsSubmitted": len(demand.applications) + ended.total(),
        "appsCompleted": ended[ApplicationState.FINISHED],
        "appsPending": len(demand.applications) - demand.running,
        "appsRunning": demand.running,
        "appsFailed": ended[ApplicationState.FAILED],
        "appsKilled": ended[ApplicationState.KILLED],
        **{f"{name}MB": size.of(MEMORY) for name, size in sizes.items()},
        **{f"{name}VirtualCores": size.of(VCORES) for name, size in sizes.items()},
        "containersAllocated": root.count,
        "containersReserved": 0,
        "containersPending": demand.containers,
        "totalNodes": nodes.total(),
        "activeNodes": nodes[NodeState.RUNNING],
        **{f"{state.lower()}Nodes": nodes[state] for state in NodeState if state is not NodeState.RUNNING},
        **dict.fromkeys(("rebootedNodes", "utilizedMBPercent", "utilizedVirtualCoresPercent"), 0),
        **dict.fromkeys(("containerAssignedPerSecond", "rmEventQueueSize", "schedulerEventQueueSize"), 0),
        "rmSchedulerBusyPercent": -1,  # On Hadoop too, -1 means that it is not measured.
        "totalUsedResourcesAcrossPartition": amounts(root.used),
        "totalClusterResourcesAcrossPartition": amounts(cluster.capacity.total),
        "totalReservedResourcesAcrossPartition": amounts(NOTHING),
        "totalAllocatedContainersAcrossPartition": root.count,
        "crossPartitionMetricsAvailable": True,
    }


def node(node: Node, cluster: Cluster) -> Json:
    host, identity = cluster.capacity.host(node.name), reports.node_id(node)
    manager = cluster.node_managers.find(identity)
    free = (host.limit - host.used).positive()
    return {
        "rack": node.rack,
        "state": node.state,
        "id": str(identity),
        "nodeHostName": node.host,
        "nodeHTTPAddress": f"{node.host}:{node.http_port}",
        "lastHealthUpdate": convert.milliseconds(node.last_heartbeat),
        "version": manager.registration.version if manager and manager.registration else HADOOP_VERSION,
        "healthReport": node.health,
        "numContainers": host.count,
        "usedMemoryMB": host.used.of(MEMORY),
        "availMemoryMB": free.of(MEMORY),
        "usedVirtualCores": host.used.of(VCORES),
        "availableVirtualCores": free.of(VCORES),
        "memUtilization": 0.0,
        "cpuUtilization": 0.0,
        **dict.fromkeys(("numRunningOpportContainers", "usedMemoryOpportGB", "usedVirtualCoresOpport"), 0),
        "numQueuedContainers": 0,
        **({"nodeLabels": [node.label]} if node.label else {}),
        "allocationTags": {},
        "resourceUtilization": {
            **dict.fromkeys(("nodePhysicalMemoryMB", "nodeVirtualMemoryMB"), 0),
            **dict.fromkeys(("aggregatedContainersPhysicalMemoryMB", "aggregatedContainersVirtualMemoryMB"), 0),
            **dict.fromkeys(("nodeCPUUsage", "containersCPUUsage"), 0.0),
        },
        "usedResource": amounts(host.used),
        "availableResource": amounts(free),
        "nodeAttributesInfo": {},
        "totalResource": amounts(node.capability),
    }
