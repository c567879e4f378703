"""Keeps the history within an age and a size.

When a table has more than its share, it loses the oldest rows of whoever has the most, so one tenant cannot push out
another's history. Usage is removed only by age.
"""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from kubeyarn.history.records import Owner
from kubeyarn.history.store import schema
from kubeyarn.history.store.database import milliseconds, storable
from kubeyarn.history.store.schema import owners

# What is left over is for usage, and for the database's own slack.
SHARES = {schema.applications: 0.4, schema.containers: 0.15, schema.entities: 0.25, schema.queue_samples: 0.03}
SAMPLE_SECONDS = 7 * 86400
# A row and a term take about this much in the indexes, besides the row's own text.
ROW_BYTES, TERM_BYTES = 250, 100
ROWS_AT_ONCE = 500
HOUR = 3_600_000


def owner_id(connection: sa.Connection, table: sa.Table, owner: Owner) -> int:
    key = {"kind": table.name, "namespace": storable(owner.namespace), "user_name": storable(owner.user)}
    known = connection.scalar(sa.select(owners.c.id).filter_by(**key))
    return int(known or connection.scalar(owners.insert().returning(owners.c.id), key | {"size": 0}) or 0)


def charge(connection: sa.Connection, sizes: Mapping[int, int]) -> None:
    """Adds to the bytes of these owners."""
    if rows := [{"owner": owner, "more": size} for owner, size in sizes.items() if size]:
        changed = owners.update().where(owners.c.id == sa.bindparam("owner"))
        connection.execute(changed.values(size=owners.c.size + sa.bindparam("more")), rows)


def remove(connection: sa.Connection, table: sa.Table, rows: Sequence[sa.Row[Any]]) -> None:
    """Deletes rows, each of which is given by its id, owner and size."""
    sizes = Counter[int]()
    for row in rows:
        sizes[row.owner] -= row.size
    if rows:
        connection.execute(table.delete().where(table.c.id.in_([row.id for row in rows])))
        charge(connection, sizes)


def removable(table: sa.Table) -> sa.Select[Any]:
    return sa.select(table.c.id, table.c.owner, table.c.size)


@dataclass(frozen=True)
class Bounds:
    """The history has at most about `size` bytes, each for at most `seconds`."""

    size: int
    seconds: float

    def is_too_old(self, at: float) -> bool:
        return at < time.time() - self.seconds

    def evict(self, connection: sa.Connection, table: sa.Table) -> bool:
        """Removes some rows if the table has more than its share, and says whether it did."""
        held = connection.execute(sa.select(owners).filter_by(kind=table.name)).all()
        if (excess := sum(each.size for each in held) - SHARES[table] * self.size) <= 0:
            return False
        by_namespace = Counter[str]()
        for each in held:
            by_namespace[each.namespace] += each.size
        owner = max(held, key=lambda each: (by_namespace[each.namespace], each.size))
        oldest = removable(table).filter_by(owner=owner.id).order_by(*table.info["first_to_go"], table.c.at)
        rows = []
        for row in connection.execute(oldest.limit(ROWS_AT_ONCE)).all():
            if excess > 0:
                rows.append(row)
                excess -= row.size
        remove(connection, table, rows)
        return bool(rows)

    def trim(self, connection: sa.Connection, table: sa.Table) -> None:
        """Brings a table back within its share after a write. If it is far over, the sweep does the rest."""
        for _ in range(10):
            if not self.evict(connection, table):
                return

    def sweep(self, connection: sa.Connection) -> bool:
        """Removes a part of what is too old or too much, and says whether there may be more."""
        has_more, now = False, time.time()
        for table in SHARES:
            seconds = min(self.seconds, SAMPLE_SECONDS) if table is schema.queue_samples else self.seconds
            old = removable(table).where(table.c.at < milliseconds(now - seconds)).order_by(table.c.at)
            remove(connection, table, rows := connection.execute(old.limit(ROWS_AT_ONCE)).all())
            has_more |= bool(rows) or self.evict(connection, table)
        for table in (schema.readings, schema.usage):
            limit = milliseconds(now - self.seconds) - HOUR
            if (first := connection.scalar(sa.select(sa.func.min(table.c.at)))) is not None and first < limit:
                connection.execute(table.delete().where(table.c.at < min(first + HOUR, limit)))
                has_more = True
        connection.execute(owners.delete().where(owners.c.size <= 0))
        return has_more
