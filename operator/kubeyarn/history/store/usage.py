"""Adds up what applications use, by the hour, for chargeback. It outlasts both their resources and their records."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import msgspec
import sqlalchemy as sa

from kubeyarn.history.calls import Usage, UsageQuery
from kubeyarn.history.records import Reading
from kubeyarn.history.store.bounds import HOUR
from kubeyarn.history.store.database import insert, milliseconds, storable
from kubeyarn.history.store.schema import readings, usage


def _by_hour(amount: int, since: int, until: int) -> Iterator[tuple[int, int]]:
    """Spreads an amount evenly over a time. The parts add up to it exactly."""
    since, given = min(since, until - 1), 0
    for hour in range(since - since % HOUR, until, HOUR):
        so_far = amount * (min(hour + HOUR, until) - since) // (until - since)
        yield hour, so_far - given
        given = so_far


def add(connection: sa.Connection, new: Sequence[Reading]) -> None:
    """Charges what each reading has above the highest before it, so nothing that was charged is ever taken back."""
    uids = {each.application_uid for each in new}
    known = connection.execute(sa.select(readings).where(readings.c.application_uid.in_(uids)))
    last: dict[str, tuple[int, Counter[str]]] = {
        row.application_uid: (row.at, Counter(msgspec.json.decode(row.resource_seconds))) for row in known
    }
    charged = Counter[tuple[int, str, str, str, str]]()
    for each in new:
        since, before = last.get(each.application_uid, (milliseconds(each.submitted_at), Counter[str]()))
        now, until = Counter(each.resource_seconds), max(milliseconds(each.at), since)
        for resource, amount in (now - before).items():
            for hour, part in _by_hour(amount, since, until):
                charged[hour, each.owner.namespace, storable(each.owner.user), each.queue, resource] += part
        last[each.application_uid] = until, now | before
    adding = insert(connection, readings)
    connection.execute(
        adding.on_conflict_do_update(
            index_elements=readings.primary_key,
            set_={name: adding.excluded[name] for name in ("at", "resource_seconds")},
        ),
        [
            {"application_uid": uid, "at": at, "resource_seconds": msgspec.json.encode(dict(amounts)).decode()}
            for uid, (at, amounts) in last.items()
        ],
    )
    ancestors = {each.queue: " ".join(each.ancestors) for each in new}
    values = ((*key, ancestors[key[3]], seconds) for key, seconds in charged.items() if seconds)
    if rows := [dict(zip(usage.c.keys(), each, strict=True)) for each in values]:
        adding = insert(connection, usage)
        more = {"seconds": usage.c.seconds + adding.excluded.seconds}
        connection.execute(adding.on_conflict_do_update(index_elements=usage.primary_key, set_=more), rows)


def report(connection: sa.Connection, wanted: UsageQuery) -> list[Usage]:
    """A caller sees their own usage, and all of the namespaces and queues that they may view. No ACL opens more."""
    columns = usage.c["namespace", "user_name", "queue", "ancestors", "resource"]
    query = sa.select(*columns, sa.func.sum(usage.c.seconds).label("seconds")).group_by(*columns)
    query = query.where(usage.c.at >= milliseconds(wanted.since), usage.c.at < milliseconds(wanted.until))
    viewer, found = wanted.viewer, defaultdict[tuple[str, ...], Counter[str]](Counter)
    queues = set(viewer.queues if viewer else ())
    for row in connection.execute(query):
        is_open = viewer is None or row.user_name == storable(viewer.user) or row.namespace in viewer.namespaces
        if is_open or not queues.isdisjoint((row.queue, *row.ancestors.split())):
            names = {"namespace": row.namespace, "user": row.user_name, "queue": row.queue}
            found[tuple(names[each] for each in wanted.by)][row.resource] += int(row.seconds)
    return [Usage(list(key), dict(amounts)) for key, amounts in sorted(found.items())]
