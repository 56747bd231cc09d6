"""Connections and transactions, and all that differs between SQLite and PostgreSQL."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import batched
from pathlib import Path
from threading import Lock
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError

from hlsl_check.errors import InputError
from hlsl_check.store.tables import Base

_BUSY_TIMEOUT_SECONDS = 30
_KEYS_A_STATEMENT = 900
# The first with FILTER on an aggregate. RETURNING came only with 3.35, so nothing uses it.
_OLDEST_SQLITE = (3, 30)


def utc_now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Database:
    engine: Engine
    now: Callable[[], datetime] = utc_now
    # Runs first in every write transaction, and raises to refuse it.
    fence: Callable[[Connection], None] | None = None
    _sqlite_writer: Lock = field(default_factory=Lock)

    @property
    def is_sqlite(self) -> bool:
        return self.engine.dialect.name == "sqlite"

    def read(self) -> AbstractContextManager[Connection]:
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends."""
        # SQLite's waiting writers poll, which starves some. Threads can queue on a lock instead.
        turn = self._sqlite_writer if self.is_sqlite else nullcontext()
        with turn, self.engine.begin() as connection:
            if self.is_sqlite:
                # A transaction that reads first would fail, not wait, if another process wrote.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            if self.fence:
                self.fence(connection)
            yield connection

    def insert(self, table: type[Base]) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that offers ON CONFLICT."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def upsert(
        self, connection: Connection, table: type[Base], rows: Sequence[Mapping[str, Any]]
    ) -> None:
        """Inserts the rows, or sets the given columns of those that exist."""
        if not rows:
            return
        insert = self.insert(table)
        key = [column.name for column in inspect(table).primary_key]
        changes = {name: insert.excluded[name] for name in rows[0] if name not in key}
        connection.execute(insert.on_conflict_do_update(index_elements=key, set_=changes), rows)


def in_chunks[T](keys: Iterable[T]) -> Iterator[Sequence[T]]:
    """Both databases limit the parameters of one statement."""
    return batched(keys, _KEYS_A_STATEMENT, strict=False)


def open_engine(database_url: str) -> Engine:
    try:
        url = make_url(database_url)
    except ArgumentError, ValueError:
        # The text may hold a password, so it is not repeated.
        raise InputError(
            "the database URL is neither sqlite:///FILE nor postgresql://USER:PASSWORD@HOST/NAME"
        ) from None
    match url.get_backend_name():
        case "sqlite":
            return _sqlite_engine(url)
        case "postgresql" | "postgres":
            return _postgresql_engine(url)
        case other:
            raise InputError(f"the database must be SQLite or PostgreSQL, not {other}")


def _postgresql_engine(url: URL) -> Engine:
    if "@" in f"{url.host}{url.database}":
        # The rest of the password would be looked up as a host, and printed.
        raise InputError("write an @ in the database URL's password as %40")
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args={"connect_timeout": 10},
        )
    except ImportError:
        raise InputError('PostgreSQL needs its driver: pip install "psycopg[binary]"') from None


def _sqlite_engine(url: URL) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        found, needed = (
            ".".join(map(str, version)) for version in (sqlite3.sqlite_version_info, _OLDEST_SQLITE)
        )
        raise InputError(
            f"this Python has SQLite {found}, and the server needs {needed} or later: "
            "use a newer Python, or PostgreSQL"
        )
    if url.host:
        raise InputError("a SQLite URL has three slashes before the path: sqlite:///FILE")
    if not url.database or url.database == ":memory:":
        raise InputError("a SQLite database in memory would lose webhooks: name a file")
    path = Path(url.database)
    try:
        # It holds the source of private repositories. SQLite gives its side files the same mode.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise InputError(f"cannot create the database {path}: {error.strerror}") from error
    engine = create_engine(
        url.set(drivername="sqlite"),
        hide_parameters=True,
        connect_args={"timeout": _BUSY_TIMEOUT_SECONDS},
    )
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `Database.write` begins transactions itself.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")
    deadline = time.monotonic() + _BUSY_TIMEOUT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            # The switch to WAL ignores the busy timeout when two processes make it at once.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
