"""The chart's values, as a model from which their schema and their reference are made."""

from typing import Annotated, Any, Literal

from pydantic import Field

from kubeyarn.runtime.settings import Section, Settings

Namespace = Annotated[str, Field(pattern="^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$")]


class Image(Section):
    repository: Annotated[str, Field(min_length=1)] = "localhost/kubeyarn"
    """Where you pushed the image that the Dockerfile builds."""
    tag: Annotated[str, Field(min_length=1)] = "dev"
    """Its tag."""
    pull_policy: Literal["Always", "IfNotPresent", "Never"] = "IfNotPresent"
    """When nodes pull it."""


class DefaultQueue(Section):
    create: bool = True
    """Whether the chart makes the YarnQueue `default`."""
    spec: dict[str, Any] = Field(default={})
    """Its spec."""


class Rpc(Section):
    enabled: bool = True
    """Whether Hadoop RPC is served."""
    token_subjects: list[dict[str, str]] = Field(default=[])
    """RBAC subjects who may get a token and reach the web port, besides cluster admins."""
    network_policies: bool = True
    """Whether NetworkPolicies limit who reaches the RPC ports and the pods that have agents."""
    clients: list[dict[str, Any]] = Field(default=[])
    """NetworkPolicy peers outside the served namespaces that may reach them, such as a gateway."""


class Shuffle(Section):
    enabled: bool = True
    """Whether each node runs the `mapreduce_shuffle` service, which MapReduce needs."""
    size_gi: Annotated[int, Field(ge=1)] = 100
    """How many GiB of map output each keeps at most, on the node's own disk."""
    spare_percent: Annotated[int, Field(ge=0, le=99)] = 15
    """How much of that disk each leaves free, so that the kubelet does not evict it."""
    resources: dict[str, Any] = Field(
        default={"requests": {"cpu": "10m", "memory": "64Mi"}, "limits": {"memory": "512Mi"}}
    )
    """Resources of its container."""


class Logs(Section):
    enabled: bool = True
    """Whether containers' logs are kept after their pods have gone. It needs `rpc.enabled`."""
    size_gi: Annotated[int, Field(ge=1)] = 20
    """The size of the store in GiB. Near it, whoever holds most loses their oldest logs."""
    container_mi: Annotated[int, Field(ge=1)] = 128
    """How many MiB are kept of a container's console, and as many of its other files together."""
    retention_days: Annotated[int, Field(ge=1)] = 7
    """How long a file is kept."""
    storage_class: str = ""
    """That of the claim which the chart makes. Empty, the cluster's default, which must then exist."""
    volume: dict[str, Any] = Field(default={})
    """A volume source to use in place of that claim, such as `{persistentVolumeClaim: {claimName: NAME}}`."""
    url: Annotated[str, Field(pattern="^((s3|gs|az|abfss)://.+)?$")] = ""
    """Or an object store, such as `s3://BUCKET/FOLDER`."""
    env: list[dict[str, Any]] = Field(default=[])
    """Variables of the log server, for the object store's endpoint and keys."""
    service_account_name: str = ""
    """The log server's, if the object store knows it by that."""
    resources: dict[str, Any] = Field(
        default={"requests": {"cpu": "10m", "memory": "96Mi"}, "limits": {"memory": "512Mi"}}
    )
    """Resources of its container."""


class Metrics(Section):
    service_monitor: bool = False
    """Whether the chart makes a ServiceMonitor, for the Prometheus Operator."""
    alerts: bool = False
    """Whether it makes a PrometheusRule."""
    dashboard: bool = False
    """Whether it makes a ConfigMap that Grafana's sidecar loads."""
    labels: dict[str, str] = Field(default={})
    """More labels for those three."""


class Values(Section):
    namespaces: list[Namespace] = Field(default=["default"], min_length=1, json_schema_extra={"uniqueItems": True})
    """The namespaces to serve, and the only ones where the operator may write pods. They must exist."""
    image: Image = Image()
    """The operator's image."""
    settings: Settings = Settings()
    """The operator's settings."""
    default_queue: DefaultQueue = DefaultQueue()
    """The queue of applications that name none."""
    rpc: Rpc = Rpc()
    """Who reaches Hadoop RPC. `settings.hadoop` says how it behaves."""
    shuffle: Shuffle = Shuffle()
    """The [shuffle servers](agent.md#map-output)."""
    logs: Logs = Logs()
    """The [log store](logs.md)."""
    metrics: Metrics = Metrics()
    """What goes with the [metrics](metrics.md), which are always served."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """The least that the operator, its agents and the servers [log](operating.md#the-operators-log)."""
    standby: bool = False
    """Whether a second pod waits to [take over](failures.md#failover), on another node if there is one."""
    upgrade_crds: bool = True
    """Whether a hook brings the CRDs up to date before each install and upgrade."""
    resources: dict[str, Any] = Field(
        default={"requests": {"cpu": "100m", "memory": "256Mi"}, "limits": {"memory": "1Gi"}}
    )
    """Resources of the operator's container and the hooks'."""
    image_pull_secrets: list[dict[str, str]] = Field(default=[])
    """For the pods of the operator and the hooks, as are the values below."""
    pod_annotations: dict[str, str] = Field(default={})
    """Their annotations."""
    node_selector: dict[str, str] = Field(default={})
    """Their node selector."""
    tolerations: list[dict[str, Any]] = Field(default=[])
    """Their tolerations."""
    affinity: dict[str, Any] = Field(default={})
    """Their affinity."""
    priority_class_name: str = ""
    """Their priority class."""
