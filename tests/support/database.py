"""Empty databases of both kinds."""

import os
import sqlite3
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import pytest
from sqlalchemy import Pool, event, make_url

from hlsl_check.store.database import open_engine
from hlsl_check.store.migrate import migrate

POSTGRES_VARIABLE = "HLSL_CHECK_TEST_POSTGRES_URL"
RELEASED = Path(__file__).parents[1] / "store" / "released"


def restore_released(database_url, revision):
    """Gives an empty database that revision's schema, and the rows that its release wrote."""
    engine = open_engine(database_url)
    migrate(engine, revision)
    rows = (RELEASED / f"{revision}.sql").read_text(encoding="utf-8")
    with engine.begin() as connection:
        for statement in rows.split(";\n")[:-1]:
            connection.exec_driver_sql(statement)
    engine.dispose()


@contextmanager
def read_only_connections():
    """Not by a file's mode, which does not stop root."""

    def switch(connection, value):
        if isinstance(connection, sqlite3.Connection):
            connection.execute(f"PRAGMA query_only = {value}")
        else:
            connection.execute(f"SET default_transaction_read_only = {value}; COMMIT")

    def restrict(connection, *_):
        switch(connection, "on")

    def release(connection, *_):
        connection.rollback()
        switch(connection, "off")

    event.listen(Pool, "checkout", restrict)
    event.listen(Pool, "reset", release)
    try:
        yield
    finally:
        event.remove(Pool, "checkout", restrict)
        event.remove(Pool, "reset", release)


@contextmanager
def empty_database(kind, folder):
    if kind == "sqlite":
        yield f"sqlite:///{folder / 'hlsl-check.db'}"
        return
    server_url = os.environ.get(POSTGRES_VARIABLE)
    if not server_url:
        pytest.skip(f"{POSTGRES_VARIABLE} names no PostgreSQL server")
    name = f"hlsl_check_test_{uuid4().hex}"
    engine = open_engine(server_url).execution_options(isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()
