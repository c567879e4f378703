"""Says what to do here in place of each subcommand of `yarn rmadmin`.

Hadoop's client sends no token with this protocol, so no caller could be trusted to change anything.
"""

PROTOCOL = "org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocolPB"

_LABELS = "a node label exists for as long as a node has it; run `kubectl label node NAME kubeyarn.io/node-label=LABEL`"
_LABELS += ", or set spec.nodeLabel on a NodeManager's YarnNode"
_SIZES = "a node's capacity follows Kubernetes; to override it, set the node's annotation kubeyarn.io/capacity"
_SIZES += ", or spec.capacity on a NodeManager's YarnNode"
_DRAINS = "to decommission a node, run `kubectl cordon NAME` or `kubectl drain NAME`; `kubectl uncordon` undoes that"
_DRAINS += ". For a NodeManager, run `kubeyarn decommission HOST`"
_GROUPS = "groups come from Kubernetes with each token; see yours with `kubectl auth whoami`"
_INSTEAD = {
    "refreshQueues": "edits to YarnQueues apply at once; for a file, run `kubeyarn import FILE | kubectl apply -f -`",
    "refreshNodes": _DRAINS,
    "checkForDecommissioningNodes": _DRAINS,
    "refreshNodesResources": _SIZES,
    "updateNodeResource": _SIZES,
    "refreshSuperUserGroupsConfiguration": "set the chart's settings.hadoop.proxyUsers, with `helm upgrade`",
    "refreshUserToGroupsMappings": f"{_GROUPS}, and run `kubeyarn env` again after they change",
    "getGroupsForUser": _GROUPS,
    "refreshAdminAcls": "set the chart's settings.hadoop.adminAcl, with `helm upgrade`",
    "refreshServiceAcls": "the chart's rpc.tokenSubjects and rpc.clients say who may call; use `helm upgrade`",
    "refreshClusterMaxPriority": "set the chart's settings.maxApplicationPriority, with `helm upgrade`",
    "addToClusterNodeLabels": _LABELS,
    "removeFromClusterNodeLabels": _LABELS,
    "replaceLabelsOnNodes": _LABELS,
}


def advice(method: str) -> str:
    return f"kubeyarn is administered through Kubernetes: {_INSTEAD.get(method, 'it has nothing like this call')}"
