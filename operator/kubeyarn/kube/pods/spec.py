"""What every pod of ours has in common."""

from collections.abc import Iterable

from kubeyarn.api.model import Json

# The name of the container that runs the workload.
MAIN = "main"

# With these two security contexts, a pod meets the `restricted` profile of the Pod Security Standards.
RESTRICTED_POD = {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}}
RESTRICTED_CONTAINER = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}


def tolerations_for(taints: Iterable[str]) -> list[Json]:
    """Gives the tolerations for the taints with these keys, whatever their value and their effect."""
    return [{"key": key, "operator": "Exists"} for key in taints]


def verbatim(text: str) -> str:
    """Escapes text for a pod's command or environment, where the kubelet expands $(NAME) and turns $$ into $."""
    return text.replace("$", "$$")
