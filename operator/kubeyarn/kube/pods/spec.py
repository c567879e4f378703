"""What every pod of ours has in common."""

# The name of the container that runs the workload.
MAIN = "main"


def verbatim(text: str) -> str:
    """Escapes text for a pod's command or environment, where the kubelet expands $(NAME) and turns $$ into $."""
    return text.replace("$", "$$")
