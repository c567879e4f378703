"""The chart's values as a model, from which their schema and their table in docs/reference/chart.md are made."""

from typing import Annotated, Any, Literal

from pydantic import Field

from kubeyarn.runtime.section import Section
from kubeyarn.runtime.settings import Settings

Namespace = Annotated[str, Field(pattern="^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$")]


class Image(Section):
    """The image of the operator, its agents and the servers."""

    repository: Annotated[str, Field(min_length=1)] = "localhost/kubeyarn"
    """Where you pushed the image that the Dockerfile builds."""
    tag: Annotated[str, Field(min_length=1)] = "dev"
    """The image's tag."""
    pull_policy: Literal["Always", "IfNotPresent", "Never"] = "IfNotPresent"
    """When nodes pull the image."""


class DefaultQueue(Section):
    """The YarnQueue `default`."""

    create: bool = True
    """Whether the chart makes the YarnQueue `default`."""
    spec: dict[str, Any] = Field(default={})
    """That queue's spec."""


class Rpc(Section):
    """Whether Hadoop RPC is served, and who may reach it."""

    enabled: bool = True
    """Whether Hadoop RPC is served."""
    token_subjects: list[dict[str, str]] = Field(default=[])
    """The RBAC subjects who may get a token and reach the web port, besides cluster admins."""
    network_policies: bool = True
    """Whether NetworkPolicies limit who reaches the RPC ports and the pods that have agents."""
    clients: list[dict[str, Any]] = Field(default=[])
    """NetworkPolicy peers outside the served namespaces, such as a gateway, that may also reach those."""


class NodeManagerService(Section):
    """The Service `kubeyarn-node-managers`."""

    type: Literal["ClusterIP", "LoadBalancer"] = "ClusterIP"
    """Machines outside the cluster need a load balancer that keeps their source addresses."""
    annotations: dict[str, str] = Field(default={})
    """Its annotations, such as the one that makes your cloud's load balancer an internal one."""


class KerberosFiles(Section):
    """The keytab and the configuration file of Kerberos."""

    keytab_secret: str = ""
    """A Secret in the operator's namespace, with the operator's keytab under the key `keytab`. It may be replaced."""
    krb5_conf: str = ""
    """The text of `krb5.conf`, for the operator and for Hadoop containers. Give it with `--set-file`."""


class Tls(Section):
    """The certificate of the web port and the log server."""

    secret: str = ""
    """A TLS Secret in the operator's namespace, for the web port and the log server. It may be replaced."""


class Shuffle(Section):
    """The shuffle servers, which keep MapReduce's map output."""

    enabled: bool = True
    """Whether each node runs the `mapreduce_shuffle` service, which MapReduce needs."""
    size_gi: Annotated[int, Field(ge=1)] = 100
    """The most map output, in GiB, that each server keeps on its node's disk."""
    spare_percent: Annotated[int, Field(ge=0, le=99)] = 15
    """The percentage of that disk that each server leaves free, so that the kubelet does not evict it."""
    resources: dict[str, Any] = Field(
        default={"requests": {"cpu": "10m", "memory": "64Mi"}, "limits": {"memory": "512Mi"}}
    )
    """The requests and limits of each shuffle server."""


