"""The methods that kubeyarn serves and calls."""

from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from google.protobuf.message import Message

from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import nodes_pb2 as nodes
from kubeyarn.hadoop.proto import own_pb2 as own

CLIENT = "org.apache.hadoop.yarn.api.ApplicationClientProtocolPB"
MASTER = "org.apache.hadoop.yarn.api.ApplicationMasterProtocolPB"
NODE = "org.apache.hadoop.yarn.api.ContainerManagementProtocolPB"
HISTORY = "org.apache.hadoop.yarn.api.ApplicationHistoryProtocolPB"
NODE_MANAGER = "org.apache.hadoop.yarn.server.api.ResourceTrackerPB"
NAMENODE = "org.apache.hadoop.hdfs.protocol.ClientProtocol"
TRACKER = "io.kubeyarn.ResourceTracker"
LOGS = "io.kubeyarn.ContainerLogs"
VERSION = 1
# This is the version of the agents' channel. It rises with a change that an older agent cannot just skip.
AGENT_VERSION = 2

Request = TypeVar("Request", bound=Message)
Answer = TypeVar("Answer", bound=Message)


@dataclass(frozen=True)
class Method(Generic[Request, Answer]):
    """One RPC method, with the types of its request and its answer."""

    protocol: str
    name: str
    request: type[Request]
    answer: type[Answer]


def in_history(method: Method[Request, Answer]) -> Method[Request, Answer]:
    """Gives the history protocol's method that has the name and the messages of this one of the client protocol."""
    return replace(method, protocol=HISTORY)


NEW_APPLICATION = Method(CLIENT, "getNewApplication", calls.Empty, calls.NewApplicationAnswer)
SUBMIT = Method(CLIENT, "submitApplication", calls.SubmitRequest, calls.Empty)
KILL = Method(CLIENT, "forceKillApplication", calls.KillRequest, calls.KillAnswer)
FAIL_ATTEMPT = Method(CLIENT, "failApplicationAttempt", calls.OneAttempt, calls.Empty)
SIGNAL = Method(CLIENT, "signalToContainer", calls.SignalRequest, calls.Empty)
MOVE = Method(CLIENT, "moveApplicationAcrossQueues", calls.MoveRequest, calls.Empty)
SET_PRIORITY = Method(CLIENT, "updateApplicationPriority", calls.PriorityRequest, calls.PriorityAnswer)
SET_TIMEOUTS = Method(CLIENT, "updateApplicationTimeouts", calls.TimeoutsRequest, calls.TimeoutsAnswer)
APPLICATION = Method(CLIENT, "getApplicationReport", calls.OneApplication, calls.ApplicationAnswer)
APPLICATIONS = Method(CLIENT, "getApplications", calls.ApplicationsRequest, calls.ApplicationsAnswer)
ATTEMPT = Method(CLIENT, "getApplicationAttemptReport", calls.OneAttempt, calls.AttemptAnswer)
ATTEMPTS = Method(CLIENT, "getApplicationAttempts", calls.OneApplication, calls.AttemptsAnswer)
CONTAINER = Method(CLIENT, "getContainerReport", calls.OneContainer, calls.ContainerAnswer)
CONTAINERS = Method(CLIENT, "getContainers", calls.OneAttempt, calls.ContainersAnswer)
METRICS = Method(CLIENT, "getClusterMetrics", calls.Empty, calls.MetricsAnswer)
NODES = Method(CLIENT, "getClusterNodes", calls.NodesRequest, calls.NodesAnswer)
LABELS = Method(CLIENT, "getClusterNodeLabels", calls.Empty, calls.LabelsAnswer)
NODE_LABELS = Method(CLIENT, "getNodeToLabels", calls.Empty, calls.NodeLabelsAnswer)
LABELLED_NODES = Method(CLIENT, "getLabelsToNodes", calls.LabelledNodesRequest, calls.LabelledNodesAnswer)
QUEUE = Method(CLIENT, "getQueueInfo", calls.QueueRequest, calls.QueueAnswer)
QUEUE_RIGHTS = Method(CLIENT, "getQueueUserAcls", calls.Empty, calls.QueueRightsAnswer)
RESOURCE_TYPES = Method(CLIENT, "getResourceTypeInfo", calls.Empty, calls.ResourceTypesAnswer)
PROFILES = Method(CLIENT, "getResourceProfiles", calls.Empty, calls.ProfilesAnswer)
PROFILE = Method(CLIENT, "getResourceProfile", calls.ProfileRequest, calls.ProfileAnswer)
GET_TOKEN = Method(CLIENT, "getDelegationToken", calls.TokenRequest, calls.OneToken)
RENEW_TOKEN = Method(CLIENT, "renewDelegationToken", calls.OneToken, calls.RenewalAnswer)
CANCEL_TOKEN = Method(CLIENT, "cancelDelegationToken", calls.OneToken, calls.Empty)

RENEW_AT_NAMENODE = Method(NAMENODE, "renewDelegationToken", calls.OneToken, calls.RenewalAnswer)
CANCEL_AT_NAMENODE = Method(NAMENODE, "cancelDelegationToken", calls.OneToken, calls.Empty)

REGISTER = Method(MASTER, "registerApplicationMaster", calls.RegisterRequest, calls.RegisterAnswer)
ALLOCATE = Method(MASTER, "allocate", calls.AllocateRequest, calls.AllocateAnswer)
FINISH = Method(MASTER, "finishApplicationMaster", calls.FinishRequest, calls.FinishAnswer)

START = Method(NODE, "startContainers", calls.StartRequest, calls.StartAnswer)
STOP = Method(NODE, "stopContainers", calls.SomeContainers, calls.StopAnswer)
STATUSES = Method(NODE, "getContainerStatuses", calls.SomeContainers, calls.StatusesAnswer)
UPDATE = Method(NODE, "updateContainer", calls.UpdateRequest, calls.StopAnswer)
INCREASE = Method(NODE, "increaseContainersResource", calls.IncreaseRequest, calls.StopAnswer)
SIGNAL_AT_NODE = Method(NODE, "signalToContainer", calls.SignalRequest, calls.Empty)

NODE_REGISTER = Method(NODE_MANAGER, "registerNodeManager", nodes.NodeRegisterRequest, nodes.NodeRegisterAnswer)
NODE_HEARTBEAT = Method(NODE_MANAGER, "nodeHeartbeat", nodes.NodeHeartbeatRequest, nodes.NodeHeartbeatAnswer)
NODE_UNREGISTER = Method(NODE_MANAGER, "unRegisterNodeManager", nodes.NodeUnregisterRequest, calls.Empty)

AGENT_REGISTER = Method(TRACKER, "register", own.AgentRegisterRequest, own.AgentRegisterAnswer)
AGENT_HEARTBEAT = Method(TRACKER, "heartbeat", own.AgentHeartbeatRequest, own.AgentHeartbeatAnswer)
SWEEP = Method(TRACKER, "sweep", own.Sweep, own.Sweep)

LOG_FILES = Method(LOGS, "list", own.LogPiece, own.LogFiles)
LOG_PIECE = Method(LOGS, "read", own.LogPiece, own.LogPiece)
