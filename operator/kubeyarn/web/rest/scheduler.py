"""Builds the REST API's JSON for queues, in the form that Hadoop's CapacityScheduler gives."""

import time
from collections import defaultdict

from kubeyarn.api.model import Json
from kubeyarn.api.values import INT32_MAX
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application, QueueDefaults
from kubeyarn.core.queues import queue_placement, user_limits
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records import acls
from kubeyarn.core.records.resources import MEMORY, VCORES
from kubeyarn.core.records.states import ApplicationState
from kubeyarn.core.scheduler.demand import Demand
from kubeyarn.hadoop import convert, reports
from kubeyarn.web.rest.media import JavaType
from kubeyarn.web.rest.resources import NOTHING, amounts, listed, percent, usage

_UNWEIGHTED = {"weight": -1.0, "normalizedWeight": 0.0}


def _shares(queue: Queue, cluster: Cluster) -> dict[str, float]:
    root = cluster.tree.root
    return {
        "capacity": round(100.0 * reports.capacity(queue), 5),
        "usedCapacity": percent(queue.occupied, reports.basis(queue)),
        "maxCapacity": round(100.0 * reports.maximum_capacity(queue), 5),
        "absoluteCapacity": percent(queue.guarantee, root.guarantee),
        "absoluteMaxCapacity": round(100.0 * queue.maximum.least_share_of(root.maximum), 5),
        "absoluteUsedCapacity": percent(queue.occupied, root.guarantee),
        **_UNWEIGHTED,
    }


def _vector(queue: Queue) -> Json:
    """Builds Hadoop's capacity vector: the guarantee of each resource, as an amount or as a percentage."""
    fixed, share = queue.configuration.guarantee, f"{100.0 * reports.capacity(queue)}%"
    values = {convert.yarn_name(name): f"{float(fixed.of(name))}" if fixed else share for name in (MEMORY, VCORES)}
    return {
        "configuredCapacityVector": f"[{','.join(f'{name}={value}' for name, value in values.items())}]",
        "capacityVectorEntries": [{"resourceName": name, "resourceValue": value} for name, value in values.items()],
    }


def _common(queue: Queue, cluster: Cluster, children: list[Json]) -> Json:
    """Gives the fields that the root and every other queue have."""
    configuration, is_leaf = queue.configuration, queue.is_leaf
    partition = {
        "partitionName": "",
        "queueCapacityVectorInfo": _vector(queue),
        **_shares(queue, cluster),
        "maxAMLimitPercentage": float(queue.master_percent),
        "configuredMinResource": amounts(configuration.guarantee),
        "configuredMaxResource": amounts(configuration.maximum),
        "effectiveMinResource": amounts(queue.guarantee),
        "effectiveMaxResource": amounts(queue.maximum),
    }
    queue_acls = {
        "ADMINISTER_QUEUE": configuration.administer_acl or acls.NOBODY,
        "APPLICATION_MAX_PRIORITY": "*",
        "SUBMIT_APP": "*"
        if all(each.configuration.submit_acl is None for each in queue.lineage)
        else configuration.submit_acl or acls.NOBODY,
    }
    return {
        "queueName": configuration.yarn_name or queue.name,
        "queuePath": queue.path,
        "maxParallelApps": INT32_MAX if configuration.max_parallel is None else configuration.max_parallel,
        "isAbsoluteResource": bool(configuration.guarantee),
        **({} if is_leaf else {"queues": listed("queue", children)}),
        "capacities": {"queueCapacitiesByPartition": [partition]},
        "maximumAllocation": amounts(cluster.max_container(queue.name)),
        "queueAcls": {"queueAcl": [{"accessType": kind, "accessControlList": acl} for kind, acl in queue_acls.items()]},
        "queuePriority": 0,
        "orderingPolicyInfo": ("fair" if configuration.is_fair else "fifo") if is_leaf else "utilization",
        "mode": "absolute" if configuration.guarantee else "percentage",
        "queueType": "leaf" if is_leaf else "parent",
        "creationMethod": "dynamicFlexible" if configuration.is_auto_created else "static",
        "autoCreationEligibility": "flexible" if configuration.auto_creation else "off",
        **{f"autoQueue{kind}TemplateProperties": {} for kind in ("", "Parent", "Leaf")},
    }


