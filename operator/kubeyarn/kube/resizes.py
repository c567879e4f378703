"""In-place resize: what a YarnContainer's spec asks for, and what its pod shows."""

from kubeyarn.api.model import Json
from kubeyarn.api.values import Size
from kubeyarn.core.container import Grant
from kubeyarn.core.resources import MEMORY, Resource
from kubeyarn.core.states import Phase
from kubeyarn.kube.books import Books
from kubeyarn.kube.outcomes import quote
from kubeyarn.kube.pods import as_admitted
from kubeyarn.kube.policy import NO_POLICY
from kubeyarn.kube.records import ContainerRecord
from kubeyarn.kube.requests import CPU, amounts, limited, requested
from kubeyarn.kube.templates import MAIN


def patch(books: Books, record: ContainerRecord, size: Resource) -> Json:
    owner, defaults = record.owner, books.defaults_in(record.owner.namespace)
    spec = as_admitted(size, owner.spec.pod_template, defaults, has_agent=record.container.has_agent)
    parts = spec["containers"][0]["resources"].items()
    resized = {part: {name: each for name, each in given.items() if name in (MEMORY, CPU)} for part, given in parts}
    return {"name": MAIN, "resources": resized}


def is_given(books: Books, record: ContainerRecord, pod: Json, size: Resource) -> bool:
    return _has(pod["spec"]["containers"], patch(books, record, size))


def follow(books: Books, record: ContainerRecord) -> None:
    container = record.container
    if container.is_resizing and (pod := books.pod_of(record)):
        _follow_pod(books, record, pod)
    is_open = not (container.is_resizing or container.stopping or container.ending or isinstance(container.role, Grant))
    if is_open and not books.queues.is_loading and (body := books.body_of(record)):
        _follow_spec(books, record, Size.model_validate(body["spec"]["resources"]))


def _follow_spec(books: Books, record: ContainerRecord, size: Size) -> None:
    cluster, container, asked = books.cluster, record.container, size.to_resource()
    if asked == container.capability:
        # A refused one is forgotten only when the pod has been given its old size back.
        if container.resize and (pod := books.pod_of(record)) and is_given(books, record, pod, asked):
            cluster.resizes.cancel(container)
        return
    if container.resize and container.resize.asked == asked:
        return
    refusal = cluster.refusal(container.application.queue, books.size_asked_for(record.owner.spec, asked))
    if container.id is None and container.role is None:
        record.launch = record.launch.model_copy(update={"resources": size})
        container.asked = asked
        cluster.replace_request(container, books.charge(record.owner, asked, has_agent=False), refusal)
    elif container.phase is Phase.RUNNING:
        cluster.resizes.ask(container, asked, "" if asked.fits(container.capability) else refusal)


def _follow_pod(books: Books, record: ContainerRecord, pod: Json) -> None:
    container, status, resizes = record.container, pod.get("status", {}), books.cluster.resizes
    assert container.resize is not None
    if not is_given(books, record, pod, container.resize.asked):
        return
    generation = pod["metadata"].get("generation", 0)
    for condition in status.get("conditions", ()):
        is_current = condition.get("observedGeneration", generation) >= generation
        if condition["type"] in ("PodResizePending", "PodResizeInProgress") and condition["status"] == "True":
            reason, message = condition.get("reason"), quote(condition.get("message"))
            if is_current and reason == "Infeasible":
                resizes.fail(container, f"its node cannot do it: {message}")
            elif is_current and message:
                resizes.delayed(container, message)
            return
    if _has(status.get("containerStatuses", ()), patch(books, record, asked := container.resize.asked)):
        resizes.done(container)
        # Under a namespace's minimum, what a pod costs does not rise and fall with its size.
        if books.defaults_in(record.owner.namespace).policy != NO_POLICY:
            books.cluster.recharge(container, books.charge(record.owner, asked, has_agent=container.has_agent))


def _has(containers: list[Json], wanted: Json) -> bool:
    main: Json = next((each for each in containers if each["name"] == MAIN), {})
    # The kubelet works the request out from the cgroup, which rounds it.
    cpu = amounts(main.get("allocatedResources", {})).get(CPU, requested(main).of(CPU))
    return limited(main).of(MEMORY) == limited(wanted)[MEMORY] and cpu == requested(wanted).get(CPU, cpu)
