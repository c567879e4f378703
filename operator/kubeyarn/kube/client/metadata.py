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
PLACEHOLDER = f"{GROUP}/placeholder"  # Its value is the same on placeholders that are alike.
FINALIZER = f"{GROUP}/ending"

# An ended resource that a user applied is marked as retired instead of being deleted. It stays in etcd, but the
# operator's informers leave it out.
RETIRED, NOT_RETIRED = "status.retired=true", "status.retired!=true"
_IDENTITY = "namespace", "name", "uid", "resourceVersion", "deletionTimestamp"

Key = tuple[str | None, str]  # The namespace, or None for a cluster-scoped object, and the name.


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
    """Gives the least metadata that an informer needs to keep an object."""
    metadata = body["metadata"]
    return {name: metadata[name] for name in _IDENTITY if name in metadata}


def without_version(body: Json) -> Json:
    """Blanks the resourceVersion, so that two versions of an object can be compared."""
    return body | {"metadata": body["metadata"] | {"resourceVersion": None}}


def has_finalizer(body: Json) -> bool:
    return FINALIZER in body["metadata"].get("finalizers", ())


def finalizers_with_ours(body: Json) -> list[str]:
    """Gives the whole list for a patch that adds our finalizer, since a merge patch replaces a list."""
    return list(dict.fromkeys([*body["metadata"].get("finalizers", ()), FINALIZER]))


def id_label(body: Json) -> str:
    """Gives the container id in the object's labels, or "" if there is none."""
    return str(body["metadata"].get("labels", {}).get(CONTAINER_ID, ""))


def is_warm(pod: Json) -> bool:
    return WARM in pod["metadata"].get("labels", ())


def owner_uid(body: Json, kind: Kind, name: str | None = None) -> str | None:
    """Gives the UID of the object's owner of this kind, and of this name if one is given."""
    for owner in body["metadata"].get("ownerReferences", ()):
        is_of_kind = (owner["apiVersion"], owner["kind"]) == (kind.api_version, kind.name)
        if is_of_kind and name in (None, owner["name"]):
            return str(owner["uid"])
    return None


def container_owners(pod: Json) -> list[Json]:
    """Gives the pod's owner references that point to a YarnContainer."""
    return [each for each in pod["metadata"].get("ownerReferences", ()) if each["kind"] == CONTAINER.name]


def reference(kind: Kind, name: str, uid: str) -> Json:
    return {"apiVersion": kind.api_version, "kind": kind.name, "name": name, "uid": uid}


def labels_of(container: Container) -> dict[str, str]:
    """Gives the labels that a container's YarnContainer and its pod both carry."""
    labels = {APPLICATION_ID: str(container.application.id)}
    if container.id:
        labels[CONTAINER_ID] = str(container.id)
    if isinstance(container.role, Member):
        labels[MEMBER_GROUP] = container.role.group
    elif container.is_master:
        labels[MASTER] = "true"
    return labels


def _derived(stem: str, *identity: object) -> str:
    """Makes a name that is also a valid host name: at most 63 characters, with no dots.

    The stem is for people to read, and may be cut short. Only the digest of `identity` makes the name unique.
    """
    digest = base64.b32encode(hashlib.sha256("/".join(map(str, identity)).encode()).digest()[:5]).decode().lower()
    return f"{stem.replace('.', '-')[:54].rstrip('-')}-{digest}"


def container_name(application_name: str, application_uid: str, role: Member | Master) -> str:
    """Names the YarnContainer of a master or a group member. A repeated create conflicts, and makes no second one."""
    if isinstance(role, Master):
        return _derived(f"{application_name[:40]}-master-{role.attempt}", application_uid, role.attempt)
    stem = f"{application_name[:26]}-{role.group[:16]}-{role.index}-{role.retry}"
    return _derived(stem, application_uid, role.group, role.index, role.retry)


def grant_name(application_name: str, application_uid: str, identity: ContainerId) -> str:
    """Names the YarnContainer of a container that was granted to a Hadoop master."""
    return _derived(f"{application_name[:40]}-{identity.attempt.number}-{identity.number}", application_uid, identity)


def pod_name(container_name: str, container_uid: str) -> str:
    """Names a YarnContainer's pod. A later YarnContainer of the same name has another UID, and so another pod."""
    return _derived(container_name, container_uid)
