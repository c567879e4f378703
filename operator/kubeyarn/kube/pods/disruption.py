"""The annotations that tell Cluster Autoscaler and Karpenter whether they may remove a pod's node to save money.

Both ignore a pod that has ended. Neither annotation stands in the way of `kubectl drain`.
"""

from kubeyarn.core.model.container import Container

KEEP = {"cluster-autoscaler.kubernetes.io/safe-to-evict": "false", "karpenter.sh/do-not-disrupt": "true"}


def is_costly(container: Container) -> bool:
    """Whether more than its own work is lost with this container. Spark's executors keep their shuffle output."""
    return container.is_master or container.application.profile.type == "SPARK"
