"""What a container requires of a node. A pod template is checked by the same rules that kube-scheduler uses."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from kubeyarn.core.model.node import Node, Taint
from kubeyarn.core.records.resources import Resource

NODE_NAME = "metadata.name"


class NodeManagerUse(StrEnum):
    """Whether containers go to stock NodeManagers, or get pods."""

    NEVER = "Never"
    FALLBACK = "Fallback"
    PREFERRED = "Preferred"
    ONLY = "Only"


class Requirement(NamedTuple):
    """One condition on a node's labels or name, from a nodeSelector or a node affinity."""

    key: str
    operator: str
    values: tuple[str, ...] = ()

    def is_met_by(self, node: Node) -> bool:
        value = node.name if self.key == NODE_NAME else node.labels.get(self.key)
        if self.operator in ("Gt", "Lt"):
            try:
                difference = int(value or "") - int(self.values[0])
            except (ValueError, IndexError):
                return False
            return difference > 0 if self.operator == "Gt" else difference < 0
        # Kubernetes refuses any other operator, and says so when the pod is created.
        return {
            "In": value in self.values,
            "NotIn": value not in self.values,
            "Exists": value is not None,
            "DoesNotExist": value is None,
        }.get(self.operator, True)

    def __str__(self) -> str:
        return f"{self.key} {self.operator} {','.join(self.values)}".strip()[:200]


class Toleration(NamedTuple):
    """A pod's toleration of taints. An empty key or effect matches any, and so does a value of None."""

    key: str
    value: str | None
    effect: str

    def covers(self, taint: Taint) -> bool:
        return self.key in ("", taint.key) and self.value in (None, taint.value) and self.effect in ("", taint.effect)


@dataclass(frozen=True, slots=True)
class NodeRequirements:
    """The parts of a pod template that decide which nodes can run its pods, and whether a NodeManager will do."""

    selector: tuple[Requirement, ...] = ()  # A node must meet all of these.
    terms: tuple[tuple[Requirement, ...], ...] = ()  # If there are any, it must also meet all of one term.
    tolerations: tuple[Toleration, ...] = ()
    storage: int = 0  # The bytes of ephemeral storage that the pod requests.
    node_managers: NodeManagerUse = NodeManagerUse.NEVER
    size_without_pod: Resource | None = None  # A NodeManager gives it only this much.

    def lack(self, node: Node) -> str:
        """Says what keeps the pod off this node, or gives "" if nothing does. `untolerated` checks the taints.

        The text ends a sentence whose subject is a number of nodes.
        """
        if node.is_node_manager:
            if self.node_managers is NodeManagerUse.NEVER:
                return "are NodeManagers, which it may not use"
            return "are NodeManagers that send no heartbeats" if node.is_silent and not node.is_gone else ""
        if self.node_managers is NodeManagerUse.ONLY:
            return "are not NodeManagers, which its queue demands"
        for requirement in self.selector:
            if not requirement.is_met_by(node):
                return f"do not match the pod template's nodeSelector ({requirement})"
        if self.terms and not any(all(each.is_met_by(node) for each in term) for term in self.terms):
            unmet = next(each for each in self.terms[0] if not each.is_met_by(node))
            return f"do not match the pod template's node affinity ({unmet})"
        if node.storage is not None and node.storage < self.storage:
            return f"have less than {self.storage // 2**20} MiB of ephemeral storage"
        return ""

    def size_on(self, node: Node | None, size: Resource) -> Resource:
        """Gives what a container takes of this node, if its pod would have this size."""
        return size.capped(self.size_without_pod) if self.size_without_pod and node and node.is_node_manager else size

    def untolerated(self, node: Node) -> Taint | None:
        """Gives the first of the node's taints that the pod does not tolerate."""
        return next((taint for taint in node.taints if not any(each.covers(taint) for each in self.tolerations)), None)


NO_REQUIREMENTS = NodeRequirements()
