"""Stores and finds timeline entities.

Each writer has entities of its own, so nobody can change another application's by using the same id.
"""

import time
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
from kubeyarn.history.timeline.entities import DOMAIN, Entity, Refused, Version, text_of
from kubeyarn.history.timeline.rendering import render

MAX_ENTITY, MAX_ANSWER = 4 * 2**20, 16 * 2**20
MAX_FILTERS = 100
READ_AT_ONCE = 20


class Writer(NamedTuple):
    """Whose token a write came with."""

    owner: Owner
    application_uid: str  # This and the id are empty for a client, which writes as its user.
    application_id: str


def _term(version: Version, kind: str, *more: str) -> str:
    return repr((version, kind, *more))


def _domain_key(writer: Writer, name: str) -> bytes:
    """A domain belongs to its user, since a client makes it for the application that it then submits."""
    return term_index.digest(DOMAIN, writer.owner.user, name)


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
    owner, now = bounds.owner_id(connection, entities, writer.owner), milliseconds(time.time())
    for entity in written:
        key = term_index.digest(writer.application_uid or writer.owner.user, _term(version, entity.type, entity.id))
        key = _domain_key(writer, entity.id) if entity.type == DOMAIN else key
        known = connection.execute(bounds.removable(entities).add_columns(entities.c.entity).filter_by(key=key)).all()
        entity = msgspec.json.decode(known[0].entity, type=Entity).merged(entity) if known else entity
        if entity.start_time is None:
            entity.start_time = entity.events[-1].at if entity.events else now
        if entity.type == DOMAIN:
            entity.info |= {"owner": writer.owner.user, "modifiedtime": now}
        if len(text := msgspec.json.encode(entity)) > MAX_ENTITY:
            raise Refused(f"{entity.id!r} would have more than {MAX_ENTITY // 2**20} MiB")
        bounds.remove(connection, entities, known)
        own = _terms(writer, version, entity)
        size, domain = len(text) + bounds.ROW_BYTES + bounds.TERM_BYTES * len(own), entity.domain
        row = {"owner": owner, "at": now, "size": size, "key": key, "domain": domain and _domain_key(writer, domain)}
        row |= {
            "application_uid": writer.application_uid,
            "application_id": writer.application_id,
            "entity": text.decode(),
        }
        added = connection.execute(entities.insert().returning(entities.c.id), row).scalar_one()
        term_index.add(connection, entity_terms, [(added, entity.start_time, own)])
        bounds.charge(connection, {owner: size})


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
    for start in range(0, len(found), READ_AT_ONCE):
        rows = [row for _, row in found[start : start + READ_AT_ONCE]]
        stored = connection.execute(sa.select(*entities.c["id", "entity"]).where(entities.c.id.in_(rows)))
        texts = {each.id: each.entity for each in stored}
        yield from (msgspec.json.decode(texts[row], type=Entity) for row in rows if row in texts)


def _with_id(connection: sa.Connection, wanted: EntityQuery, scope: list[str], name: str) -> list[tuple[int, int]]:
    """Of those with one id, an application's own comes first. Frameworks put the application's id into an entity's."""
    conditions = [[_term(wanted.form.version, wanted.type, "id", name)], *([scope] if wanted.application_uid else [])]
    found = term_index.newest(connection, entity_terms, conditions, 1000, (), _visible(wanted))
    if len(found) > 1:
        numbered = sa.select(*entities.c["id", "application_id"]).where(entities.c.id.in_([row for _, row in found]))
        numbers = {each.id: each.application_id.removeprefix("application") for each in connection.execute(numbered)}
        found.sort(key=lambda each: (not (numbers.get(each[1]) and numbers[each[1]] in name), each[0]))
    return found[:1]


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
    """Gives the entities that started last first, already in their reader's form."""
    found, size = [], 0
    for entity in islice(_matching(connection, wanted), min(wanted.limit, MAX_FOUND + 1)):
        found.append(msgspec.Raw(msgspec.json.encode(render(entity, wanted.form))))
        if (size := size + len(found[-1])) > MAX_ANSWER:
            raise Refused(f"the answer would have more than {MAX_ANSWER // 2**20} MiB; narrow it by limit or fields")
    return found
