"""The container sizes that a Hadoop master may ask for, and the sizes that it gets (ALLOC-6 to ALLOC-8)."""

from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings


def maximum(
    settings: ClusterSettings,
    queue: Queue | None,
    sidecars: Resource,
    largest_node: Resource | None,
    *,
    agent: Resource,
) -> Resource:
    """Gives the largest container that a master may ask for.

    The agent and the sidecars are not part of the container, but the whole pod has to fit in the queue and on a node.
    """
    own = queue.configuration.max_container if queue else Resource()
    # An extended resource that no setting limits is limited by what the largest node has of it.
    most = Resource({**(largest_node or {}), **own, **settings.max_container.capped(own)})
    pod = most + agent
    for limit in (queue and queue.ceiling, largest_node):
        pod = pod.capped(limit or Resource())
    left = pod - agent - sidecars
    return Resource({name: max(left.get(name, 0), 0) for name in most})


def refusal(size: Resource, most: Resource, queue: str) -> str:
    """Says why this size may not be asked for, or gives "" if it may."""
    for name, amount in size.items():
        if amount < 0:
            return f"{size.describe(name)} was asked for, and a size cannot be below zero"
        if amount > most.get(name, 0):
            return (
                f'queue "{queue}" can give at most {most.describe(name)} per container, but {size.describe(name)} '
                "was asked for; ask for less, or raise its spec.maxContainer and the operator's maxContainer setting"
            )
    return ""


def normalized(size: Resource, most: Resource, settings: ClusterSettings) -> Resource:
    """Raises a size to the minimum, rounds it up to a multiple of that if the settings say so, and caps it."""
    least = settings.min_container
    size = size.at_least(least)
    if settings.round_sizes:
        size = Resource({**size, **{name: -(-size[name] // step) * step for name, step in least.items()}})
    return size.capped(most.at_least(least))
