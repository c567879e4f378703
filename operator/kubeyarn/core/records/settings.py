"""The operator's settings, in the form in which the core reads them."""

from dataclasses import dataclass

from kubeyarn.core.records.resources import Resource


@dataclass(frozen=True, slots=True)
class ClusterSettings:
    """The settings of the whole cluster. Times are in seconds. runtime/settings.py has the meanings and defaults."""

    max_container: Resource
    default_max_attempts: int
    max_attempts: int
    max_unscheduled_pods: int
    max_ended_containers: int
    max_completed_containers: int
    max_completed_applications: int
    max_requested_containers: int
    allocation_expiry: float
    start_grace: float
    finish_grace: float
    min_container: Resource
    round_sizes: bool
    agent: Resource
    idle_pod_seconds: float
    max_shrunk_pods_per_node: int
    master_expiry: float
    register_expiry: float
    max_priority: int
    memory_only: bool
    preemption_wait: float | None  # It is None if preemption is off.
    reservation_seconds: float
    gang_start: float
    node_expiry: float
    node_sickness: float
    decommission: float | None
    autoscaling_ceiling: Resource | None = None
    kerberos_prefix: str | None = None  # The names of users who came by Kerberos begin with this.
