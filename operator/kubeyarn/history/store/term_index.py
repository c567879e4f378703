"""Finds the newest rows that have certain terms, in a time that does not depend on how many rows there are.

A database's own planner may walk a whole table for "this user or that namespace, and failed, newest first". Here the
rarest condition is walked in the order of time, one term after the other, and the others are looked up for each row.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

# Conditions are told apart by counting their rows, up to this many.
PROBED = 2000


def digest(*parts: str) -> bytes:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).digest()


def add(connection: sa.Connection, table: sa.Table, rows: Iterable[tuple[int, int, Iterable[str]]]) -> None:
    """Stores the terms of rows, each of which is given by its id, its time and its terms."""
    entries = [{"term": digest(term), "at": at, "row": row} for row, at, terms in rows for term in set(terms)]
    if entries:
        connection.execute(table.insert(), entries)


def has_any(table: sa.Table, terms: Iterable[str], row: Any, at: Any) -> sa.Exists:
    """Gives the SQL for whether the row with this id and time has one of these terms."""
    other = table.alias()
    found = sa.select(1).where(other.c.term.in_([*map(digest, terms)]), other.c.at == at, other.c.row == row)
    # With an OFFSET, PostgreSQL keeps this as a look-up for each row, and does not read all rows of the terms.
    return found.offset(0).exists()


def _count(
    connection: sa.Connection, table: sa.Table, terms: Iterable[bytes], within: Sequence[Any]
) -> dict[bytes, int]:
    """Counts the rows of each term that has any, up to PROBED."""
    some = sa.select(1).where(table.c.term == sa.bindparam("wanted"), *within).order_by(table.c.at.desc()).limit(PROBED)
    counting = sa.select(sa.func.count()).select_from(some.subquery())
    return {term: count for term in terms if (count := connection.scalar(counting, {"wanted": term}))}


def newest(
    connection: sa.Connection,
    table: sa.Table,
    conditions: Sequence[Sequence[str]],
    limit: int,
    within: Sequence[Any] = (),
    having: Sequence[Any] = (),
) -> list[tuple[int, int]]:
    """Gives the time and the id of the newest rows that have a term of each condition. There must be a condition.

    `within` has clauses about the columns of `table`, and `having` has any others.
    """
    counts = _count(connection, table, {digest(term) for each in conditions for term in each}, within)
    present = [[term for term in each if digest(term) in counts] for each in conditions]
    rarest, *others = sorted(present, key=lambda each: sum(counts[digest(term)] for term in each))
    rest = [has_any(table, each, table.c.row, table.c.at) for each in others]
    walk = sa.select(table.c.at, table.c.row).where(*within, *rest, *having)
    walk = walk.order_by(table.c.at.desc(), table.c.row.desc()).limit(limit)
    found: list[tuple[int, int]] = []
    for term in rarest:
        no_older = [table.c.at >= found[-1][0]] if len(found) == limit else []
        rows = connection.execute(walk.where(table.c.term == digest(term), *no_older))
        found = sorted({*found, *((at, row) for at, row in rows)}, reverse=True)[:limit]
    return found
