"""What a Hadoop master may ask for, and what it gets (ALLOC-6 to ALLOC-8)."""

from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings


def maximum(
    settings: ClusterSettings, queue: Queue | None, sidecars: Resource, largest_node: Resource | None
) -> Resource:
    """The agent needs room in the queue and on the node, but is no part of the container."""
    own = queue.configuration.max_container if queue else Resource()
    # An extended resource that nothing bounds is known by what nodes have of it.
    most = Resource({**(largest_node or {}), **own, **settings.max_container.capped(own)})
    pod = most + settings.agent
    for usage in (queue and queue.ceiling, largest_node):
        pod = pod.capped(usage or Resource())
    left = pod - settings.agent - sidecars
    return Resource({name: max(left.get(name, 0), 0) for name in most})


def refusal(size: Resource, most: Resource, queue: str) -> str:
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
    least = settings.min_container
    size = size.at_least(least)
    if settings.round_sizes:
        size = Resource({**size, **{name: -(-size[name] // step) * step for name, step in least.items()}})
    return size.capped(most.at_least(least))
