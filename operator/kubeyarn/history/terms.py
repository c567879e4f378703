"""The terms by which past applications are found. They are stored, so one that exists must keep its meaning."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from kubeyarn.core.model.application import Application
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records import acls
from kubeyarn.hadoop.search import names_of
from kubeyarn.history.calls import Viewer

# A name is found by this many of its words. Hive names an application after a whole query.
MAX_WORDS = 16
_EVERYONE = "everyone"


def any_of(kind: str, values: Iterable[object]) -> list[str]:
    """Gives the condition that one of these values holds."""
    return [f"{kind}={value}" for value in dict.fromkeys(values)]


def words(text: str) -> list[str]:
    return [each[0] for each in islice(re.finditer(r"[^\W_]+", text.casefold()), MAX_WORDS)]


def readers(acl: str) -> list[str]:
    """Gives the terms by which an ACL lets its users and groups view something."""
    users, groups = acls.members(acl)
    return [_EVERYONE] if acls.EVERYBODY in users else any_of("reader", users) + any_of("group", groups)


def as_reader(viewer: Viewer) -> list[str]:
    return [_EVERYONE, *any_of("reader", [viewer.user]), *any_of("group", viewer.groups)]


def visible_to(viewer: Viewer) -> list[str]:
    """Gives the condition that an application is one that this caller may view."""
    return [*as_reader(viewer), *any_of("namespace", viewer.namespaces), *any_of("within", viewer.queues)]


def of(application: Application, resource_name: str, queue: Queue | None) -> list[str]:
    """Gives an ended application's terms. Its queue's ancestors are among them, since the tree may change later."""
    profile, lineage = application.profile, queue.lineage if queue else ()
    values: dict[str, Iterable[object]] = {
        "id": [application.id],
        "namespace": [profile.namespace],
        "name": [profile.name],
        "resource": [resource_name],
        "word": words(profile.name),
        "user": names_of(profile.user),
        "reader": [profile.user],
        "within": [application.queue, *(each.name for each in lineage)],
        "path": [each.path for each in lineage],
        "state": [application.state],
        "final": [application.final_status],
        "type": [profile.type.lower()],
        "tag": profile.tags,
    }
    own = (term for kind, each in values.items() for term in any_of(kind, each))
    return list({*own, *readers(profile.acls.get(acls.Access.VIEW, acls.NOBODY))})


def in_queues(names: Iterable[str], queues: Iterable[Queue]) -> list[str]:
    """Gives the condition for the queues that a caller has named. `queues` are those of them that still exist."""
    names = list(names)
    return any_of("within", [*names, *(each.name for each in queues)]) + any_of("path", names)


def typed(word: str, queues: Iterable[Queue]) -> Iterator[list[str]]:
    """Yields the conditions for one word of the search box, which may be any of an application's names."""
    namespace, _, resource = word.partition("/")
    whole = [
        *(f"{kind}={word}" for kind in ("id", "name", "resource", "user", "namespace")),
        *(f"{kind}={word.lower()}" for kind in ("type", "tag")),
        *in_queues([word], queues),
    ]
    if resource:
        yield [*whole, f"resource={resource}"]
        yield [*whole, f"namespace={namespace}"]
    else:
        yield from ([*whole, *any_of("word", [part])] for part in words(word) or [word])
