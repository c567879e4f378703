"""Stores and finds timeline entities.

Each writer has entities of its own, so nobody can change another application's by using the same id.
"""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from kubeyarn.core.records import acls
from kubeyarn.history import terms
from kubeyarn.history.calls import MAX_FOUND, EntityQuery
from kubeyarn.history.records import Owner
from kubeyarn.history.store import bounds, term_index
from kubeyarn.history.store.database import milliseconds, storable
from kubeyarn.history.store.schema import application_terms, applications, entities, entity_terms, owners
from kubeyarn.history.timeline.entities import DOMAIN, Entity, Refused, Version, check_size, text_of
from kubeyarn.history.timeline.rendering import render

# A write rewrites each entity that it adds to, and all writes share one thread.
MAX_TOUCHED = 8 * 2**20
MAX_ANSWER = 16 * 2**20
MAX_FILTERS = 100


class Writer(NamedTuple):
    """Whose token a write came with."""

    owner: Owner
    application_uid: str  # This and the id are empty for a client, which writes as its user.
    application_id: str


def _term(version: Version, kind: str, *more: str) -> str:
    return repr((version, kind, *more))


def _key(writer: Writer, version: Version, kind: str, name: str) -> bytes:
    return term_index.digest(writer.application_uid, writer.owner.user, _term(version, kind, name))


def _domain_key(connection: sa.Connection, writer: Writer, name: str) -> bytes:
    """An entity is in its own writer's domain of that name, or else in one that its user's client has made."""
    own = _key(writer, 1, DOMAIN, name)
    is_own = connection.scalar(sa.select(entities.c.id).filter_by(key=own))
    return own if is_own else _key(writer._replace(application_uid=""), 1, DOMAIN, name)


def _terms(writer: Writer, version: Version, entity: Entity) -> set[str]:
    kind = entity.type
    filters = [(name, text_of(each)) for name, values in entity.primary_filters.items() for each in values]
    own = [("id", entity.id), *(("filter", *each) for each in filters)]
    found = {_term(version, kind, *each) for each in (*own, () if version == 1 else ("in", writer.application_uid))}
    if kind == DOMAIN:
        # Hadoop's ACLs have short names, which are taken to be of the same kind as the writer's own.
        prefix, colon, _ = writer.owner.user.rpartition(":")
        found |= set(terms.readers(acls.qualified(entity.info["readers"], prefix + colon)))
    if len(found) > MAX_FILTERS + 2:
        raise Refused(f"{entity.id!r} would have more than {MAX_FILTERS} values of primary filters, or readers")
    return found


def add(connection: sa.Connection, writer: Writer, version: Version, written: Sequence[Entity]) -> None:
    """Merges each entity into what its writer has written under that type and id."""
    owner, touched = bounds.owner_id(connection, entities, writer.owner), 0
    parts = defaultdict[bytes, list[Entity]](list)
    for entity in written:
        parts[_key(writer, version, entity.type, entity.id)].append(entity)
    for key, later in parts.items():
        known = connection.execute(sa.select(*entities.c["id", "size", "entity"]).filter_by(key=key)).first()
        if (touched := touched + (len(known.entity) if known else 0)) > MAX_TOUCHED:
            raise Refused(f"one write may add to entities of {MAX_TOUCHED // 2**20} MiB in all")
        first = msgspec.json.decode(known.entity, type=Entity) if known else later.pop(0)
        row, start_time, own = _row(connection, writer, version, first.merged(*later))
        if known:
            connection.execute(entities.update().filter_by(id=known.id), row)
            connection.execute(entity_terms.delete().filter_by(row=known.id))
        adding = entities.insert().values(key=key, owner=owner).returning(entities.c.id)
        identity = known.id if known else connection.execute(adding, row).scalar_one()
        term_index.add(connection, entity_terms, [(identity, start_time, own)])
        bounds.charge(connection, {owner: row["size"] - (known.size if known else 0)})


def _row(
    connection: sa.Connection, writer: Writer, version: Version, entity: Entity
) -> tuple[dict[str, Any], int, set[str]]:
    """Gives an entity's columns, its start time and its terms."""
    now = milliseconds(time.time())
    if entity.start_time is None:
        entity.start_time = entity.events[-1].at if entity.events else now
    if entity.type == DOMAIN:
        entity.info |= {"owner": writer.owner.user, "modifiedtime": now}
    check_size(text := msgspec.json.encode(entity), f"the entity {entity.id!r}")
    own = _terms(writer, version, entity)
    row = {
        "at": now,
        "size": len(text) + bounds.ROW_BYTES + bounds.TERM_BYTES * len(own),
        "domain": entity.domain and _domain_key(connection, writer, entity.domain),
        "application_uid": writer.application_uid,
        "application_id": writer.application_id,
        "entity": text.decode(),
    }
    return row, entity.start_time, own


