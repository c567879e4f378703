"""Stores and finds ended applications, and their containers' endings."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial

import msgspec
import sqlalchemy as sa

from kubeyarn.history.calls import MAX_FOUND, ContainerQuery, Containers, Found, Search
from kubeyarn.history.records import ContainerRecord, EndedApplication, EndedContainer
from kubeyarn.history.store import bounds, term_index
from kubeyarn.history.store.database import insert, milliseconds
from kubeyarn.history.store.schema import application_terms, applications, containers

_ALL = "all"  # Every application has this term.


def add(connection: sa.Connection, ended: Sequence[EndedApplication]) -> None:
    latest = {each.uid: each for each in ended}
    known = connection.execute(bounds.removable(applications).where(applications.c.uid.in_(latest))).all()
    bounds.remove(connection, applications, known)
    owner_id, sizes, rows = cache(partial(bounds.owner_id, connection, applications)), Counter[int](), []
    for each in latest.values():
        size = len(each.resource) + bounds.ROW_BYTES + bounds.TERM_BYTES * len(each.terms)
        sizes[owner_id(each.owner)] += size
        times = {"at": milliseconds(each.finished_at), "submitted_at": milliseconds(each.submitted_at)}
        texts = {"uid": each.uid, "application_id": each.id, "resource": bytes(each.resource).decode()}
        rows.append({"owner": owner_id(each.owner), "size": size, **times, **texts})
    added = connection.execute(applications.insert().returning(*applications.c["id", "at", "uid"]), rows).all()
    term_index.add(connection, application_terms, ((row, at, [_ALL, *latest[uid].terms]) for row, at, uid in added))
    bounds.charge(connection, sizes)


def search(connection: sa.Connection, wanted: Search) -> list[Found]:
    """Gives the matching applications, beginning with the one that ended last."""
    at, submitted = application_terms.c.at, applications.c.submitted_at
    # An application ends after it is submitted, which narrows the walk.
    within = [at >= milliseconds(each) for each in (wanted.finished_from, wanted.submitted_from) if each is not None]
    within += [] if wanted.finished_until is None else [at <= milliseconds(wanted.finished_until)]
    times = [] if wanted.submitted_from is None else [submitted >= milliseconds(wanted.submitted_from)]
    times += [] if wanted.submitted_until is None else [submitted <= milliseconds(wanted.submitted_until)]
    own = sa.select(1).where(applications.c.id == application_terms.c.row, *times).offset(0).exists()
    conditions, limit = wanted.conditions or [[_ALL]], min(wanted.limit, MAX_FOUND)
    found = term_index.newest(connection, application_terms, conditions, limit, within, [own] if times else [])
    named = sa.select(*applications.c["id", "uid"]).where(applications.c.id.in_([row for _, row in found]))
    uids = {row.id: row.uid for row in connection.execute(named)}
    return [Found(uids[row], at / 1000) for at, row in found]


def read(connection: sa.Connection, uids: list[str]) -> list[msgspec.Raw]:
    """Gives the resources in the order asked for, without any that have gone meanwhile."""
    rows = connection.execute(sa.select(*applications.c["uid", "resource"]).where(applications.c.uid.in_(uids)))
    found = {row.uid: msgspec.Raw(row.resource) for row in rows}
    return [found[uid] for uid in uids if uid in found]


def add_containers(connection: sa.Connection, ended: Sequence[EndedContainer]) -> None:
    owner_id, sizes, rows = cache(partial(bounds.owner_id, connection, containers)), Counter[int](), []
    for each in ended:
        container, text = each.container, msgspec.json.encode(each.container)
        rows.append(
            {
                "owner": owner_id(each.owner),
                "at": milliseconds(container.finished_at or 0),
                "size": len(text) + bounds.ROW_BYTES,
                "application_uid": each.application_uid,
                "ending_number": container.ending_number,
                "container_id": container.id,
                "is_failure": bool(container.ending and container.ending.is_failure),
                "record": text.decode(),
            }
        )
    adding = insert(connection, containers).on_conflict_do_nothing().returning(*containers.c["owner", "size"])
    for owner, size in connection.execute(adding, rows):
        sizes[owner] += size
    bounds.charge(connection, sizes)


def containers_of(connection: sa.Connection, wanted: ContainerQuery) -> Containers:
    clauses = [containers.c.application_uid == wanted.application_uid]
    clauses += [containers.c.is_failure] if wanted.only_failures else []
    clauses += [containers.c.container_id.contains(wanted.id_part, autoescape=True)] if wanted.id_part else []
    total = connection.scalar(sa.select(sa.func.count()).where(*clauses)) or 0
    page = sa.select(containers.c.record).where(*clauses).order_by(containers.c.ending_number).limit(wanted.limit)
    texts = connection.scalars(page.offset(max(total - wanted.limit, 0) if wanted.last else wanted.offset))
    return Containers(total, [msgspec.json.decode(each, type=ContainerRecord) for each in texts])
