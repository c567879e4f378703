"""The annotations that tell Cluster Autoscaler and Karpenter whether they may remove a pod's node to save money.

Both ignore a pod that has ended. Neither annotation stands in the way of `kubectl drain`.
"""

KEEP = {"cluster-autoscaler.kubernetes.io/safe-to-evict": "false", "karpenter.sh/do-not-disrupt": "true"}
