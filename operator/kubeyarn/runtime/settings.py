"""The operator's settings: the chart's `settings` value, or the file given to `kubeyarn operator --config`."""

from pathlib import Path
from typing import Annotated, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError
from pydantic.alias_generators import to_camel

from kubeyarn.api.application import MAX_ATTEMPTS
from kubeyarn.api.values import MEMORY_PATTERN, megabytes
from kubeyarn.core.limits import Limits
from kubeyarn.core.resources import Resource
from kubeyarn.kube.connection import StartError
from kubeyarn.kube.pods import PodDefaults

Attempts = Annotated[int, Field(ge=1, le=MAX_ATTEMPTS)]


class Section(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", frozen=True, use_attribute_docstrings=True)


class Amounts(Section):
    memory: Annotated[str, Field(pattern=MEMORY_PATTERN)]
    """Memory, such as 8Gi."""
    vcores: PositiveInt
    """Virtual cores."""
    extended: dict[str, PositiveInt] = {}
    """Extended resources by name."""

    def to_resource(self) -> Resource:
        return Resource(self.extended, memory=megabytes(self.memory), vcores=self.vcores)


class Settings(Section):
    capacity: Amounts | None = None
    """A fixed capacity, so that pending pods can wake an autoscaler. Unset, what usable nodes have left."""
    millicores_per_vcore: PositiveInt = 1000
    """The CPU that a pod requests for each vcore."""
    max_container: Amounts = Amounts(memory="8Gi", vcores=4)
    """The largest container in any queue."""
    node_selector: dict[str, str] = {}
    """Labels that a node needs to be used."""
    tolerated_taints: list[str] = []
    """Keys of taints that do not keep a node from being used. Every pod tolerates them."""
    master_service_account: str | None = None
    """The service account of masters that name none. The chart sets it to its own."""
    default_max_attempts: Attempts = 2
    """`maxAttempts` of an application that sets none."""
    max_attempts: Attempts | None = None
    """A higher `maxAttempts` is lowered to this. Unset, it is `defaultMaxAttempts`."""
    max_unscheduled_pods: PositiveInt = 100
    """An application with this many containers that have no node is granted no more."""
    max_ended_containers: Annotated[int, Field(ge=0)] = 100
    """How many ended members and masters are kept for each application, with their pods."""
    allocation_expiry_seconds: PositiveInt = 600
    """A granted container that has not started after this long ends."""
    start_grace_seconds: PositiveInt = 60
    """How long a failed image pull or a missing Secret may last before the container ends with -1000."""
    stop_grace_seconds: PositiveInt = 5
    """From SIGTERM to SIGKILL, unless the pod template sets terminationGracePeriodSeconds."""
    finish_grace_seconds: PositiveInt = 60
    """How long a master may go on after it has set `finish`."""
    node_expiry_seconds: PositiveInt = 600
    """How long a node's Ready condition may be Unknown before its containers end with -100."""
    lease_seconds: Annotated[int, Field(ge=2)] = 15
    """How long a successor waits for a silent operator. One that cannot renew in two thirds of this exits."""
    watch_seconds: PositiveInt = 60
    """How long each watch lasts before it is opened again. Three missed turns fail the liveness probe."""
    resync_seconds: PositiveInt = 300
    """How often every kind is listed again, to catch what a watch missed."""

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate(yaml.safe_load(path.read_bytes()) or {})
        except ValidationError as error:
            faults = [f"{'.'.join(map(str, each['loc'])) or 'the file'}: {each['msg']}" for each in error.errors()]
            raise StartError(f"{path} has wrong settings: {'; '.join(faults)}") from error
        except (OSError, yaml.YAMLError) as error:
            raise StartError(f"{path} cannot be read: {error}") from error

    def limits(self) -> Limits:
        return Limits(
            max_container=self.max_container.to_resource(),
            default_max_attempts=self.default_max_attempts,
            max_attempts=self.max_attempts or self.default_max_attempts,
            max_unscheduled_pods=self.max_unscheduled_pods,
            max_ended_containers=self.max_ended_containers,
            allocation_expiry=self.allocation_expiry_seconds,
            start_grace=self.start_grace_seconds,
            finish_grace=self.finish_grace_seconds,
        )

    def pod_defaults(self) -> PodDefaults:
        return PodDefaults(
            millicores_per_vcore=self.millicores_per_vcore,
            stop_grace_seconds=self.stop_grace_seconds,
            master_service_account=self.master_service_account,
            node_selector=self.node_selector,
            tolerated_taints=self.tolerated_taints,
        )
