"""Decides which queue an application goes to, and whether that queue accepts it (QUEUE-4, ALLOC-10)."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from kubeyarn.core.queues.auto_creation import MAX_LEVELS, MissingQueue, missing
from kubeyarn.core.queues.configuration import ANY_LABEL, DEFAULT, ROOT, MappingRule
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.queues.tree import Tree
from kubeyarn.core.records import acls

VARIABLES = ("%user", "%primary_group", "%secondary_group")
_VARIABLE = re.compile("|".join(VARIABLES))


def mapped(tree: Tree, asked: str, user: str, groups: Sequence[str]) -> Queue | MissingQueue | None:
    """Gives the leaf of the first mapping that applies to this user, and whose queue exists or may be made.

    An application that names a queue other than the default is mapped only if the mappings are set to override.
    """
    configuration = tree.root.configuration
    if asked not in (DEFAULT, f"{ROOT}.{DEFAULT}") and not configuration.mappings_override:
        return None
    for mapping in configuration.mappings:
        if mapping.user in (None, user) and (mapping.group is None or mapping.group in groups):
            # As on Hadoop, a secondary group is chosen by whether it has a queue, so that one is never made.
            _, has_secondary, below = mapping.queue.rpartition("%secondary_group")
            most_new = (below.count(".") if has_secondary else MAX_LEVELS) if mapping.may_create else 0
            for name in _targets(mapping, user, groups):
                if len(found := tree.named(name)) == 1 and found[0].is_leaf:
                    return found[0]
                if new := missing(tree, name, most_new):
                    return new
    return None


def _targets(mapping: MappingRule, user: str, groups: Sequence[str]) -> Iterator[str]:
    """Gives the queue names that a mapping stands for, with its variables filled in."""
    # Kubernetes gives everybody its "system:" groups, in no useful order, so those are left out, like ours.
    own = [group for group in groups if not group.startswith(("system:", "kubeyarn:"))]
    for secondary in own[1:] if "%secondary_group" in mapping.queue else [""]:
        values = dict(zip(VARIABLES, (user, own[0] if own else "", secondary), strict=True))
        parts = iter(_VARIABLE.split(mapping.queue))
        # A dot would name a child of another queue, so it is spelled out, as in YARN.
        filled = [values[name].replace(".", "_dot_") for name in _VARIABLE.findall(mapping.queue)]
        if all(filled):
            yield next(parts) + "".join(value + part for value, part in zip(filled, parts, strict=True))


def may_administer(queue: Queue, user: str, groups: Collection[str]) -> bool:
    """Whether the administer ACL of the queue or of any of its ancestors lists this user."""
    return any(acls.lists(each.configuration.administer_acl or acls.NOBODY, user, groups) for each in queue.lineage)


def may_submit(queue: Queue, user: str, groups: Collection[str]) -> bool:
    """Whether the ACLs let this user submit. An ACL also covers all the queues below its own.

    If neither the queue nor an ancestor has a submit ACL, only Kubernetes' authorization decides.
    """
    given = [acl for each in queue.lineage if (acl := each.configuration.submit_acl) is not None]
    return not given or any(acls.lists(acl, user, groups) for acl in given) or may_administer(queue, user, groups)


def closed_by(queue: Queue) -> Queue | None:
    """Gives the nearest of the queue and its ancestors that is stopped or is being deleted."""
    return next(
        (each for each in queue.lineage if each.configuration.is_stopped or each.configuration.is_leaving), None
    )


def closed_refusal(queue: Queue) -> str:
    """Says why the queue is closed, or gives "" if it is open."""
    if (closed := closed_by(queue)) is None:
        return ""
    if closed.configuration.is_leaving:
        return f"{closed} is being deleted; name another queue"
    return f"{closed} is STOPPED; name another queue or set its spec.state to RUNNING"


def state(queue: Queue) -> Literal["RUNNING", "DRAINING", "STOPPED"]:
    """Gives YARN's state of the queue. One that is closed is DRAINING while it still has applications."""
    if not closed_by(queue):
        return "RUNNING"
    return "DRAINING" if any(each.applications for each in queue.descendants()) else "STOPPED"


def refusal(queue: Queue, coming_from: Queue | None = None) -> str:
    """Says why the queue takes no more applications from anyone, or gives "" if it does take them.

    An application that moves from `coming_from` is already counted in the ancestors that both queues share.
    """
    if not queue.is_leaf:
        return f"{queue} is not a leaf, and only leaves take applications; name one of its children"
    if why := closed_refusal(queue):
        return why
    for each in queue.lineage:
        most = each.configuration.max_applications
        is_inside = coming_from is not None and each in coming_from.lineage
        if most is not None and not is_inside and sum(len(one.applications) for one in each.descendants()) >= most:
            return f"{each} already has its {most} applications; wait, or raise its spec.maxApplications"
    return ""


def label_refusal(queue: Queue, label: str, known: Collection[str]) -> str:
    """Says why the queue may not use this node label, or gives "" if it may.

    `known` has the labels that nodes have now. A label that the queue lists by name need not be among them.
    """
    allowed = queue.configuration.labels
    if not label or label in allowed:
        return ""
    if ANY_LABEL not in allowed:
        return f"{queue} has no access to node label {label[:63]!r}; add it to its spec.nodeLabels"
    if label not in known:
        return f"no node has the label {label[:63]!r}; label one, or list it in spec.nodeLabels of {queue}"
    return ""
