"""Converts an ended application to its record in the history, and back."""

import msgspec

from kubeyarn.api.model import Json
from kubeyarn.api.values import to_time
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.history import terms
from kubeyarn.history.records import EndedApplication, Owner
from kubeyarn.kube.client import kinds
from kubeyarn.kube.convert.application_status import restored_application, status_of
from kubeyarn.kube.pods.defaults import PodDefaults
from kubeyarn.kube.tracked import TrackedApplication

# These may hold passwords, and an ACL opens the record to people who may not read the resource.
_PRIVATE = {"command", "env", "podTemplate"}


def owner_of(application: Application) -> Owner:
    return Owner(application.profile.namespace, application.profile.user)


def _public(part: Json) -> Json:
    return {name: value for name, value in part.items() if name not in _PRIVATE}


def ended_application(tracked: TrackedApplication, stored: Json, cluster: Cluster, now: float) -> EndedApplication:
    """`stored` is its last status, which is behind if the application was deleted while it ran."""
    application, spec = tracked.application, _public(tracked.spec.to_json())
    spec |= {"master": _public(spec["master"])} if "master" in spec else {}
    spec |= {"groups": [_public(each) for each in spec["groups"]]} if "groups" in spec else {}
    status = status_of(tracked, stored, cluster.max_container(application.queue), now)
    status["resourceSeconds"] = dict(application.totals.metered)
    created = to_time(application.submitted_at)
    resource = {
        "apiVersion": kinds.APPLICATION.api_version,
        "kind": kinds.APPLICATION.name,
        "metadata": {"namespace": tracked.namespace, "name": tracked.name, "uid": tracked.uid}
        | {"generation": tracked.generation, "creationTimestamp": created},
        "spec": spec,
        "status": status,
    }
    return EndedApplication(
        tracked.uid,
        str(application.id),
        owner_of(application),
        application.submitted_at,
        int(application.finished_at or now),  # Its status has whole seconds too.
        terms.of(application, tracked.name, cluster.tree.get(application.queue)),
        msgspec.Raw(msgspec.json.encode(resource)),
    )


def past_application(resource: Json, defaults: PodDefaults) -> Application:
    """Rebuilds an application from its record, only to be shown."""
    application = restored_application(resource, defaults).application
    application.removed, application.priority = True, resource["status"].get("priority", 0)
    application.timeouts.lifetime = resource["status"].get("lifetimeSeconds")
    return application
