"""The checks that only read: Kubernetes' version, rights, and what a namespace demands of pods."""

import re
from collections.abc import AsyncIterator, Iterable

from kubeyarn.api.model import Json
from kubeyarn.cli.doctor.finding import Finding, failed, ok, warning
from kubeyarn.cli.session import Session
from kubeyarn.kube.client import kinds
from kubeyarn.kube.pods.policy import quota_amounts

OLDEST, WITH_SHRINKING = (1, 33), (1, 34)
_ENFORCE = "pod-security.kubernetes.io/enforce"
_OF_PODS = re.compile(r"(count/)?pods|((requests|limits)\.)?(cpu|memory)")

# A right is a verb, a kind and a namespace.
Right = tuple[str, kinds.Kind, str | None]


async def version(session: Session) -> AsyncIterator[Finding]:
    text = (await session.client.version())["gitVersion"]
    number, seen = tuple(map(int, re.findall("[0-9]+", text)[:2])), f"Kubernetes is {text}"
    if number < OLDEST:
        yield failed(seen, "Upgrade the cluster to 1.33 or later.")
    elif number < WITH_SHRINKING:
        yield warning(f"{seen}, which cannot lower a running container's memory", "Everything else works. 1.34 can.")
    else:
        yield ok(seen)


async def installer_rights(session: Session, home: str, namespaces: Iterable[str]) -> AsyncIterator[Finding]:
    rights: list[Right] = [("create", each, None) for each in (kinds.CRD, kinds.CLUSTER_ROLE, kinds.PRIORITY_CLASS)]
    rights += [("create", kinds.DEPLOYMENT, home), *(("create", kinds.ROLE, each) for each in namespaces)]
    if lacking := await _lacking(session, rights, None):
        yield failed(f"you may not {lacking}", "Have a cluster administrator install the chart.")
    else:
        yield ok("you may create what the chart has")


async def operator_rights(session: Session, home: str, namespaces: Iterable[str]) -> AsyncIterator[Finding]:
    rights: list[Right] = [("watch", each, None) for each in (kinds.NODE, kinds.POD, kinds.APPLICATION)]
    rights += [("create", kind, each) for each in namespaces for kind in (kinds.POD, kinds.CONTAINER)]
    if lacking := await _lacking(session, rights, f"system:serviceaccount:{home}:kubeyarn"):
        yield failed(
            f"the operator may not {lacking}", "List each namespace in the chart's namespaces, and run helm upgrade."
        )
    else:
        yield ok("the operator may watch the cluster and make pods")


async def _lacking(session: Session, rights: Iterable[Right], user: str | None) -> str:
    """Lists those of the rights that a user does not have. A user of None is the one who runs the command."""
    lacking = []
    for verb, kind, namespace in rights:
        wanted = {
            "verb": verb,
            "group": kind.api_version.rpartition("/")[0],
            "resource": kind.plural,
            "namespace": namespace,
        }
        spec: Json = {"resourceAttributes": wanted} | ({"user": user} if user else {})
        review = kinds.ACCESS_REVIEW if user else kinds.OWN_ACCESS_REVIEW
        if not (await session.client.create(review, {"metadata": {}, "spec": spec}))["status"]["allowed"]:
            lacking.append(f"{verb} {kind.plural}" + (f' in "{namespace}"' if namespace else ""))
    return ", ".join(lacking)


async def policies(session: Session, namespace: str) -> AsyncIterator[Finding]:
    """Checks a namespace's Pod Security level and its quotas."""
    if (body := await session.client.get(kinds.NAMESPACE, None, namespace)) is None:
        yield failed("the namespace does not exist", f"Run: kubectl create namespace {namespace}")
        return
    findings = []
    if body["metadata"].get("labels", {}).get(_ENFORCE) == "restricted":
        mend = "Give each application, or its queue's spec.submissions, a podTemplate that meets that level."
        findings.append(warning("Pod Security enforces the level restricted", mend))
    for quota in await session.every(kinds.RESOURCE_QUOTA, namespace):
        hard, used = (quota_amounts(quota.get("status", {}).get(each, {})) for each in ("hard", "used"))
        if full := [name for name in hard if _OF_PODS.fullmatch(name) and used.of(name) >= hard[name]]:
            seen = f'the ResourceQuota "{quota["metadata"]["name"]}" has no {", ".join(full)} left'
            findings.append(warning(seen, "Containers will wait until you raise it, or other pods end."))
    for finding in findings or [ok("no quota is used up, and Pod Security admits plain pods")]:
        yield finding
