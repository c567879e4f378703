"""Creates the first tables. A migration is never edited once it is released, so it shares nothing with schema.py."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision, down_revision = "1", None


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _id() -> sa.Column[int]:
    return sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)


def _bounded(name: str, columns: list[sa.Column[Any]], key: list[str], *first_to_go: str) -> None:
    common = [_id(), *_required(sa.BigInteger, "owner", "at"), *_required(sa.Integer, "size")]
    op.create_table(name, *common, *columns, sa.UniqueConstraint(*key, name=f"{name}_key"))
    op.create_index(f"{name}_by_age", name, ["at"])
    op.create_index(f"{name}_by_owner", name, ["owner", *first_to_go, "at"])


def _terms(name: str, table: str) -> None:
    op.create_table(
        name,
        *_required(sa.LargeBinary, "term"),
        *_required(sa.BigInteger, "at", "row"),
        sa.PrimaryKeyConstraint("term", "at", "row"),
        sa.ForeignKeyConstraint(["row"], [f"{table}.id"], ondelete="CASCADE"),
        sqlite_with_rowid=False,
    )
    op.create_index(f"{name}_by_row", name, ["row"])


def upgrade() -> None:
    text, number = sa.Text, sa.BigInteger
    key = "kind", "namespace", "user_name"
    columns = [_id(), *_required(text, *key), *_required(number, "size")]
    op.create_table("owners", *columns, sa.UniqueConstraint(*key, name="owners_key"))

    columns = _required(number, "submitted_at") + _required(text, "uid", "application_id", "resource")
    _bounded("applications", columns, ["uid"])
    _terms("application_terms", "applications")

    columns = _required(number, "ending_number") + _required(sa.Boolean, "is_failure")
    columns += _required(text, "application_uid", "container_id", "record")
    _bounded("containers", columns, ["application_uid", "ending_number"], "is_failure")
    _bounded("queue_samples", _required(text, "queue", "amounts"), ["queue", "at"])

    columns = [*_required(sa.LargeBinary, "key"), sa.Column("domain", sa.LargeBinary)]
    _bounded("entities", columns + _required(text, "application_uid", "application_id", "entity"), ["key"])
    _terms("entity_terms", "entities")

    columns = _required(number, "at") + _required(text, "application_uid", "resource_seconds")
    op.create_table("readings", *columns, sa.PrimaryKeyConstraint("application_uid"))
    op.create_index("readings_by_age", "readings", ["at"])

    names = "namespace", "user_name", "queue", "resource"
    columns = _required(number, "at") + _required(text, *names, "ancestors") + _required(number, "seconds")
    op.create_table("usage", *columns, sa.PrimaryKeyConstraint("at", *names), sqlite_with_rowid=False)
