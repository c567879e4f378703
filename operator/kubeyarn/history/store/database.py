"""Opens the database, brings its schema up to date, and runs transactions in threads."""

import asyncio
import sqlite3
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from kubeyarn.text import inert

T = TypeVar("T")

READERS = 3
# A read is ended after this long, so that no search holds a thread for ever.
READ_SECONDS = 20
CONNECT_SECONDS = 5
MAX_NAME = 300
FILE = "history.db"


class DatabaseAway(Exception):
    """The database cannot be used now. The message says why, and never has its password."""


def milliseconds(seconds: float) -> int:
    return min(round(seconds * 1000), 2**63 - 1)


def storable(name: str) -> str:
    """Gives a name as it is kept in a key. PostgreSQL takes no zero byte in text, and no long text in an index."""
    return inert(name)[:MAX_NAME]


def insert(connection: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """Begins an INSERT that can say what to do on a conflict. Both databases have the same words for that."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)  # type: ignore[no-any-return]


class Database:
    """Has one thread that writes, so that writes never conflict, and a few that read."""

    def __init__(self, engine: sa.Engine, folder: Path | None = None) -> None:
        self.engine, self._folder = engine, folder
        self._writer, self._readers = ThreadPoolExecutor(1), ThreadPoolExecutor(READERS)
        self._migrating, self._is_current = threading.Lock(), False

    @classmethod
    def embedded(cls, folder: Path) -> Self:
        def connect() -> sqlite3.Connection:
            folder.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(folder / FILE, isolation_level=None, check_same_thread=False)
            for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", f"journal_size_limit={2**26}"):
                connection.execute(f"PRAGMA {pragma}")
            return connection

        engine = sa.create_engine("sqlite://", creator=connect, poolclass=sa.QueuePool, hide_parameters=True)
        # Python's driver would leave reads and changes of the schema outside of the transaction.
        sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
        return cls(engine, folder)

    @classmethod
    def postgresql(cls, uri: Path) -> Self:
        """`uri` is a file with the database's URI. It is read for each connection, so the password may change."""
        import psycopg  # The embedded database does without its memory.

        def connect() -> Any:
            try:
                given: dict[str, Any] = psycopg.conninfo.conninfo_to_dict(uri.read_text("utf-8-sig").strip())
            except (psycopg.Error, UnicodeError):  # The error may quote the password.
                given = {}
            if not given:
                raise DatabaseAway(f"{uri} must have a URI like postgresql://USER:PASSWORD@HOST/NAME")
            patience: dict[str, Any] = {
                "connect_timeout": CONNECT_SECONDS,
                "keepalives_idle": 10,
                "tcp_user_timeout": 30_000,
            }
            return psycopg.connect(**patience | given)

        return cls(sa.create_engine("postgresql+psycopg://", creator=connect, pool_pre_ping=True, hide_parameters=True))

    def size_on_volume(self) -> int:
        size = 0
        for each in self._folder.glob(f"{FILE}*") if self._folder else ():
            with suppress(FileNotFoundError):
                size += each.stat().st_size
        return size

    async def write(self, work: Callable[[sa.Connection], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._writer, self._run, work, None)

    async def read(self, work: Callable[[sa.Connection], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._readers, self._run, work, READ_SECONDS)

    def _run(self, work: Callable[[sa.Connection], T], seconds: int | None) -> T:
        try:
            self._migrate()
            with self.engine.begin() as connection:
                _prepare(connection, seconds)
                return work(connection)
        except (sa.exc.DataError, sa.exc.IntegrityError):
            raise
        except (sa.exc.DBAPIError, OSError) as error:
            why = str(getattr(error, "orig", error)).partition("\n")[0]
            raise DatabaseAway(f"the history database cannot be used: {why}") from None

    def _migrate(self) -> None:
        """This waits for the first use, so that logs are served even if the database is away at the start."""
        with self._migrating:
            if self._is_current:
                return
            from alembic import command, config, util  # It would add a quarter of a second to the start.

            with self.engine.begin() as connection:
                settings = config.Config(attributes={"connection": connection})
                settings.set_main_option("script_location", "kubeyarn.history.store:migrations")
                try:
                    command.upgrade(settings, "head")
                except util.CommandError as error:
                    raise DatabaseAway(f"the history database is of a later release of kubeyarn: {error}") from None
            self._is_current = True


def _prepare(connection: sa.Connection, seconds: int | None) -> None:
    if isinstance(driver := connection.connection.driver_connection, sqlite3.Connection):
        until = time.monotonic() + (seconds or 0)
        driver.set_progress_handler((lambda: time.monotonic() > until) if seconds else None, 100_000)
    elif seconds:
        # As in SQLite, all statements of a read then see the same rows.
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        connection.exec_driver_sql(f"SET LOCAL statement_timeout = {seconds * 1000}")
