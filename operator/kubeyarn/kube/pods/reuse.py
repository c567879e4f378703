"""Says what a pod template allows of a pod that is made before its container, or that outlives it."""

import json
import re

from kubeyarn.api.model import Json

# With any of these, a value would be fixed, or a deadline would run, before a warm pod has its container.
_NEEDS_CONTAINER = re.compile(
    r"\$\((CONTAINER_ID|APPLICATION_|MAX_APP_|KUBEYARN_)\w*"
    r"|kubeyarn\.io/(application-id|container-id|master)|activeDeadline\w*"
)
# Of those, these also differ between the containers of one application.
_OF_ONE_CONTAINER = re.compile(
    r"\$\((CONTAINER_ID|APPLICATION_ATTEMPT_ID|KUBEYARN_CONTAINER|KUBEYARN_ATTEMPT)\)"
    r"|kubeyarn\.io/container-id|activeDeadlineSeconds"
)
_OWN_STOP = re.compile("terminationGracePeriodSeconds|preStop")


def container_dependency(template: Json | None) -> str | None:
    """Gives a part of the template that keeps a pod from being made before its container."""
    return found[0] if (found := _NEEDS_CONTAINER.search(json.dumps(template))) else None


def is_reusable(template: Json | None) -> bool:
    """Whether the pod can run a second container. It cannot if a value or a deadline is fixed for its first."""
    return not _OF_ONE_CONTAINER.search(json.dumps(template))


def has_own_stop(template: Json | None) -> bool:
    """Whether the template says how `main` is to be stopped, which only the kubelet can follow."""
    return bool(_OWN_STOP.search(json.dumps(template)))


def is_resizable(template: Json | None) -> bool:
    """Whether `main` can be resized for another container. It cannot if other parts of the pod copy its first size."""
    unsized = any(not each.get("resources") for each in (template or {}).get("spec", {}).get("initContainers", ()))
    return not unsized and "resourceFieldRef" not in json.dumps(template)
