"""Defines the operator's settings: the chart's `settings` value, or the file given to `kubeyarn operator --config`.

The docstring of each field is published in the chart's schema and reference by `make generate`.
"""

from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import Field, IPvAnyNetwork, PositiveInt, ValidationError, model_validator

from kubeyarn.api.application import MAX_ATTEMPTS
from kubeyarn.api.values import INT32_MAX, MEMORY_PATTERN, megabytes
from kubeyarn.core.records.acls import NAMESPACE_OWNER
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.hadoop.ipc.protection import Protection
from kubeyarn.kube.client.connection import StartError
from kubeyarn.kube.pods.defaults import OwnImage, PodDefaults
from kubeyarn.rpc.settings import Gateway
from kubeyarn.runtime.kerberos_settings import Kerberos
from kubeyarn.runtime.node_manager_settings import NodeManagers
from kubeyarn.runtime.section import Authority, Section

Attempts = Annotated[int, Field(ge=1, le=MAX_ATTEMPTS)]


class Amounts(Section):
    """An amount of each resource."""

    memory: Annotated[str, Field(pattern=MEMORY_PATTERN)]
    """The amount of memory, such as 8Gi."""
    vcores: PositiveInt
    """The number of virtual cores."""
    extended: dict[str, PositiveInt] = {}
    """The amount of each extended resource, by its name."""

    def to_resource(self) -> Resource:
        return Resource(self.extended, memory=megabytes(self.memory), vcores=self.vcores)


class ProxyUser(Section):
    """A gateway that may act for users without a token."""

    service_account: Annotated[str, Field(pattern="^[a-z0-9][-a-z0-9]*/[a-z0-9][-a-z0-9.]*$")] | None = None
    """A service account, as NAMESPACE/NAME. Any pod that runs as it counts as this gateway."""
    addresses: list[IPvAnyNetwork] = []
    """Networks, such as 10.1.2.3/32. Any caller from one of them counts as this gateway."""
    users: Annotated[list[Annotated[str, Field(min_length=1, max_length=256)]], Field(min_length=1)]
    """The users for whom the gateway may act. `*` matches every name that does not begin with `system:`."""
    groups: list[str] = []
    """The groups that those users are taken to be in, for RBAC and ACLs."""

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
    """The settings of Hadoop RPC and of the agents."""

    agent_image: Annotated[str, Field(min_length=1)] = "localhost/kubeyarn:dev"
    """The image of agents, and of Hadoop applications that have no other. The chart sets it to the operator's image."""
    agent_pull_policy: Literal["Always", "IfNotPresent", "Never"] = "IfNotPresent"
    """The pull policy of the agent's image. The chart sets it to the operator's."""
    agent_pull_secrets: list[str] = []
    """The pull secrets of the agent's image, which each served namespace must have. The chart sets the operator's."""
    agent_memory: Annotated[str, Field(pattern=MEMORY_PATTERN)] = "96Mi"
    """The memory of each agent, which includes what it needs to fetch files. The queue is charged for it."""
    idle_pod_seconds: Annotated[int, Field(ge=0, le=600)] = 4
    """How long a pod whose container has ended waits for its application's next one. With 0, no pod is used again."""
    max_shrunk_pods_per_node: Annotated[int, Field(ge=1)] = 50
    """How many pods may stay on a node only to serve Spark's shuffle output. Past this, the oldest ends."""
    agent_linger_seconds: Annotated[int, Field(ge=0)] = 3
    """How long an agent goes on answering after the master has acknowledged the end of its container."""
    min_container: Amounts = Amounts(memory="32Mi", vcores=1)
    """The smallest container. A smaller ask is raised to this."""
    round_sizes: bool = False
    """If true, asks are rounded up to a multiple of `minContainer`, as on Hadoop."""
    register_expiry_seconds: PositiveInt = 300
    """How long a launched master may take to register, including the time to fetch its files."""
    master_expiry_seconds: PositiveInt = 900
    """How long a registered master may go without a call."""
    acls_enabled: bool = True
    """If false, every holder of a token may see and kill every application."""
    admin_acl: str = " "
    """Who may see and kill every application, as a Hadoop ACL: users, then a space, then groups."""
    proxy_users: list[ProxyUser] = []
    """Gateways that may act for the listed users without a token. See [gateways](../how-to/migrate.md#gateways)."""
    rpc_protection: Annotated[list[Literal["authentication", "integrity", "privacy"]], Field(min_length=1)] = [
        "authentication",
        "integrity",
        "privacy",
    ]
    """The levels of `hadoop.rpc.protection` that the operator and the agents take. A client chooses among them."""
    krb5_config_map: str | None = None
    """A ConfigMap in each namespace, whose `krb5.conf` Hadoop containers get. The chart sets it for its own."""
    kms_authority: Authority = ""
    """The certificates to trust for a KMS that has HTTPS, as PEM. If this is empty, the image's are trusted."""
    cluster_domain: Annotated[str, Field(pattern="^[a-z0-9]([-a-z0-9.]{0,100}[a-z0-9])?$")] = "cluster.local"
    """The cluster's DNS domain, under which masters get their host names."""
    token_seconds: Annotated[int, Field(ge=600)] = 604_800
    """The longest lifetime of a token from `kubeyarn env`."""
    key_roll_seconds: Annotated[int, Field(ge=2)] = 86_400
    """How often the keys of container tokens and NM tokens change."""
    ttl_after_finished_seconds: PositiveInt = 86_400
    """The longest that an application which was submitted over RPC is kept after it has ended."""

    def protections(self) -> list[Protection]:
        return [Protection(each) for each in dict.fromkeys(self.rpc_protection)]


