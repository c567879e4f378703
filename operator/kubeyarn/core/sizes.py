"""What a Hadoop master may ask for, and what it gets (ALLOC-6 to ALLOC-8)."""

from kubeyarn.core.limits import Limits
from kubeyarn.core.queues import QueueLimits
from kubeyarn.core.resources import Resource


def maximum(limits: Limits, queue: QueueLimits | None, sidecars: Resource, largest_node: Resource | None) -> Resource:
    """The agent needs room in the queue and on the node, but is no part of the container."""
    most = limits.max_container.capped(queue.max_container) if queue else limits.max_container
    # An extended resource that nothing bounds is known by what nodes have of it.
    most = Resource({**(largest_node or {}), **(queue.max_container if queue else {}), **most})
    pod = most + limits.agent
    for room in (queue and queue.maximum, largest_node):
        pod = pod.capped(room or Resource())
    left = pod - limits.agent - sidecars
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


def normalized(size: Resource, most: Resource, limits: Limits) -> Resource:
    least = limits.min_container
    size = size.at_least(least)
    if limits.round_sizes:
        size = Resource({**size, **{name: -(-size[name] // step) * step for name, step in least.items()}})
    return size.capped(most.at_least(least))