def root(cluster: Cluster, children: list[Json]) -> Json:
    """Builds the root queue. The scheduler's last operations are not recorded, so `health` has placeholders."""
    top, nothing = cluster.tree.root, dict.fromkeys(("nodeId", "containerId", "queue"), reports.UNKNOWN)
    return {
        "type": JavaType("capacityScheduler"),
        **{name: share for name, share in _shares(top, cluster).items() if not name.startswith("absolute")},
        "queueCapacityVectorInfo": _vector(top),
        **_common(top, cluster, children),
        "health": {
            "lastrun": convert.milliseconds(time.time()),
            "operationsInfo": [
                {"operation": f"last-{kind}", **nothing}
                for kind in ("allocation", "release", "preemption", "reservation")
            ],
            "lastRunDetails": [
                {"operation": kind, "count": 0, "resources": amounts(NOTHING)}
                for kind in ("releases", "allocations", "reservations")
            ],
        },
    }


def queue(queue: Queue, cluster: Cluster, demand: Demand, inherited: QueueDefaults, children: list[Json]) -> Json:
    """Builds a queue below the root. `inherited` is what a new application would take from it."""
    is_leaf = queue.is_leaf
    return {
        **({"type": JavaType("capacitySchedulerLeafQueueInfo")} if is_leaf else {}),
        **_shares(queue, cluster),
        **_common(queue, cluster, children),
        "numApplications": len(demand.applications),
        "state": queue_placement.state(queue),
        "resourcesUsed": amounts(queue.occupied),
        "hideReservationQueues": False,
        "nodeLabels": list(queue.configuration.labels),
        "allocatedContainers": queue.count,
        "reservedContainers": 0,
        "pendingContainers": demand.containers,
        "resources": usage(
            queue.occupied, demand.pending, (queue.masters.used, queue.masters.limit) if is_leaf else None
        ),
        "minEffectiveCapacity": amounts(queue.guarantee),
        "maxEffectiveCapacity": amounts(queue.maximum),
        "autoCreateChildQueueEnabled": False,
        "leafQueueTemplate": {},
        **(_leaf(queue, cluster, demand, inherited) if is_leaf else {}),
    }


def _counts(applications: list[Application]) -> Json:
    active = sum(bool(each.containers.by_id) or each.state is ApplicationState.RUNNING for each in applications)
    return {"numActiveApplications": active, "numPendingApplications": len(applications) - active}


def _leaf(queue: Queue, cluster: Cluster, demand: Demand, inherited: QueueDefaults) -> Json:
    configuration, by_user = queue.configuration, defaultdict(list)
    for application in demand.applications:
        by_user[application.profile.user].append(application)
    most = INT32_MAX if configuration.max_applications is None else configuration.max_applications
    return {
        **_counts(demand.applications),
        "numContainers": queue.count,
        "maxApplications": most,
        "maxApplicationsPerUser": most,
        "userLimit": float(configuration.min_user_percent),
        "users": listed("user", [_user(queue, name, by_user[name]) for name in sorted(queue.users)]),
        "userLimitFactor": float(configuration.user_limit_factor or -1),
        "configuredMaxAMResourceLimit": configuration.max_master_percent / 100,
        "AMResourceLimit": amounts(queue.masters.limit),
        "usedAMResource": amounts(queue.masters.used),
        "userAMResourceLimit": amounts(queue.masters.limit),
        "preemptionDisabled": cluster.settings.preemption_wait is None or not configuration.preemptible,
        "intraQueuePreemptionDisabled": not reports.preempts_within(queue, cluster),
        "defaultPriority": inherited.priority,
        "isAutoCreatedLeafQueue": False,
        "maxApplicationLifetime": int(inherited.max_lifetime or -1),
        "defaultApplicationLifetime": int(inherited.default_lifetime or -1),
    }


def _user(queue: Queue, name: str, applications: list[Application]) -> Json:
    user, wanted = queue.users[name], sum((each.wanted for each in applications), NOTHING)
    return {
        "username": name,
        "resourcesUsed": amounts(user.used),
        **_counts(applications),
        "AMResourceUsed": amounts(user.masters.used),
        "userResourceLimit": amounts(queue.maximum.capped(user_limits.cap(queue))),
        "resources": usage(user.used, wanted, (user.masters.used, queue.masters.limit)),
        "userWeight": 1.0,
        "isActive": bool(wanted),
    }
