"""The operator's settings: the chart's `settings` value, or the file given to `kubeyarn operator --config`."""

from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, IPvAnyNetwork, PositiveInt, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from kubeyarn.api.application import MAX_ATTEMPTS
from kubeyarn.api.values import INT32_MAX, MEMORY_PATTERN, megabytes
from kubeyarn.core.records.acls import NAMESPACE_OWNER
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.kube.client.connection import StartError
from kubeyarn.kube.pods.builder import PodDefaults
from kubeyarn.rpc.settings import Gateway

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


class ProxyUser(Section):
    service_account: Annotated[str, Field(pattern="^[a-z0-9][-a-z0-9]*/[a-z0-9][-a-z0-9.]*$")] | None = None
    """The gateway is any pod of this service account, as NAMESPACE/NAME."""
    addresses: list[IPvAnyNetwork] = []
    """Or it calls from one of these networks, such as 10.1.2.3/32."""
    users: Annotated[list[Annotated[str, Field(min_length=1, max_length=256)]], Field(min_length=1)]
    """Whom it may act for. `*` is every name that does not begin with `system:`."""
    groups: list[str] = []
    """The groups that they are then in, for RBAC and ACLs."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.service_account and not self.addresses:
            raise ValueError("a gateway needs a serviceAccount or addresses")
        if any(user.startswith(NAMESPACE_OWNER) for user in self.users):
            raise ValueError(f"names that begin with {NAMESPACE_OWNER} stand for namespaces")
        return self

    def to_gateway(self) -> Gateway:
        namespace, _, name = (self.service_account or "").partition("/")
        account = (namespace, name) if name else None
        return Gateway(account, tuple(self.addresses), frozenset(self.users), tuple(self.groups))


class Hadoop(Section):
    agent_image: Annotated[str, Field(min_length=1)] = "localhost/kubeyarn:dev"
    """The image of agents, and of Hadoop applications that have no other. The chart sets it to its own."""
    agent_pull_policy: Literal["Always", "IfNotPresent", "Never"] = "IfNotPresent"
    """When nodes pull it. The chart sets it to its own."""
    agent_memory: Annotated[str, Field(pattern=MEMORY_PATTERN)] = "96Mi"
    """An agent's memory, with room to fetch files. The queue is charged for it."""
    agent_linger_seconds: Annotated[int, Field(ge=0)] = 3
    """How long an agent goes on answering once the master has heard of its container's end."""
    min_container: Amounts = Amounts(memory="32Mi", vcores=1)
    """A smaller ask is raised to this."""
    round_sizes: bool = False
    """If true, asks are rounded up to a multiple of `minContainer`, as on Hadoop."""
    register_expiry_seconds: PositiveInt = 300
    """How long a launched master may take to register, the fetching of its files included."""
    master_expiry_seconds: PositiveInt = 900
    """How long a registered master may go without a call."""
    acls_enabled: bool = True
    """If false, every holder of a token may see and kill every application."""
    admin_acl: str = " "
    """Who may see and kill every application: users, a space, then groups."""
    proxy_users: list[ProxyUser] = []
    """Gateways that may call with no token, for the users listed. See [gateways](migrating.md#gateways)."""
    cluster_domain: Annotated[str, Field(pattern="^[a-z0-9]([-a-z0-9.]{0,100}[a-z0-9])?$")] = "cluster.local"
    """The cluster's DNS domain, under which masters get their host names."""
    token_seconds: Annotated[int, Field(ge=600)] = 604_800
    """The longest life of a token from `kubeyarn env`."""
    key_roll_seconds: Annotated[int, Field(ge=2)] = 86_400
    """How often the keys of container tokens and NM tokens change."""
    ttl_after_finished_seconds: PositiveInt = 86_400
    """How long after its end an application that was submitted over RPC is deleted, at the latest."""


class Web(Section):
    proxy_domain: Annotated[str, Field(pattern="^[a-z0-9][-a-z0-9.]{0,200}(:[0-9]{1,5})?$")] | None = None
    """A domain whose every subdomain leads to the web port, for [masters' pages](web.md#masters-pages)."""


