"""Cluster-wide bounds. Times are in seconds; runtime/settings.py has the meanings and defaults."""

from dataclasses import dataclass

from kubeyarn.core.records.resources import Resource


@dataclass(frozen=True, slots=True)
class ClusterSettings:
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
    master_expiry: float
    register_expiry: float
    max_priority: int
    memory_only: bool
    preemption_wait: float | None  # None if there is no preemption.
    reservation_seconds: float
    gang_start: float
    node_expiry: float
    node_sickness: float
    decommission: float | None
