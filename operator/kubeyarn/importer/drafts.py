"""The tree of queues that a reader builds from a scheduler's file, and the steps that both readers share."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from kubeyarn.api.model import Json
from kubeyarn.api.queue import QueueTemplate
from kubeyarn.core.queues.auto_creation import is_name
from kubeyarn.core.queues.configuration import DEFAULT, ROOT
from kubeyarn.core.queues.validation import MAX_DEPTH
from kubeyarn.core.records.acls import NOBODY, lists

MAX_QUEUES = 10_000
NOTHING_LIKE_IT = "kubeyarn has nothing like it"
_TEMPLATE_FIELDS = [each.alias for each in QueueTemplate.model_fields.values()]


class Unreadable(Exception):
    """The file is not one that can be imported. The message says where, and why."""


def shown(text: str) -> str:
    """Makes text from the file fit to print in a message."""
    return repr(text[:200]) if not text.isprintable() or len(text) > 200 else text


class Notes:
    """Collects what the user must be told about the import. `where` names a property or element of the file."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def lost(self, where: str, why: str = NOTHING_LIKE_IT) -> None:
        """Notes a setting that the manifests leave out."""
        self._add(f"not carried over: {shown(where)}: {why}")

    def changed(self, where: str, how: str) -> None:
        """Notes a setting that is imported, but may not mean what the user expects."""
        self._add(f"note: {shown(where)}: {how}")

    def _add(self, line: str) -> None:
        """Keeps each note on one line, even if it quotes the file."""
        self.lines.append(line if line.isprintable() else repr(line)[1:-1])


@contextmanager
def reading(where: str, text: str) -> Iterator[None]:
    """Turns a ValueError from parsing a value into an error that names the property and its value."""
    try:
        yield
    except ValueError as error:
        raise Unreadable(f"{shown(where)} is {text.strip()[:200]!r}, {error}") from error


@dataclass(eq=False)
class Draft:
    """A queue that is being imported. `spec` becomes the spec of its YarnQueue."""

    yarn_name: str = ROOT
    parent: "Draft | None" = None
    children: "dict[str, Draft]" = field(default_factory=dict)
    spec: Json = field(default_factory=dict)
    is_parent: bool = False  # The file calls it a parent, although it may list no children.
    size: int = 1  # Only the root keeps this, the number of queues in the tree.

    @property
    def lineage(self) -> "list[Draft]":
        """This queue and its ancestors, with the root last."""
        return [self, *(self.parent.lineage if self.parent else ())]

    @property
    def path(self) -> str:
        return ".".join(each.yarn_name for each in reversed(self.lineage))

    @property
    def is_leaf(self) -> bool:
        """Whether it has no children, and makes none on demand."""
        return not (self.children or "autoCreate" in self.spec)

    def child(self, name: str) -> "Draft":
        """Gives the child of this name, which is added if it is new."""
        if name not in self.children:
            lineage = self.lineage
            if not is_name(name):
                raise Unreadable(
                    f"{shown(self.path)} has a child named {name[:60]!r}; a queue's name has 1 to 253 printable "
                    f"characters and no '.', and is not {ROOT}"
                )
            if len(lineage) > MAX_DEPTH or lineage[-1].size >= MAX_QUEUES:
                raise Unreadable(f"it has more than {MAX_QUEUES} queues, or they nest more than {MAX_DEPTH} deep")
            lineage[-1].size += 1
            self.children[name] = Draft(name, self)
        return self.children[name]

    def walk(self) -> "Iterator[Draft]":
        """Yields this queue and all below it, parents first. It includes children that are added on the way."""
        yield self
        for child in self.children.values():
            yield from child.walk()

    def put(self, name: str, value: object) -> None:
        """Sets a field of the spec, unless the value is None."""
        if value is not None:
            self.spec[name] = value


def guarantee_by_weight(weights: Mapping[Draft, float], whole: float = 100) -> None:
    """Divides `whole` percent among sibling queues, in proportion to their weights."""
    total = sum(weights.values())
    for draft, weight in weights.items():
        # Each share is rounded down, so that their sum never exceeds the whole.
        if weight and (percent := math.floor(round(whole * weight / total * 10**4, 6)) / 10**4) > 0:
            draft.spec["guarantee"] = {"percent": int(percent) if percent.is_integer() else percent}


def guarantee_of_template(template: Draft, weight: float, of_siblings: float, notes: Notes, whole: float = 100) -> None:
    """Gives the queues that are made on demand a weight, beside siblings whose weights share `whole` percent.

    The operator shrinks all of a parent's guarantees in proportion once they pass 100%, which is what weights do.
    """
    if (percent := weight and whole * weight / (of_siblings or weight)) > 100:
        notes.changed(template.path, "its weight is lowered to that of the parent's other children together")
    guarantee_by_weight({template: 1}, min(percent, 100))


def set_template(parent: Draft, template: Draft, notes: Notes) -> None:
    """Puts a draft's spec in its parent's `autoCreate`."""
    for name in template.spec.keys() - _TEMPLATE_FIELDS:
        notes.lost(f"the {name} of {template.path}", "a template cannot set that; set it on the parent")
    if fields := {name: template.spec[name] for name in _TEMPLATE_FIELDS if name in template.spec}:
        parent.spec["autoCreate"]["template"] = fields


def settle_acls(root: Draft, notes: Notes, submit: str, administer: str) -> None:
    """Adapts the ACLs to kubeyarn's defaults. `submit` and `administer` name the root's settings, for notes.

    Hadoop's root lets everybody do everything unless it is told otherwise, and its children only add to that.
    """
    for draft in root.walk():
        acls = draft.spec.get("acls", {})
        if lists(acls.get("administer", NOBODY), "", ()):
            # Hadoop ships with "*" here, but with ACLs switched off. In kubeyarn it would override Kubernetes RBAC.
            del acls["administer"]
            acls["submit"] = "*"
            notes.lost(
                f"the administer ACL of {draft.path}", "* would let anybody kill any job there; anybody may submit"
            )
    own = root.spec.setdefault("acls", {})
    below = {kind for draft in root.walk() for kind in draft.spec.get("acls", ())}
    if "submit" in below and "submit" not in own:
        own["submit"] = "*"
        notes.changed(submit, "it is not set, so everybody may submit to every queue; to close them, set it to a space")
    if below and "administer" not in own:
        notes.changed(administer, "it names nobody, which on Hadoop makes everybody an administrator; not so here")
    if not own:
        del root.spec["acls"]


def remark_on_mappings(root: Draft, notes: Notes, where: str) -> None:
    """Warns of mappings that may find no queue. The operator skips those silently, so only the import can tell."""
    leaves = [each for each in root.walk() if each.is_leaf]
    creates = any("autoCreate" in each.spec for each in root.walk())
    known = {name for each in leaves for name in (each.path, each.path.removeprefix(f"{ROOT}."), each.yarn_name)}
    mappings = root.spec.get("mappings", ())
    for queue in dict.fromkeys(each["queue"] for each in mappings):
        if "%" in queue:
            notes.changed(
                where,
                f"{queue[:80]!r} {'names a queue' if creates else 'finds only a queue that exists'} under the caller's "
                "whole name or group in Kubernetes, such as ann@example_dot_com",
            )
        elif queue not in known and queue.removeprefix(f"{ROOT}.") != DEFAULT and not creates:
            notes.changed(where, f"{queue[:80]!r} is not a leaf of this file, so that mapping is passed over")
    if any(each.keys() & {"user", "group"} for each in mappings):
        notes.changed(where, "its users and groups must have the names by which Kubernetes knows them")