class Web(Section):
    """The settings of the web UI."""

    proxy_domain: Annotated[str, Field(pattern="^[a-z0-9][-a-z0-9.]{0,200}(:[0-9]{1,5})?$")] | None = None
    """A domain whose subdomains all lead to the web port. Each [master's page](web.md#masters-pages) is served on one
    of them."""
    allowed_origins: list[Annotated[str, Field(pattern="^https?://[a-z0-9][-a-z0-9.]{0,252}(:[0-9]{1,5})?$")]] = []
    """Sites whose scripts may read the REST API as the user who is signed in, such as that of Tez's UI."""


class Settings(Section):
    """All of the operator's settings."""

    capacity: Amounts | None = None
    """A fixed capacity for the cluster, for platforms whose nodes do not show what can be had. If it is unset, the
    capacity is what other pods leave free on the usable nodes."""
    autoscaling_ceiling: Amounts | None = None
    """If this is set, waiting containers make the cluster's [autoscaler](../how-to/autoscale.md) add nodes, until
    all containers together would use this much."""
    millicores_per_vcore: PositiveInt = 1000
    """The CPU, in millicores, that a pod requests for each vcore."""
    max_container: Amounts = Amounts(memory="8Gi", vcores=4)
    """The largest container in any queue."""
    memory_only: bool = False
    """If true, scheduling ignores vcores, as Hadoop's default resource calculator does, and pods request no CPU."""
    preemption: bool = True
    """Whether capacity that a queue has borrowed is taken back for a queue that is below its guarantee."""
    preemption_wait_seconds: Annotated[int, Field(ge=0)] = 15
    """The time between the warning that a container will be preempted and its preemption."""
    gang_hold_seconds: PositiveInt = 60
    """How long capacity is first reserved for a gang or a large ask that others have overtaken. The time doubles if it
    was not enough."""
    gang_start_seconds: PositiveInt = 60
    """A gang starts over if a member's pod finds no node for this long. If `capacity` is set, `allocationExpirySeconds`
    applies instead."""
    node_selector: dict[str, str] = {}
    """Only nodes that have these labels are used."""
    tolerated_taints: list[str] = []
    """The keys of taints that do not keep a node from being used. Every pod tolerates them."""
    master_service_account: str | None = None
    """The service account of masters that name none. The chart sets it to the one that it creates for them."""
    default_max_attempts: Attempts = 2
    """The `maxAttempts` of an application that sets none."""
    max_attempts: Attempts | None = None
    """An application's `maxAttempts` is lowered to this if it is higher. If it is unset, it is `defaultMaxAttempts`."""
    max_application_priority: Annotated[int, Field(ge=0, le=INT32_MAX)] = INT32_MAX
    """An application's priority is lowered to this if it is higher."""
    max_unscheduled_pods: PositiveInt = 100
    """An application is granted no more containers while this many of its containers have no node."""
    max_requested_containers: PositiveInt = 100_000
    """A YarnContainer that someone applies is refused if its application already has this many that have not ended."""
    max_ended_containers: Annotated[int, Field(ge=0)] = 100
    """How many ended containers are kept for each application, with their pods. It counts only those whose
    YarnContainers the operator created."""
    max_completed_containers: Annotated[int, Field(ge=0)] = 2000
    """How many ended containers are [kept](applications.md#what-is-kept) in the whole cluster, with their pods."""
    max_completed_applications: Annotated[int, Field(ge=0)] = 1000
    """How many ended applications that came by RPC are [kept](applications.md#what-is-kept). RPC, REST and the
    web UI also show up to this many ended applications that were applied as resources."""
    allocation_expiry_seconds: PositiveInt = 600
    """A granted container ends if it has not started this long after the operator first tried to make its pod."""
    start_grace_seconds: PositiveInt = 60
    """How long a failed image pull or a missing Secret may last before the container ends with exit status -1000. A
    resize also fails if it takes this long."""
    stop_grace_seconds: PositiveInt = 5
    """The time between SIGTERM and SIGKILL, unless the pod template sets `terminationGracePeriodSeconds`."""
    finish_grace_seconds: PositiveInt = 60
    """How long a master may keep running after it has set `finish` or unregistered."""
    node_expiry_seconds: PositiveInt = 600
    """How long a node's Ready condition may be Unknown, or a NodeManager silent, before its containers end with exit
    status -100."""
    node_unhealthy_seconds: Annotated[int, Field(ge=0)] = 20
    """How long a node's Ready condition may be False before its containers end with exit status -100. It is False for a
    moment whenever a kubelet restarts."""
    decommission_seconds: Annotated[int, Field(ge=0)] | None = None
    """How long containers may stay on a cordoned node before they end with exit status -100. If it is unset, there is
    no limit."""
    lease_seconds: Annotated[int, Field(ge=2)] = 15
    """How long a successor waits for an operator that has stopped renewing its Lease. An operator pauses when it has
    not renewed for two thirds of this time, and exits if it cannot renew within it."""
    watch_seconds: PositiveInt = 60
    """How long each watch lasts before it is opened again. The liveness probe fails if a watch misses three of these
    periods."""
    resync_seconds: PositiveInt = 300
    """How often every kind is listed again, to catch what a watch missed. Lists are made less often if one takes more
    than a tenth of this time."""
    hadoop: Hadoop = Hadoop()
    """The settings of Hadoop RPC and of the agents."""
    kerberos: Kerberos | None = None
    """The settings of [Kerberos](../how-to/use-kerberos.md). They need the chart's `kerberos.keytabSecret`."""
    node_managers: NodeManagers | None = None
    """If this is set, [stock NodeManagers](node-managers.md) may join, on port 8025."""
    web: Web = Web()
    """The settings of the web UI."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.capacity and self.autoscaling_ceiling:
            raise ValueError("autoscalingCeiling goes by the nodes that exist, and capacity does not; remove capacity")
        if self.capacity and self.node_managers:
            raise ValueError("nodeManagers adds up what each node has, and capacity does not; remove capacity")
        if self.node_managers and bool(self.node_managers.principal) != bool(self.kerberos):
            raise ValueError("nodeManagers.principal is needed if kerberos is set, and only then")
        return self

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
        """Gives the settings that the core uses."""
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
            idle_pod_seconds=self.hadoop.idle_pod_seconds,
            max_shrunk_pods_per_node=self.hadoop.max_shrunk_pods_per_node,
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
            autoscaling_ceiling=self.autoscaling_ceiling.to_resource() if self.autoscaling_ceiling else None,
            kerberos_prefix=self.kerberos.user_prefix if self.kerberos else None,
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
            own_image=OwnImage(self.hadoop.agent_image, self.hadoop.agent_pull_policy, self.hadoop.agent_pull_secrets),
        )
