"""What a Hadoop master may ask for, and what it gets (ALLOC-6 to ALLOC-8)."""

from kubeyarn.core.limits import Limits
from kubeyarn.core.queues import Queue
from kubeyarn.core.resources import Resource


def maximum(limits: Limits, queue: Queue | None, sidecars: Resource, largest_node: Resource | None) -> Resource:
    """The agent needs room in the queue and on the node, but is no part of the container."""
    own = queue.terms.max_container if queue else Resource()
    # An extended resource that nothing bounds is known by what nodes have of it.
    most = Resource({**(largest_node or {}), **own, **limits.max_container.capped(own)})
    pod = most + limits.agent
    for room in (queue and queue.ceiling, largest_node):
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
