"""The labels, finalizer, owners and derived names that mark an object as ours."""

import base64
import hashlib

from kubeyarn.api import GROUP
from kubeyarn.api.model import Json
from kubeyarn.core.model.container import Container, Master, Member
from kubeyarn.core.records.ids import ContainerId
from kubeyarn.kube.client.kinds import CONTAINER, Kind

APPLICATION_ID = f"{GROUP}/application-id"
CONTAINER_ID = f"{GROUP}/container-id"
MASTER = f"{GROUP}/master"
MEMBER_GROUP = f"{GROUP}/group"
NODE_LABEL = f"{GROUP}/node-label"
WARM = f"{GROUP}/warm"  # Its value is the queue. A pod that has it has never been told of a container.
FINALIZER = f"{GROUP}/ending"

# What a user applied stays when it has ended, but it is retired: the operator's own lists and watches leave it out.
RETIRED, NOT_RETIRED = "status.retired=true", "status.retired!=true"
_IDENTITY = "namespace", "name", "uid", "resourceVersion", "deletionTimestamp"

Key = tuple[str | None, str]


def key_of(body: Json) -> Key:
    return body["metadata"].get("namespace"), body["metadata"]["name"]


def uid_of(body: Json) -> str:
    return str(body["metadata"]["uid"])


def version_of(body: Json) -> int:
    return int(body["metadata"]["resourceVersion"])


def is_deleting(body: Json) -> bool:
    return "deletionTimestamp" in body["metadata"]


def is_retired(body: Json) -> bool:
    return bool(body.get("status", {}).get("retired"))


def identity_of(body: Json) -> Json:
    """The least metadata by which a mirror can keep an object."""
    metadata = body["metadata"]
    return {name: metadata[name] for name in _IDENTITY if name in metadata}


def without_version(body: Json) -> Json:
    return body | {"metadata": body["metadata"] | {"resourceVersion": None}}


def has_finalizer(body: Json) -> bool:
    return FINALIZER in body["metadata"].get("finalizers", ())


def id_label(body: Json) -> str:
    return str(body["metadata"].get("labels", {}).get(CONTAINER_ID, ""))


def is_warm(pod: Json) -> bool:
    return WARM in pod["metadata"].get("labels", ())


def owner_uid(body: Json, kind: Kind, name: str | None = None) -> str | None:
    for owner in body["metadata"].get("ownerReferences", ()):
        if (owner["apiVersion"], owner["kind"]) == (kind.api_version, kind.name) and name in (
            None,
            owner["name"],
        ):
            return str(owner["uid"])
    return None


def container_owners(pod: Json) -> list[Json]:
    return [each for each in pod["metadata"].get("ownerReferences", ()) if each["kind"] == CONTAINER.name]


def reference(kind: Kind, name: str, uid: str) -> Json:
    return {"apiVersion": kind.api_version, "kind": kind.name, "name": name, "uid": uid}


def labels_of(container: Container) -> dict[str, str]:
    labels = {APPLICATION_ID: str(container.application.id)}
    if container.id:
        labels[CONTAINER_ID] = str(container.id)
    if isinstance(container.role, Member):
        labels[MEMBER_GROUP] = container.role.group
    elif container.is_master:
        labels[MASTER] = "true"
    return labels


def _derived(stem: str, *identity: object) -> str:
    """At most 63 characters with no dots, so that it is also a host name. Only the digest makes it unique."""
    digest = base64.b32encode(hashlib.sha256("/".join(map(str, identity)).encode()).digest()[:5]).decode().lower()
    return f"{stem.replace('.', '-')[:54].rstrip('-')}-{digest}"


def container_name(application_name: str, application_uid: str, role: Member | Master) -> str:
    if isinstance(role, Master):
        return _derived(f"{application_name[:40]}-master-{role.attempt}", application_uid, role.attempt)
    stem = f"{application_name[:26]}-{role.group[:16]}-{role.index}-{role.retry}"
    return _derived(stem, application_uid, role.group, role.index, role.retry)


def grant_name(application_name: str, application_uid: str, identity: ContainerId) -> str:
    return _derived(f"{application_name[:40]}-{identity.attempt.number}-{identity.number}", application_uid, identity)


def pod_name(container_name: str, container_uid: str) -> str:
    return _derived(container_name, container_uid)
