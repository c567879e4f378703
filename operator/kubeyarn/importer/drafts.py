"""A queue on its way from a scheduler's file to a manifest."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from kubeyarn.api.model import Json
from kubeyarn.core.queues.configuration import DEFAULT, ROOT
from kubeyarn.core.queues.validation import MAX_DEPTH
from kubeyarn.core.records.acls import NOBODY, lists

MAX_QUEUES = 10_000
ON_DEMAND, NOTHING_LIKE_IT = "queues are not made on demand; apply each", "kubeyarn has nothing like it"


class Unreadable(Exception):
    """The file is not one that can be imported. The message says where, and why."""


def shown(text: str) -> str:
    return repr(text[:200]) if not text.isprintable() or len(text) > 200 else text


class Notes:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def lost(self, where: str, why: str = NOTHING_LIKE_IT) -> None:
        self._add(f"not carried over: {shown(where)}: {why}")

    def changed(self, where: str, how: str) -> None:
        self._add(f"note: {shown(where)}: {how}")

    def _add(self, line: str) -> None:
        """It may quote the file, and must stay one line."""
        self.lines.append(line if line.isprintable() else repr(line)[1:-1])


@contextmanager
def reading(where: str, text: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise Unreadable(f"{shown(where)} is {text.strip()[:200]!r}, {error}") from error


@dataclass(eq=False)
class Draft:
    yarn_name: str = ROOT
    parent: "Draft | None" = None
    children: "dict[str, Draft]" = field(default_factory=dict)
    spec: Json = field(default_factory=dict)
    size: int = 1  # Kept by the root: how many queues there are.

    @property
    def line(self) -> "list[Draft]":
        return [self, *(self.parent.line if self.parent else ())]

    @property
    def path(self) -> str:
        return ".".join(each.yarn_name for each in reversed(self.line))

    def child(self, name: str) -> "Draft":
        if name not in self.children:
            line = self.line
            if not name or name == ROOT or "." in name or not name.isprintable() or len(name) > 253:
                raise Unreadable(
                    f"{shown(self.path)} has a child named {name[:60]!r}; a queue's name has 1 to 253 printable "
                    f"characters and no '.', and is not {ROOT}"
                )
            if len(line) > MAX_DEPTH or line[-1].size >= MAX_QUEUES:
                raise Unreadable(f"it has more than {MAX_QUEUES} queues, or they nest more than {MAX_DEPTH} deep")
            line[-1].size += 1
            self.children[name] = Draft(name, self)
        return self.children[name]

    def walk(self) -> "Iterator[Draft]":
        yield self
        for child in self.children.values():
            yield from child.walk()

    def put(self, name: str, value: object) -> None:
        if value is not None:
            self.spec[name] = value


def guarantee_by_weight(weights: Mapping[Draft, float], whole: float = 100) -> None:
    total = sum(weights.values())
    for draft, weight in weights.items():
        # Rounded down, so that the sum never passes the whole.
        if weight and (percent := math.floor(round(whole * weight / total * 10**4, 6)) / 10**4) > 0:
            draft.spec["guarantee"] = {"percent": int(percent) if percent.is_integer() else percent}


def settle_acls(root: Draft, notes: Notes, submit: str, administer: str) -> None:
    """Hadoop's root lets everybody do everything until it is told otherwise, and its children only add to that."""
    for draft in root.walk():
        acls = draft.spec.get("acls", {})
        if lists(acls.get("administer", NOBODY), "", ()):
            # Hadoop ships with this, and with ACLs switched off. Here it would outrank Kubernetes' own rights.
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
    """A mapping that finds no queue is passed over without a word, so this is the only place to say so."""
    leaves = [each for each in root.walk() if not each.children]
    known = {name for each in leaves for name in (each.path, each.path.removeprefix(f"{ROOT}."), each.yarn_name)}
    mappings = root.spec.get("mappings", ())
    for queue in dict.fromkeys(each["queue"] for each in mappings):
        if "%" in queue:
            notes.changed(
                where,
                f"{queue[:80]!r} finds only a queue that exists under the caller's whole name or group in Kubernetes, "
                f"such as ann@example_dot_com; {ON_DEMAND}, or map each user",
            )
        elif queue not in known and queue.removeprefix(f"{ROOT}.") != DEFAULT:
            notes.changed(where, f"{queue[:80]!r} is not a leaf of this file, so that mapping is passed over")
    if any(each.keys() & {"user", "group"} for each in mappings):
        notes.changed(where, "its users and groups must have the names by which Kubernetes knows them")
