"""Converts Hadoop's messages to the core's types. The functions named `from_*` convert the other way."""

from collections.abc import Iterable
from datetime import UTC, datetime

from kubeyarn.core.records import ids
from kubeyarn.core.records.acls import Access, Acls
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource
from kubeyarn.core.records.states import ApplicationState, AttemptState, ContainerState, FinalStatus, NodeState
from kubeyarn.hadoop.errors import InvalidResourceRequest, Malformed, YarnError
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.calls_pb2 import ContainerFailure

ANY_HOST = "*"
MAX_RESOURCE_TYPES = 256
YARN_MEMORY = "memory-mb"
# YARN has one name for all GPUs, where Kubernetes has one for each maker, such as amd.com/gpu.
YARN_GPU, USUAL_GPU = "yarn.io/gpu", "nvidia.com/gpu"
_LAST_MOMENT = datetime(9999, 1, 1, tzinfo=UTC).timestamp()
_UNITS = {YARN_MEMORY: "Mi"}

APPLICATION_STATES = {state: getattr(records, f"APPLICATION_{state}") for state in ApplicationState}
ATTEMPT_STATES = {state: getattr(records, f"ATTEMPT_{state}") for state in AttemptState}
FINAL_STATUSES = {status: getattr(records, f"FINAL_{status}") for status in FinalStatus}
CONTAINER_STATES = {state: getattr(records, f"CONTAINER_{state}") for state in ContainerState}
NODE_STATES = {state: getattr(records, f"NODE_{state}") for state in NodeState}
_ACCESS = {Access.VIEW: records.Acl.ACCESS_VIEW_APP, Access.MODIFY: records.Acl.ACCESS_MODIFY_APP}


def word(name: str) -> str:
    """Gives an enum value's name without its prefix, as YARN spells it."""
    return name.partition("_")[2]


def milliseconds(moment: float | None) -> int:
    return int((moment or 0) * 1000)


def from_moment(moment: float) -> str:
    """Formats a time in the one form of ISO 8601 that Hadoop reads."""
    text = datetime.fromtimestamp(min(moment, _LAST_MOMENT), UTC).isoformat(timespec="milliseconds")
    return text.replace("+00:00", "+0000")


def application_id(message: records.ApplicationId) -> ids.ApplicationId:
    return ids.ApplicationId(message.cluster_timestamp, message.id)


def attempt_id(message: records.AttemptId) -> ids.AttemptId:
    return ids.AttemptId(application_id(message.application_id), message.attempt_id)


def container_id(message: records.ContainerId) -> ids.ContainerId:
    return ids.ContainerId(attempt_id(message.app_attempt_id), *divmod(message.id, 1 << ids.NUMBER_BITS))


def node_id(message: records.NodeId) -> ids.NodeId:
    return ids.NodeId(message.host, message.port)


def _too_large(value: object) -> Malformed:
    """Gives the error for an id that was parsed from text, where numbers can be larger than in its message."""
    return Malformed(f"{value} has a number that is too large for Hadoop's ids; check how it was copied")


def from_application_id(value: ids.ApplicationId) -> records.ApplicationId:
    try:
        return records.ApplicationId(id=value.sequence, cluster_timestamp=value.cluster_timestamp)
    except ValueError as error:
        raise _too_large(value) from error


def from_attempt_id(value: ids.AttemptId) -> records.AttemptId:
    try:
        return records.AttemptId(application_id=from_application_id(value.application), attempt_id=value.number)
    except ValueError as error:
        raise _too_large(value) from error


def from_container_id(value: ids.ContainerId) -> records.ContainerId:
    try:
        return records.ContainerId(app_attempt_id=from_attempt_id(value.attempt), id=int(value))
    except ValueError as error:
        raise _too_large(value) from error


def from_node_id(value: ids.NodeId) -> records.NodeId:
    return records.NodeId(host=value.host, port=value.port)


def yarn_name(name: str) -> str:
    """Gives the name that YARN has for a resource."""
    return YARN_MEMORY if name == MEMORY else name


def gpu_names(amounts: Iterable[str]) -> list[str]:
    """Gives the names among these by which Kubernetes counts GPUs."""
    return sorted(name for name in amounts if name.endswith("/gpu") and name != YARN_GPU)


def resource(message: records.Resource) -> Resource:
    if len(message.resource_value_map) > MAX_RESOURCE_TYPES:
        raise InvalidResourceRequest(f"a size may name at most {MAX_RESOURCE_TYPES} resources")
    extended = [each for each in message.resource_value_map if each.value and each.key not in (YARN_MEMORY, VCORES)]
    for each in extended:
        if each.units:
            raise InvalidResourceRequest(f"{each.key[:200]} is counted in whole units, not in {each.units[:20]}")
    amounts = {each.key: each.value for each in extended}
    if amounts.get(YARN_GPU) == sum(amounts[name] for name in gpu_names(amounts)):
        del amounts[YARN_GPU]  # It only repeats them, as `in_full` does.
    return Resource(amounts, memory=message.memory, vcores=message.virtual_cores)


def in_full(value: Resource) -> dict[str, int]:
    """Gives the amounts with memory and vcores first, even if they are zero, as YARN always shows them.

    GPUs are given under YARN's name too, since a client reads only the names in its own resource-types.xml.
    """
    amounts = {MEMORY: 0, VCORES: 0, **value}
    if names := gpu_names(value):
        amounts.setdefault(YARN_GPU, sum(value[name] for name in names))
    return amounts


def from_resource(value: Resource) -> records.Resource:
    amounts = in_full(value)
    return records.Resource(
        memory=amounts[MEMORY],
        virtual_cores=min(amounts[VCORES], 2**31 - 1),
        resource_value_map=[
            records.Amount(key=kind.name, value=amount, units=kind.units, type=kind.type)
            for kind, amount in zip(resource_types(amounts), amounts.values(), strict=True)
        ],
    )


def resource_types(names: Iterable[str]) -> list[records.ResourceType]:
    return [
        records.ResourceType(name=name, units=_UNITS.get(name, ""), type=records.RESOURCE_COUNTABLE)
        for name in map(yarn_name, names)
    ]


def acls(messages: Iterable[records.Acl]) -> Acls:
    given = {each.access_type: each.acl for each in messages}
    return {access: given[number] for access, number in _ACCESS.items() if number in given}


def from_acls(value: Acls) -> list[records.Acl]:
    return [records.Acl(access_type=_ACCESS[access], acl=text) for access, text in value.items()]


def from_failure(container: records.ContainerId, error: YarnError) -> ContainerFailure:
    thrown = ContainerFailure.Thrown(message=str(error), trace="", class_name=error.java_class)
    return ContainerFailure(container_id=container, exception=thrown)
