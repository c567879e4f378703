"""Divides the cluster's capacity into each queue's guarantee and maximum (QUEUE-1, QUEUE-7)."""

from collections.abc import Mapping
from typing import NamedTuple

from kubeyarn.core.queues.configuration import PartitionCapacity
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.queues.usage import Partition
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource


class Whole(NamedTuple):
    """The capacity of some nodes. Guarantees are shares of what they have, and maxima of the most that they may."""

    present: Resource
    most: Resource


def divide(root: Queue, cluster: Whole, partitions: Mapping[str, Whole]) -> None:
    """Works out the maximum and the guarantee of every queue.

    `partitions` splits the cluster by node label, and is empty unless some queue has capacity under a label.
    """
    counted = root.guarantee = root.share = cluster.present
    root.maximum = cluster.most
    for label, own in partitions.items():
        top = root.partitions[label]
        top.maximum, top.guarantee, top.share = own.most, own.present, own.present
    names = {name for each in partitions.values() for name in each.most}
    for queue in root.descendants():
        queue.masters.limit = queue.maximum.percent(queue.master_percent)
        whole = {child: child.configured.whole if child.configured else None for child in queue.children}
        _set_maxima(queue, whole)
        if not partitions:
            _set_guarantees(queue, whole, counted)
        for label, own in partitions.items():
            children = {
                child.partitions[label]: child.configured.on(label) if child.configured else None
                for child in queue.children
            }
            _set_maxima(queue.partitions[label], children)
            for child in queue.children:
                child.partitions[label].maximum = child.partitions[label].maximum.capped(child.maximum)
            _set_guarantees(queue.partitions[label], children, own.present)
        for child in queue.children if partitions else ():
            most = {name: sum(each.maximum.of(name) for each in child.partitions.values()) for name in names}
            child.maximum = child.maximum.capped(Resource(most))
            child.guarantee = _together([each.guarantee for each in child.partitions.values()])
            child.share = _together([each.share for each in child.partitions.values()])


# These are a parent's children, each with what is configured for it. A queue that was deleted has nothing.
Children = Mapping[Partition, PartitionCapacity | None] | Mapping[Queue, PartitionCapacity | None]


def _set_maxima(parent: Partition, children: Children) -> None:
    for child, given in children.items():
        given = given or PartitionCapacity()
        child.maximum = parent.maximum.percent(given.maximum_percent).capped(given.maximum)
        child.limit = child.maximum if given.maximum_percent < 100 else given.maximum


def _set_guarantees(parent: Partition, children: Children, capacity: Resource) -> None:
    """Divides a parent's guarantee among its children. If it is too small for all, theirs shrink in proportion."""
    asked = {
        child: _configured_guarantee(given or PartitionCapacity(), parent, capacity)
        for child, given in children.items()
    }
    promised = sum(asked.values(), Resource())
    whole = Resource({**capacity, **parent.guarantee}) if parent.guarantee else Resource()
    for child, own in asked.items():
        scaled = {name: amount * whole.of(name) // (promised.of(name) or 1) for name, amount in own.items()}
        guarantee = own.capped(Resource(scaled)).capped(child.maximum)
        child.guarantee = child.share = guarantee if guarantee.positive() else Resource()
    # Children with no guarantee share what is left over. Otherwise a borrower could keep them from ever running.
    others = [child for child, given in children.items() if given and not child.guarantee]
    rest = Resource(
        {name: (amount - promised.of(name)) // max(len(others), 1) for name, amount in parent.share.items()}
    )
    for child in others:
        child.share = rest.positive()


def _configured_guarantee(given: PartitionCapacity, parent: Partition, capacity: Resource) -> Resource:
    """Gives the guarantee that a queue's configuration asks for.

    If fixed amounts leave out memory or vcores, that resource does not limit the guarantee. If they leave out any other
    resource, the queue is guaranteed none of it.
    """
    if not given.guarantee:
        return parent.guarantee.percent(given.guarantee_percent)
    names = (name for name in capacity if name in given.guarantee or name not in (MEMORY, VCORES))
    return Resource({name: given.guarantee.of(name) for name in names})


def _together(guarantees: list[Resource]) -> Resource:
    """Adds up guarantees. If memory or vcores do not limit one of them, they do not limit the sum."""
    given = list(filter(None, guarantees))
    unlimited = {name for name in (MEMORY, VCORES) if any(name not in each for each in given)}
    return Resource({name: amount for name, amount in sum(given, Resource()).items() if name not in unlimited})
