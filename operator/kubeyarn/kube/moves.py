"""Moves an application to the queue that its spec names."""

import time

from kubeyarn.api.application import Inherited
from kubeyarn.api.launch import Launch
from kubeyarn.api.queue import QueueSpec
from kubeyarn.api.values import Size, seconds
from kubeyarn.kube import refusals
from kubeyarn.kube.application_status import terms_of
from kubeyarn.kube.books import Books
from kubeyarn.kube.records import ApplicationRecord


def inherited_from(books: Books, queue: str) -> Inherited:
    spec = books.queues.specs.get(queue) or QueueSpec()
    return Inherited(
        priority=spec.default_priority,
        default_lifetime=seconds(spec.default_lifetime),
        max_lifetime=seconds(spec.max_lifetime),
        node_label=spec.default_node_label,
    )


def follow(books: Books, record: ApplicationRecord) -> None:
    application, target = record.application, record.spec.queue
    is_cleared = record.cleared_for == target
    if application.ended or target == application.queue or (target == record.mapped_from and not is_cleared):
        record.move_refusal = None
        return
    record.move_refusal = refusal(books, record, target, is_cleared=is_cleared) or None
    if not record.move_refusal:
        record.inherited, record.mapped_from = _inherited(books, record, target), None
        books.cluster.move(application, books.cluster.tree[target], terms_of(record.inherited))


def refusal(books: Books, record: ApplicationRecord, target: str, *, is_cleared: bool) -> str:
    """As on YARN, the containers that it has may take the new queue past its maximum."""
    application, inherited = record.application, _inherited(books, record, target)
    here = books.cluster.tree[application.queue]
    if why := refusals.of_application(
        record.spec, record.namespace, target, inherited, books, is_cleared=is_cleared, coming_from=here
    ):
        return why
    lifetime = terms_of(inherited).lifetime(seconds(record.spec.lifetime))
    if lifetime is not None and time.time() - application.submitted_at >= lifetime:
        return f'in queue "{target}" its lifetime would be {lifetime:g} s, and it is older than that'
    # Those with no size of their own yet have that of the spec, which has been checked.
    for asked, label in {(each.asked, each.placement.label) for each in application.live if each.asked}:
        size = books.size_asked_for(record.spec, asked)
        if why := books.cluster.refusal(target, size) or refusals.of_label(label, target, books):
            return f"for one of its containers, {why}"
    return ""


def _inherited(books: Books, record: ApplicationRecord, target: str) -> Inherited:
    """It must go on running the same program, on the same nodes."""
    queue, old = record.application.queue, record.inherited
    image = old.image
    if queue in books.queues.specs and not record.spec.image:
        image = refusals.image_of(Launch(resources=Size(memory="1Mi")), record.spec, queue, old, books)
    return inherited_from(books, target).model_copy(update={"node_label": old.node_label, "image": image})
