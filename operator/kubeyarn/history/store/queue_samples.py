"""Stores each queue's figures over time, for its page."""

from collections.abc import Sequence
from itertools import groupby

import msgspec
import sqlalchemy as sa

from kubeyarn.core.records.resources import MEMORY
from kubeyarn.history.calls import SampleQuery
from kubeyarn.history.records import Owner, QueueAmounts, QueueSample
from kubeyarn.history.store import bounds
from kubeyarn.history.store.database import insert, milliseconds
from kubeyarn.history.store.schema import queue_samples


def add(connection: sa.Connection, samples: Sequence[QueueSample]) -> None:
    owner, rows = bounds.owner_id(connection, queue_samples, Owner()), []
    for each in samples:
        text = msgspec.json.encode(each.amounts).decode()
        size = len(text) + bounds.ROW_BYTES
        rows.append({"owner": owner, "at": milliseconds(each.at), "size": size, "queue": each.queue, "amounts": text})
    adding = insert(connection, queue_samples).on_conflict_do_nothing().returning(queue_samples.c.size)
    bounds.charge(connection, {owner: sum(connection.scalars(adding, rows))})


def read(connection: sa.Connection, wanted: SampleQuery) -> list[QueueSample]:
    """Gives the samples in order, beginning with the one that was in force at `since`."""
    own = sa.select(*queue_samples.c["at", "amounts"]).filter_by(queue=wanted.queue)
    at, since = queue_samples.c.at, milliseconds(wanted.since)
    rows = [
        *connection.execute(own.where(at < since).order_by(at.desc()).limit(1)),
        *connection.execute(own.where(at >= since).order_by(at)),
    ]
    samples = (
        QueueSample(wanted.queue, row.at / 1000, msgspec.json.decode(row.amounts, type=QueueAmounts)) for row in rows
    )
    found = []
    for _, step in groupby(samples, lambda each: (each.at - wanted.since) // wanted.step):
        *earlier, last = step
        # The last stays too, since it is in force until the next step that has a sample.
        found += [*sorted(earlier, key=lambda each: each.amounts.used.get(MEMORY, 0))[-1:], last]
    return found
