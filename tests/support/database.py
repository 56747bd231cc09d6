"""Empty databases of both kinds."""

import os
from contextlib import contextmanager
from uuid import uuid4

import pytest
from sqlalchemy import make_url

from hlsl_check.store.database import open_engine

POSTGRES_VARIABLE = "HLSL_CHECK_TEST_POSTGRES_URL"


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