class Settings(Section):
    capacity: Amounts | None = None
    """A fixed capacity, so that pending pods can wake an autoscaler. Unset, what usable nodes have left."""
    millicores_per_vcore: PositiveInt = 1000
    """The CPU that a pod requests for each vcore."""
    max_container: Amounts = Amounts(memory="8Gi", vcores=4)
    """The largest container in any queue."""
    memory_only: bool = False
    """If true vcores do not count, as with Hadoop's default calculator, and pods request no CPU."""
    preemption: bool = True
    """Whether what a queue has borrowed is taken back for one that is below its guarantee."""
    preemption_wait_seconds: Annotated[int, Field(ge=0)] = 15
    """From the warning to the preemption."""
    gang_hold_seconds: PositiveInt = 60
    """How long room is at first kept for a gang or large ask that others passed. It doubles if it is not enough."""
    gang_start_seconds: PositiveInt = 60
    """A gang starts over if a member's pod finds no node for this long. With `capacity`, the allocation expiry."""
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
    max_application_priority: Annotated[int, Field(ge=0, le=INT32_MAX)] = INT32_MAX
    """A higher application priority is lowered to this."""
    max_unscheduled_pods: PositiveInt = 100
    """An application with this many containers that have no node is granted no more."""
    max_requested_containers: PositiveInt = 100_000
    """A YarnContainer that is applied is refused while its application has this many that have not ended."""
    max_ended_containers: Annotated[int, Field(ge=0)] = 100
    """How many ended containers that the operator wrote are kept for each application, with their pods."""
    max_completed_containers: Annotated[int, Field(ge=0)] = 2000
    """How many ended containers are [kept](concepts.md#what-is-kept) in the whole cluster, with their pods."""
    max_completed_applications: Annotated[int, Field(ge=0)] = 1000
    """How many ended applications that came by RPC are [kept](concepts.md#what-is-kept). RPC, REST and the pages also
    show this many that were applied."""
    allocation_expiry_seconds: PositiveInt = 600
    """A granted container ends if it has not started this long after the operator first tried to make its pod."""
    start_grace_seconds: PositiveInt = 60
    """How long a failed image pull or a missing Secret may last before the container ends with -1000. Also a resize."""
    stop_grace_seconds: PositiveInt = 5
    """From SIGTERM to SIGKILL, unless the pod template sets terminationGracePeriodSeconds."""
    finish_grace_seconds: PositiveInt = 60
    """How long a master may go on after it has set `finish` or unregistered."""
    node_expiry_seconds: PositiveInt = 600
    """How long a node's Ready condition may be Unknown before its containers end with -100."""
    node_unhealthy_seconds: Annotated[int, Field(ge=0)] = 20
    """The same, for a Ready condition that is False. It is so for a moment when a kubelet restarts."""
    decommission_seconds: Annotated[int, Field(ge=0)] | None = None
    """How long containers may stay on a cordoned node before they end with -100. Unset, for ever."""
    lease_seconds: Annotated[int, Field(ge=2)] = 15
    """How long a successor waits for a silent operator. One that has not renewed for two thirds of this pauses, and
    one that cannot renew within it exits."""
    watch_seconds: PositiveInt = 60
    """How long each watch lasts before it is opened again. Three missed turns fail the liveness probe."""
    resync_seconds: PositiveInt = 300
    """How often every kind is listed again, to catch what a watch missed. It is less often if a list takes over a
    tenth of this."""
    hadoop: Hadoop = Hadoop()
    """Hadoop RPC."""
    web: Web = Web()
    """The pages."""

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate(yaml.safe_load(path.read_bytes()) or {})
        except ValidationError as error:
            faults = [f"{'.'.join(map(str, each['loc'])) or 'the file'}: {each['msg']}" for each in error.errors()]
            raise StartError(f"{path} has wrong settings: {'; '.join(faults)}") from error
        except (OSError, yaml.YAMLError) as error:
            raise StartError(f"{path} cannot be read: {error}") from error

    def limits(self) -> ClusterSettings:
        return ClusterSettings(
            max_container=self.max_container.to_resource(),
            default_max_attempts=self.default_max_attempts,
            max_attempts=self.max_attempts or self.default_max_attempts,
            max_unscheduled_pods=self.max_unscheduled_pods,
            max_ended_containers=self.max_ended_containers,
            max_completed_containers=self.max_completed_containers,
            max_completed_applications=self.max_completed_applications,
            max_requested_containers=self.max_requested_containers,
            allocation_expiry=self.allocation_expiry_seconds,
            start_grace=self.start_grace_seconds,
            finish_grace=self.finish_grace_seconds,
            min_container=self.hadoop.min_container.to_resource(),
            round_sizes=self.hadoop.round_sizes,
            agent=Resource(memory=megabytes(self.hadoop.agent_memory)),
            master_expiry=self.hadoop.master_expiry_seconds,
            register_expiry=self.hadoop.register_expiry_seconds,
            max_priority=self.max_application_priority,
            memory_only=self.memory_only,
            preemption_wait=self.preemption_wait_seconds if self.preemption else None,
            reservation_seconds=self.gang_hold_seconds,
            gang_start=self.gang_start_seconds,
            node_expiry=self.node_expiry_seconds,
            node_sickness=self.node_unhealthy_seconds,
            decommission=self.decommission_seconds,
        )

    def pod_defaults(self) -> PodDefaults:
        return PodDefaults(
            millicores_per_vcore=self.millicores_per_vcore,
            stop_grace_seconds=self.stop_grace_seconds,
            master_service_account=self.master_service_account,
            node_selector=self.node_selector,
            tolerated_taints=self.tolerated_taints,
            requests_cpu=not self.memory_only,
            agent_size=self.limits().agent,
        )
