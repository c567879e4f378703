"""Where a container may run, and where it would like to (ALLOC-3, ALLOC-4, ALLOC-9, ALLOC-10)."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from kubeyarn.core.model.node import Node
from kubeyarn.core.model.node_requirements import NO_REQUIREMENTS, NodeManagerUse, NodeRequirements
from kubeyarn.core.records.resources import Resource


def is_rack(name: str) -> bool:
    return name.startswith("/")


@dataclass(frozen=True, slots=True)
class Placement:
    """The nodes that a container may use and those that it prefers.

    `places` and `avoid` hold the names of nodes and racks, and a rack's name begins with "/". The places are only a
    preference unless `is_strict` is set. A NodeManager is avoided by its host, since its port may change.
    """

    label: str = ""
    places: tuple[str, ...] = ()
    is_strict: bool = False
    avoid: frozenset[str] = frozenset()
    requirements: NodeRequirements = NO_REQUIREMENTS

    @property
    def is_confined(self) -> bool:
        """Whether strict places or a blacklist rule out some nodes."""
        return self.is_strict or bool(self.avoid)

    @property
    def bounds(self) -> "Placement":
        """The same placement without the places that are only preferred."""
        return self if self.is_strict else replace(self, places=())

    def admits(self, node: Node) -> bool:
        """Whether the container may run on this node, leaving aside the node's state, taints and free capacity."""
        is_named = not self.is_strict or node.name in self.places or node.rack in self.places
        is_avoided = bool(self.avoid) and (node.host in self.avoid or node.rack in self.avoid)
        return is_named and node.label == self.label and not is_avoided and not self.requirements.lack(node)


ANYWHERE = Placement()


class PodShape(NamedTuple):
    """Everything except a blacklist that decides which nodes would take a pod."""

    size: Resource
    label: str
    requirements: NodeRequirements
    places: tuple[str, ...] = ()  # Where it must run, if it names hosts or racks.


def shape_of(placement: Placement, size: Resource) -> PodShape:
    return PodShape(size, placement.label, placement.requirements, placement.places if placement.is_strict else ())


def narrowed(placement: Placement, use: NodeManagerUse) -> Placement:
    """Gives the placement for one kind of machine."""
    if placement.requirements.node_managers is use:
        return placement
    return replace(placement, requirements=replace(placement.requirements, node_managers=use))
