"""Decides whether a queue that does not exist may be made on demand (QUEUE-6)."""

from typing import NamedTuple

from kubeyarn.core.queues.configuration import ROOT
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.queues.tree import Tree
from kubeyarn.core.queues.validation import MAX_DEPTH

MAX_NAME = 253
MAX_LEVELS = 2  # No parent makes more levels of queues than this.


class MissingQueue(NamedTuple):
    """A leaf that does not exist, below a parent that makes children on demand."""

    parent: Queue
    names: tuple[str, ...]  # These parts of its path come after the parent's. All but the last become parents.

    @property
    def path(self) -> str:
        return ".".join([self.parent.path, *self.names])

    @property
    def owner(self) -> Queue:
        """The ancestor whose limit it counts against. A parent that was itself made on demand has no limit."""
        return next(each for each in self.parent.lineage if not each.configuration.is_auto_created)


def missing(tree: Tree, text: str, most_new: int = MAX_LEVELS) -> MissingQueue | None:
    """Gives the queue that could be made for this path, unless one exists or more than `most_new` would be needed."""
    parts, is_whole = text.removeprefix(f"{ROOT}.").split("."), text.startswith(f"{ROOT}.")
    if tree.named(text):
        return None
    for count in range(1, min(len(parts), most_new, MAX_LEVELS) + 1):
        found = tree.named(path := ".".join([ROOT, *parts[:-count]]) if is_whole else ".".join(parts[:-count]) or ROOT)
        if len(found) == 1 and (found[0].path == path or not is_whole):
            rules, names = found[0].configuration.auto_creation, tuple(parts[-count:])
            is_allowed = rules is not None and count <= rules.depth and all(map(is_name, names))
            return MissingQueue(found[0], names) if is_allowed else None
    return None


def is_name(text: str) -> bool:
    """Whether this can be one part of a queue's path."""
    is_plain = text.isprintable() and text == text.strip() and "." not in text
    return 0 < len(text) <= MAX_NAME and is_plain and text != ROOT


def refusal(queue: MissingQueue, coming: int = 0) -> str:
    """Says why it cannot be made, or gives "" if it can. Its owner has `coming` more queues than the tree shows."""
    if len(queue.parent.lineage) - 1 + len(queue.names) > MAX_DEPTH:
        return f"queues nest at most {MAX_DEPTH} deep; make queues on demand nearer to the root"
    owner, rules = queue.owner, queue.owner.configuration.auto_creation
    made = sum(1 + len(each.children) for each in owner.children if each.configuration.is_auto_created)
    if rules and made + coming + len(queue.names) > rules.max_queues:
        return f"{owner} may make only {rules.max_queues} queues; wait, or raise its spec.autoCreate.maxQueues"
    return ""
