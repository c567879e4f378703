"""Cuts ended applications, containers and pods down to stubs, which have little more than their names.

A start may find 100,000 of each in etcd, if the operator before it kept more than this one, and whole they would not
fit in memory. So the informers keep only a stub of an object that nothing depends on, and recovery skips it. Afterwards
controllers/ended.py reads each in turn, and it is kept or removed like one that has just ended.
"""

import sys
from collections.abc import Mapping

from kubeyarn.api.model import Json
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import ContainerState
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.informer import without_bookkeeping
from kubeyarn.kube.client.metadata import Key, container_owners, has_finalizer, identity_of, key_of, uid_of
from kubeyarn.kube.pods.outcomes import LIMITS_STORAGE, is_terminal
from kubeyarn.kube.pods.requests import STORAGE

Objects = Mapping[Key, Json]
_STATUS = "state", "applicationUid", "containerId", "pod"
_PHASES = {phase: {"phase": phase} for phase in ("Succeeded", "Failed")}
# `slim_pod` keeps these fields of each container.
_READ_AGAIN = {"name", "resources", "restartPolicy"}
_APPLICATION_STATUS = "finishTime", "endingsCounted"
# This many applications stay whole, besides those that retention keeps. A start has to read again each stub that it
# needs, so the number is high enough that an ordinary start makes none.
MOST_WHOLE_APPLICATIONS = 10_000


def is_stub(body: Json) -> bool:
    return "spec" not in body


def is_complete(container: Json) -> bool:
    return bool(container.get("status", {}).get("state") == ContainerState.COMPLETE)


def _is_known_whole(body: Json, objects: Objects) -> bool:
    known = objects.get(key_of(body))
    return known is not None and uid_of(known) == uid_of(body) and not is_stub(known)


def application_or_stub(body: Json, applications: Objects, settings: ClusterSettings) -> Json:
    """Gives a stub for an ended application, but only once the informer holds very many."""
    status = body.get("status", {})
    is_crowded = len(applications) >= MOST_WHOLE_APPLICATIONS + 2 * settings.max_completed_applications
    if not is_crowded or "finishTime" not in status or has_finalizer(body) or _is_known_whole(body, applications):
        return without_bookkeeping(body)
    kept = {name: status.get(name, 0) for name in _APPLICATION_STATUS}
    return {"metadata": identity_of(body), "status": kept | {"user": sys.intern(status.get("user", ""))}}


def container_or_stub(body: Json, containers: Objects, applications: Objects) -> Json:
    """Gives a stub for an ended container that recovery does not need. One that is cached whole stays whole."""
    is_whole = _is_known_whole(body, containers)
    if is_whole or not is_complete(body) or has_finalizer(body) or _recovery_needs(body, applications):
        return without_bookkeeping(body)
    return {"metadata": identity_of(body), "status": {name: body["status"].get(name) for name in _STATUS}}


def _recovery_needs(container: Json, applications: Objects) -> bool:
    """Whether a complete container's ending may still affect its application.

    A missing finalizer does not prove that the ending was dealt with, since an uninstall lifts them all.
    """
    spec, status = container["spec"], container["status"]
    application = applications.get((container["metadata"]["namespace"], spec["application"]))
    if application is None or uid_of(application) != status.get("applicationUid"):
        return False
    stored = application.get("status", {})
    if status.get("endingNumber", 0) > stored.get("endingsCounted", 0):
        return True
    # A master's ending decides its attempt, and a member that did not succeed carries its index's failures.
    return "finishTime" not in stored and bool(spec.get("master") or ("member" in spec and status["exitStatus"]))


def pod_or_stub(pod: Json, containers: Objects) -> Json:
    """Gives a stub for an ended pod whose container's ending is stored, since nothing more is read from it."""
    metadata, owners = pod["metadata"], container_owners(pod)
    container = containers.get((metadata["namespace"], owners[0]["name"])) if owners else None
    is_spent = container is not None and uid_of(container) == owners[0]["uid"] and is_complete(container)
    if container is None or not is_spent or not is_terminal(pod) or has_finalizer(pod):
        return slim_pod(pod)
    # The container's own strings are used again, to save memory.
    owner = {"kind": kinds.CONTAINER.name, "name": container["metadata"]["name"], "uid": container["metadata"]["uid"]}
    kept = identity_of(pod) | {"ownerReferences": [owner]}
    return {"metadata": kept, "status": _PHASES[pod["status"]["phase"]]}


def slim_pod(body: Json) -> Json:
    """Keeps only those parts of a pod's spec that are read again. The rest would be most of the operator's memory."""
    spec = {name: value for name, value in body["spec"].items() if name in ("nodeName", "subdomain")}
    for part in body["spec"].keys() & {"containers", "initContainers"}:
        spec[part] = [{name: each[name] for name in each.keys() & _READ_AGAIN} for each in body["spec"][part]]
    has_limit = any(STORAGE in each.get("resources", {}).get("limits", ()) for each in spec["containers"])
    if has_limit or any("sizeLimit" in each.get("emptyDir", ()) for each in body["spec"].get("volumes", ())):
        spec[LIMITS_STORAGE] = True
    return without_bookkeeping(body) | {"spec": spec}