class Logs(Section):
    """The log server and its store."""

    enabled: bool = True
    """Whether containers' logs are kept after their pods have gone. It needs `rpc.enabled`."""
    size_gi: Annotated[int, Field(ge=1)] = 20
    """The size of the store in GiB. When it is nearly full, whoever stores the most loses their oldest logs."""
    container_mi: Annotated[int, Field(ge=1)] = 128
    """How many MiB are kept of a container's console, and as many of its other files together."""
    retention_days: Annotated[int, Field(ge=1)] = 7
    """For how many days a log file is kept."""
    storage_class: str = ""
    """The StorageClass of the chart's PersistentVolumeClaim. If it is empty, the cluster must have a default one."""
    volume: dict[str, Any] = Field(default={})
    """A volume source to use in place of that claim, such as `{persistentVolumeClaim: {claimName: NAME}}`."""
    fs_group: Annotated[int, Field(ge=0)] = 10001
    """The group that gets the volume. With 0, and always on OpenShift, the cluster's admission chooses it."""
    url: Annotated[str, Field(pattern="^((s3|gs|az|abfss)://.+)?$")] = ""
    """An object store for the logs, such as `s3://BUCKET/FOLDER`. The volume then has only the history."""
    env: list[dict[str, Any]] = Field(default=[])
    """Environment variables of the log server, for the object store's endpoint and keys."""
    service_account_name: str = ""
    """The log server's service account, if the object store identifies it by that."""
    resources: dict[str, Any] = Field(
        default={"requests": {"cpu": "10m", "memory": "160Mi"}, "limits": {"memory": "512Mi"}}
    )
    """The requests and limits of the log server."""


class History(Section):
    """The history of ended applications, which the log server keeps."""

    retention_days: Annotated[int, Field(ge=1, le=36_500)] = 90
    """For how many days ended applications, usage and timeline entities are kept."""
    size_gi: Annotated[int, Field(ge=1)] = 5
    """The most that the history takes, in GiB. On a volume with the logs, it takes at most half of `logs.sizeGi`."""
    database_secret: str = ""
    """A Secret whose key `uri` names a PostgreSQL database. If this is empty, it is SQLite on the logs' volume."""


class Metrics(Section):
    """The objects for Prometheus and Grafana."""

    service_monitor: bool = False
    """Whether the chart makes a ServiceMonitor, for the Prometheus Operator."""
    alerts: bool = False
    """Whether the chart makes a PrometheusRule with the alerts."""
    dashboard: bool = False
    """Whether the chart makes a ConfigMap with the dashboard, which Grafana's sidecar loads."""
    labels: dict[str, str] = Field(default={})
    """More labels for those three objects."""


class Values(Section):
    """All of the chart's values."""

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
    node_manager_service: NodeManagerService = NodeManagerService()
    """How stock NodeManagers reach the operator, if `settings.nodeManagers` is set."""
    kerberos: KerberosFiles = KerberosFiles()
    """The files for [Kerberos](../how-to/use-kerberos.md). `settings.kerberos` says how it behaves."""
    tls: Tls = Tls()
    """[TLS](web.md#tls) for the web port and the log server."""
    shuffle: Shuffle = Shuffle()
    """The [shuffle servers](agent.md#map-output)."""
    logs: Logs = Logs()
    """The [log store](logs.md)."""
    history: History = History()
    """The [history](history.md), which the log server keeps. It needs `logs.enabled`."""
    metrics: Metrics = Metrics()
    """Monitoring objects for the [metrics](metrics.md). The metrics themselves are always served."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """The lowest level that the operator, its agents and the servers [log](../how-to/operate.md)."""
    standby: bool = False
    """Whether a second pod waits to [take over](../design/failures.md#failover), on another node if there is one."""
    upgrade_crds: bool = True
    """Whether a hook brings the CRDs up to date before each install and upgrade."""
    resources: dict[str, Any] = Field(
        default={"requests": {"cpu": "100m", "memory": "256Mi"}, "limits": {"memory": "1Gi"}}
    )
    """The requests and limits of the operator and of the hooks."""
    image_pull_secrets: list[dict[str, str]] = Field(default=[])
    """The pull secrets of the image. Agents use it too, so each served namespace needs Secrets of these names."""
    pod_annotations: dict[str, str] = Field(default={})
    """The annotations of the chart's pods."""
    node_selector: dict[str, str] = Field(default={})
    """The node selector of those pods."""
    tolerations: list[dict[str, Any]] = Field(default=[])
    """The tolerations of those pods."""
    affinity: dict[str, Any] = Field(default={})
    """The affinity of those pods."""
    priority_class_name: str = ""
    """The priority class of those pods. If it is empty, the shuffle servers get one of their own."""
