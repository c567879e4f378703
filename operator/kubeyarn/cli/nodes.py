"""The command `decommission`, which edits YarnNodes with the user's own Kubernetes credentials."""

from kubeyarn.api.model import Json
from kubeyarn.cli.session import NotFound, Session
from kubeyarn.kube.client import kinds


async def decommission(session: Session, targets: list[str], seconds: int | None, *, undo: bool) -> None:
    """Begins or undoes a decommissioning. If any of the nodes cannot be found, none is changed."""
    bodies = [await _yarn_node(session, target) for target in targets]
    for body in bodies:
        spec = {"decommission": None if undo else True, "decommissionSeconds": None if undo else seconds}
        await session.client.set_spec(kinds.NODE_MANAGER, body, spec)
        print(body["metadata"]["name"], "may run containers again" if undo else "is being decommissioned")


async def _yarn_node(session: Session, target: str) -> Json:
    host = target.strip().partition(":")[0].lower()
    if body := host and await session.client.get(kinds.NODE_MANAGER, None, host):
        return body
    raise NotFound(f"there is no NodeManager {target.strip()!r}; for a Kubernetes node, run kubectl cordon")
