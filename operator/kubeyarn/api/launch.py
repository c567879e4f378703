"""The fields that describe how to run one container. Groups, masters and YarnContainers share them."""

from typing import Annotated

from pydantic import Field

from kubeyarn.api.model import Model, Rule, Spec
from kubeyarn.api.values import Image, NodeLabel, Size
from kubeyarn.core.model import placement as core

# Linux passes at most 128 KiB as one argument or variable.
Text = Annotated[str, Field(max_length=131_071, json_schema_extra={"pattern": r"^[^\x00]*$"})]
Names = Annotated[list[Annotated[str, Field(min_length=1, max_length=253)]], Field(min_length=1, max_length=256)]

YARN_VARIABLES = ("CONTAINER_ID", "APPLICATION_ID", "APPLICATION_ATTEMPT_ID", "MAX_APP_ATTEMPTS", "NM_HOST")
OWN_PREFIX = "KUBEYARN_"
NO_PROGRAM = 'must name a program, such as [sh, -c, "echo hello"]'


class Variable(Model):
    """An environment variable."""

    name: Annotated[
        str,
        Field(max_length=256),
        Rule("self.matches('^[ -<>-~]+$')", "must be printable ASCII with no '='"),
        Rule(
            f"!(self in {list(YARN_VARIABLES)}) && !self.startsWith('{OWN_PREFIX}')",
            "is set by kubeyarn for every container; choose another name",
        ),
    ]
    """The variable's name."""
    value: Text = ""
    """Its value, exactly as written. For a secret, use `valueFrom` on `main` in the pod template."""


class Placement(Model):
    """The nodes on which a container should run."""

    RULES = (
        Rule(
            "has(self.hosts) || has(self.racks) || self.relaxLocality"
            " && (has(self.nodeLabel) || has(self.excludeHosts) || has(self.excludeRacks))",
            "needs hosts or racks, or else a node label or exclusions; leave it out to run anywhere",
        ),
    )

    hosts: Names | None = None
    """The names of the nodes to run on."""
    racks: Names | None = None
    """The racks to run in. A node's rack is the value of its label topology.kubernetes.io/zone."""
    relax_locality: bool = True
    """If true, the hosts and racks are only a preference. If false, the container runs nowhere else."""
    exclude_hosts: Names | None = None
    """The nodes never to run on."""
    exclude_racks: Names | None = None
    """The racks never to run in."""
    node_label: NodeLabel | None = None
    """The container runs only on nodes whose label kubeyarn.io/node-label has this value.

    An empty value means the nodes that do not have the label. If unset, the application's node label applies.
    """

    def to_core(self, label: str) -> core.Placement:
        """Converts it for the core. `label` is the application's node label, which applies if this names none."""

        def places(hosts: list[str] | None, racks: list[str] | None) -> tuple[str, ...]:
            return *(hosts or ()), *("/" + rack.removeprefix("/") for rack in racks or ())

        return core.Placement(
            label if self.node_label is None else self.node_label,
            places(self.hosts, self.racks),
            not self.relax_locality,
            frozenset(places(self.exclude_hosts, self.exclude_racks)),
        )


class Launch(Spec):
    """What to run in a container, how large it is, and where it runs."""

    resources: Size
    """The container's size. The queue is charged this, plus the pod template's sidecars."""
    command: (
        Annotated[list[Text], Field(max_length=1024), Rule("size(self) > 0 && self[0] != ''", NO_PROGRAM)] | None
    ) = None
    """The program and its arguments. They are passed exactly as written, with no shell and no $(NAME) expansion."""
    image: Image | None = None
    """The container image. If unset, the application's image is used, or else the queue's."""
    env: Annotated[list[Variable], Field(max_length=256)] | None = None
    """Environment variables."""
    placement: Placement | None = None
    """Where the container should run. If unset, it may run anywhere."""

    def placed(self, label: str) -> core.Placement:
        """Gives its placement for the core. `label` is the application's node label."""
        return (self.placement or Placement()).to_core(label)
