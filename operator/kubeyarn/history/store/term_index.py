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


def frequencies(
    connection: sa.Connection, table: sa.Table, terms: Iterable[str], within: Sequence[Any] = ()
) -> dict[str, float]:
    """Estimates how many rows each term has, relative to the others. Terms that have none are left out.

    Only the newest PROBED rows are counted. Of two terms that have as many, the rarer one reaches further back.
    """
    some = sa.select(table.c.at).where(table.c.term == sa.bindparam("wanted"), *within)
    at = some.order_by(table.c.at.desc()).limit(PROBED).subquery().c.at
    probe = sa.select(sa.func.count(), sa.func.max(at) - sa.func.min(at) + 1)
    found = {term: connection.execute(probe, {"wanted": digest(term)}).one() for term in terms}
    longest = max((span for count, span in found.values() if count == PROBED), default=0)
    return {
        term: count * longest / span if count == PROBED else count for term, (count, span) in found.items() if count
    }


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
    counts = frequencies(connection, table, {term for each in conditions for term in each}, within)
    present = [[term for term in each if term in counts] for each in conditions]
    rarest, *others = sorted(present, key=lambda each: sum(counts[term] for term in each))
    rest = [has_any(table, each, table.c.row, table.c.at) for each in others]
    walk = sa.select(table.c.at, table.c.row).where(*within, *rest, *having)
    walk = walk.order_by(table.c.at.desc(), table.c.row.desc()).limit(limit)
    found: list[tuple[int, int]] = []
    for term in rarest:
        no_older = [table.c.at >= found[-1][0]] if len(found) == limit else []
        rows = connection.execute(walk.where(table.c.term == digest(term), *no_older))
        found = sorted({*found, *((at, row) for at, row in rows)}, reverse=True)[:limit]
    return found
