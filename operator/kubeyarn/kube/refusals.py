"""Why a queue, as it now stands, does not allow an application or one of its pods."""

from kubeyarn.api.application import HADOOP, ApplicationSpec, Inherited
from kubeyarn.api.launch import Launch
from kubeyarn.api.queue import Leave
from kubeyarn.core import entry
from kubeyarn.core.acls import NAMESPACE_OWNER
from kubeyarn.core.queues import Queue
from kubeyarn.kube import agent_pods, templates
from kubeyarn.kube.application_status import label_of
from kubeyarn.kube.books import Books
from kubeyarn.kube.pods import size_in_bytes, weight
from kubeyarn.kube.records import ContainerRecord

# etcd takes 1.5 MiB, and an object that had no room left for its status could never be ended.
MAX_LAUNCH_KIB = 256
MAX_APPLICATION_KIB = 512


def image_of(launch: Launch, spec: ApplicationSpec, queue: str, inherited: Inherited, books: Books) -> str | None:
    agent = books.defaults.agent if spec.protocol == HADOOP else None
    own = launch.image or spec.image or inherited.image
    return own or books.queues.specs[queue].image or (agent.image if agent else None)


def of_application(
    spec: ApplicationSpec,
    namespace: str,
    name: str,
    inherited: Inherited,
    books: Books,
    *,
    is_cleared: bool,
    coming_from: Queue | None = None,
) -> str:
    """`is_cleared`: the caller who sent it here over RPC has passed the queue's ACLs."""
    queue, user = books.cluster.tree.get(name), NAMESPACE_OWNER + namespace
    if queue is None:
        if fault := books.queues.faults.get(name):
            return f'queue "{name}" is not ready: {fault.message}'
        return f'there is no queue "{name}"; create that YarnQueue or name another in spec.queue'
    if refusal := entry.refusal(queue, coming_from):
        return refusal
    if (namespaces := books.queues.specs[name].namespaces) is not None and namespace not in namespaces:
        return f'{queue} takes nothing from namespace "{namespace}"; add it to its spec.namespaces'
    if not is_cleared and (refusal := _of_user(queue, user)):
        return refusal
    if size_in_bytes(spec.to_json()) > MAX_APPLICATION_KIB * 1024:
        return f"its spec is larger than {MAX_APPLICATION_KIB} KiB; move the bulk to a ConfigMap or a volume"
    if refusal := _of_template(spec, name, books) or of_label(label_of(spec, inherited), name, books):
        return refusal
    launches: dict[str, Launch] = {f'group "{group.name}"': group for group in spec.groups or ()}
    for who, launch in (launches | ({"the master": spec.master} if spec.master else {})).items():
        size = books.size_asked_for(spec, launch.resources.to_resource())
        label = launch.placed("").label
        refusal = of_launch(launch, spec, name, inherited, books) or of_label(label, name, books)
        if refusal := refusal or books.cluster.refusal(name, size):
            return f"for {who}, {refusal}"
    return ""


def of_request(record: ContainerRecord, books: Books) -> str:
    """A YarnContainer is its namespace's doing, and must not ride on the ACLs that a submitter over RPC passed."""
    application, user = record.owner.application, NAMESPACE_OWNER + record.owner.namespace
    if application.profile.user != user and (refusal := _of_user(books.cluster.tree[application.queue], user)):
        return refusal
    return of_container(record, books) or of_label(record.container.placement.label, application.queue, books)


def _of_user(queue: Queue, user: str) -> str:
    if entry.may_submit(queue, user, ()):
        return ""
    return f"{queue} does not let user {user} submit; add that name to its spec.acls.submit"


def of_container(record: ContainerRecord, books: Books) -> str:
    owner = record.owner
    return of_launch(record.launch, owner.spec, owner.application.queue, owner.inherited, books)


def of_label(label: str, queue: str, books: Books) -> str:
    return entry.label_refusal(books.cluster.tree[queue], label, books.cluster.capacity.labels)


def of_launch(launch: Launch, spec: ApplicationSpec, queue: str, inherited: Inherited, books: Books) -> str:
    if not image_of(launch, spec, queue, inherited, books):
        return f'no image is named; set spec.image on the application or on queue "{queue}"'
    if weight(launch, spec.pod_template) > MAX_LAUNCH_KIB * 1024:
        return (
            f"its command, environment, placement and pod template come to more than {MAX_LAUNCH_KIB} KiB; "
            "move the bulk to a ConfigMap or a volume"
        )
    return _of_template(spec, queue, books)


def _of_template(spec: ApplicationSpec, queue: str, books: Books) -> str:
    if spec.protocol == HADOOP:
        if books.defaults.agent is None:
            return "this operator does not serve Hadoop RPC; start it with --rpc-host"
        if refusal := agent_pods.refusal(spec.pod_template or {}):
            return refusal
    account = spec.master.service_account_name if spec.master else None
    # The chart's own account for masters needs no leave, however it is asked for.
    account = None if account == books.defaults.master_service_account else account
    return templates.refusal(spec.pod_template or {}, queue, books.queues.specs[queue].allow or Leave(), account)
