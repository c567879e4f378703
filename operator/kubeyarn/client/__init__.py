"""Submit applications and write masters in Python, for kubeyarn or for Hadoop.

docs/how-to/write-a-python-master.md is the guide.
"""

from kubeyarn.client.configuration import Configuration
from kubeyarn.client.master import Master
from kubeyarn.client.records import (
    ApplicationReport,
    Container,
    ContainerStatus,
    Launch,
    LocalResource,
    NodeReport,
    Placement,
    Registration,
    Submission,
)
from kubeyarn.client.yarn import YarnClient
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.endings import ExitStatus
from kubeyarn.core.records.ids import ApplicationId, AttemptId, ContainerId, NodeId
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import ApplicationState, ContainerState, FinalStatus
from kubeyarn.hadoop.errors import YarnError
from kubeyarn.hadoop.security.tokens import Credentials

__all__ = [
    "Access",
    "ApplicationId",
    "ApplicationReport",
    "ApplicationState",
    "AttemptId",
    "Configuration",
    "Container",
    "ContainerId",
    "ContainerState",
    "ContainerStatus",
    "Credentials",
    "ExitStatus",
    "FinalStatus",
    "Launch",
    "LocalResource",
    "Master",
    "NodeId",
    "NodeReport",
    "Placement",
    "Registration",
    "Resource",
    "Submission",
    "YarnClient",
    "YarnError",
]