def _visible(wanted: EntityQuery) -> list[Any]:
    """An entity is open to those who may view its application, and to the readers of its domain."""
    if (viewer := wanted.viewer) is None:
        return []
    domains, readers = entities.alias(), entity_terms.alias()
    is_own = (owners.c.user_name == storable(viewer.user)) | owners.c.namespace.in_(viewer.namespaces)
    is_viewed = term_index.has_any(application_terms, terms.visible_to(viewer), applications.c.id, applications.c.at)
    is_read = readers.c.term.in_([term_index.digest(each) for each in terms.as_reader(viewer)])
    its_domain = domains.c.key == sa.func.coalesce(entities.c.domain, entities.c.key)
    ways = (
        sa.exists().where(owners.c.id == entities.c.owner, is_own),
        entities.c.application_uid.in_(wanted.also_viewable),
        sa.exists().where(applications.c.uid == entities.c.application_uid, is_viewed),
        sa.exists().where(its_domain, readers.c.row == domains.c.id, is_read),
    )
    return [sa.select(1).where(entities.c.id == entity_terms.c.row, sa.or_(*ways)).offset(0).exists()]


def _read(connection: sa.Connection, found: Sequence[tuple[int, int]]) -> Iterator[Entity]:
    """Reads one at a time, since each may be large."""
    one = sa.select(entities.c.entity).where(entities.c.id == sa.bindparam("row"))
    for _, row in found:
        yield msgspec.json.decode(connection.execute(one, {"row": row}).scalar_one(), type=Entity)


def _with_id(connection: sa.Connection, wanted: EntityQuery, scope: list[str], name: str) -> list[tuple[int, int]]:
    """Finds the entity with this id.

    Anyone can write one with another's id. Frameworks put their application's number into their ids, as in
    dag_1350670447861_0003_1, so that application's entity is preferred, and otherwise the oldest.
    """
    conditions = [[_term(wanted.form.version, wanted.type, "id", name)], *([scope] if wanted.application_uid else [])]
    found = term_index.newest(connection, entity_terms, conditions, MAX_FOUND, (), _visible(wanted))
    if len(found) > 1 and (number := re.search("_[0-9]+_[0-9]+", name)):
        named = sa.select(entities.c.id).filter_by(application_id=f"application{number[0]}")
        own = set(connection.scalars(named.where(entities.c.id.in_([row for _, row in found]))))
        found = [each for each in found if each[1] in own] or found
    return found[-1:]


def _matching(connection: sa.Connection, wanted: EntityQuery) -> Iterator[Entity]:
    version, kind, at = wanted.form.version, wanted.type, entity_terms.c.at
    scope = [_term(version, kind, *(("in", wanted.application_uid) if wanted.application_uid else ()))]
    if wanted.id is not None:
        found = list(_read(connection, _with_id(connection, wanted, scope, wanted.id)))
        yield from ([found[0].merged(wanted.more) if found else wanted.more] if wanted.more else found)
        return
    within = [at >= wanted.started_from, at <= wanted.started_until]
    if wanted.from_id is not None:
        if not (first := _with_id(connection, wanted, scope, wanted.from_id)):
            return
        within.append(sa.tuple_(at, entity_terms.c.row) <= first[0])
    condition = [_term(version, kind, "filter", *wanted.primary_filter)] if wanted.primary_filter else scope
    count = MAX_FOUND + 1 if wanted.secondary_filters else min(wanted.limit, MAX_FOUND + 1)
    rows = term_index.newest(connection, entity_terms, [condition], count, within, _visible(wanted))
    for entity in _read(connection, rows[:MAX_FOUND]):
        if all(entity.matches(*each) for each in wanted.secondary_filters):
            yield entity
    if len(rows) > MAX_FOUND:
        raise Refused(f"a read looks at {MAX_FOUND} entities at most; narrow it by a limit, a time or a primary filter")


def find(connection: sa.Connection, wanted: EntityQuery) -> list[msgspec.Raw]:
    """Gives the matching entities in their reader's form, beginning with the one that started last."""
    found, size = [], 0
    for entity in islice(_matching(connection, wanted), min(wanted.limit, MAX_FOUND + 1)):
        found.append(msgspec.Raw(msgspec.json.encode(render(entity, wanted.form))))
        if (size := size + len(found[-1])) > MAX_ANSWER:
            raise Refused(f"the answer would have more than {MAX_ANSWER // 2**20} MiB; narrow it by limit or fields")
    return found
