"""The tables as they are today. Each change to them needs a migration in migrations/versions.

Times are milliseconds since 1970. A table with an `owner`, an `at` and a `size` is kept within bounds by bounds.py.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()
# SQLite numbers rows by itself only in a column that is declared as INTEGER, which there has 64 bits.
ROW = BigInteger().with_variant(Integer, "sqlite")


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _bounded(name: str, *rest: Any, first_to_go: tuple[str, ...] = ()) -> Table:
    return Table(
        name,
        metadata,
        Column("id", ROW, primary_key=True),
        _required("owner", BigInteger),
        _required("at", BigInteger),
        _required("size", Integer),
        *rest,
        Index(f"{name}_by_age", "at"),
        Index(f"{name}_by_owner", "owner", *first_to_go, "at"),
        info={"first_to_go": first_to_go},
    )


def _terms(name: str, table: Table) -> Table:
    """Lists the rows that have each term, by time. A term is stored as its digest, so it may be of any length."""
    return Table(
        name,
        metadata,
        Column("term", LargeBinary, primary_key=True),
        Column("at", BigInteger, primary_key=True),
        Column("row", BigInteger, ForeignKey(table.c.id, ondelete="CASCADE"), primary_key=True),
        Index(f"{name}_by_row", "row"),
        sqlite_with_rowid=False,
    )


# This says how many bytes each owner has in each table.
owners = Table(
    "owners",
    metadata,
    Column("id", ROW, primary_key=True),
    *(_required(name, Text) for name in ("kind", "namespace", "user_name")),
    _required("size", BigInteger),
    UniqueConstraint("kind", "namespace", "user_name", name="owners_key"),
)
applications = _bounded(
    "applications",
    *(_required(name, Text) for name in ("uid", "application_id", "resource")),
    _required("submitted_at", BigInteger),
    UniqueConstraint("uid", name="applications_key"),
)
application_terms = _terms("application_terms", applications)
containers = _bounded(
    "containers",
    *(_required(name, Text) for name in ("application_uid", "container_id", "record")),
    _required("ending_number", BigInteger),
    _required("is_failure", Boolean),
    UniqueConstraint("application_uid", "ending_number", name="containers_key"),
    first_to_go=("is_failure",),
)
queue_samples = _bounded(
    "queue_samples",
    *(_required(name, Text) for name in ("queue", "amounts")),
    UniqueConstraint("queue", "at", name="queue_samples_key"),
)
# An entity's `at` is when it was last written. Its terms have its start time.
entities = _bounded(
    "entities",
    _required("key", LargeBinary),  # This is a digest of its writer, its version, its type and its id.
    *(_required(name, Text) for name in ("application_uid", "application_id", "entity")),
    Column("domain", LargeBinary),  # This is the key of the row of its domain.
    UniqueConstraint("key", name="entities_key"),
)
entity_terms = _terms("entity_terms", entities)
# This has the last reading of each application.
readings = Table(
    "readings",
    metadata,
    Column("application_uid", Text, primary_key=True),
    _required("at", BigInteger),
    _required("resource_seconds", Text),
    Index("readings_by_age", "at"),
)
# This has what was used in the hour that begins at `at`.
usage = Table(
    "usage",
    metadata,
    Column("at", BigInteger, primary_key=True),
    *(Column(name, Text, primary_key=True) for name in ("namespace", "user_name", "queue", "resource")),
    _required("ancestors", Text),  # These are the queues above the queue, separated by spaces.
    _required("seconds", BigInteger),
    sqlite_with_rowid=False,
)
