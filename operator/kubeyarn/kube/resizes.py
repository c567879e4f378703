"""In-place resize: what a YarnContainer's spec asks for, and what its pod shows."""

from kubeyarn.api.model import Json
from kubeyarn.api.values import Size
from kubeyarn.core.container import Grant
from kubeyarn.core.resources import MEMORY, VCORES, Resource
from kubeyarn.core.states import Phase
from kubeyarn.kube.books import Books
from kubeyarn.kube.outcomes import quote
from kubeyarn.kube.pods import PodDefaults
from kubeyarn.kube.records import ContainerRecord
from kubeyarn.kube.requests import CPU, amounts
from kubeyarn.kube.templates import MAIN


def patch(size: Resource, defaults: PodDefaults) -> Json:
    memory = {MEMORY: f"{size[MEMORY]}Mi"}
    cpu = {CPU: f"{size[VCORES] * defaults.millicores_per_vcore}m"} if defaults.requests_cpu else {}
    return {"name": MAIN, "resources": {"limits": memory, "requests": memory | cpu}}


def is_given(pod: Json, size: Resource, defaults: PodDefaults) -> bool:
    return _has(pod["spec"]["containers"], size, defaults)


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
        if container.resize and (pod := books.pod_of(record)) and is_given(pod, asked, books.defaults):
            cluster.resizes.cancel(container)
        return
    if container.resize and container.resize.asked == asked:
        return
    agent = books.defaults.agent_size if container.has_agent else Resource()
    charge = container.size + asked - container.capability - agent
    refusal = cluster.refusal(container.application.queue, charge)
    if container.id is None and container.role is None:
        record.launch = record.launch.model_copy(update={"resources": size})
        cluster.replace_request(container, asked, refusal)
    elif container.phase is Phase.RUNNING:
        cluster.resizes.ask(container, asked, "" if asked.fits(container.capability) else refusal)


def _follow_pod(books: Books, record: ContainerRecord, pod: Json) -> None:
    container, status, resizes = record.container, pod.get("status", {}), books.cluster.resizes
    assert container.resize is not None
    if not is_given(pod, container.resize.asked, books.defaults):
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
    if _has(status.get("containerStatuses", ()), container.resize.asked, books.defaults):
        resizes.done(container)


def _has(containers: list[Json], size: Resource, defaults: PodDefaults) -> bool:
    main: Json = next((each for each in containers if each["name"] == MAIN), {})
    limits, requests = (amounts(main.get("resources", {}).get(part, {})) for part in ("limits", "requests"))
    # The kubelet works the request out from the cgroup, which rounds it.
    cpu = amounts(main.get("allocatedResources", {})).get(CPU, requests.of(CPU))
    return limits.of(MEMORY) == size[MEMORY] and (
        not defaults.requests_cpu or cpu == size[VCORES] * defaults.millicores_per_vcore
    )
