"""Brings a database to the present schema."""

from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, func, select

from hlsl_check.errors import InputError

_ADVISORY_LOCK = int.from_bytes(b"hlsl-chk")


def alembic_config() -> Config:
    config = Config()
    folder = str(files("hlsl_check.migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config


def migrate(engine: Engine, revision: str = "head") -> None:
    """All or nothing. Of several processes that start together, one migrates and the rest wait."""
    config = alembic_config()
    with engine.connect() as connection:
        connection.detach()  # Its settings must not return to the pool.
        _lock(connection)
        current = MigrationContext.configure(connection).get_current_revision()
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if current is not None and current not in known:
            raise InputError(
                f"the database was written by a newer release (schema {current}): "
                "upgrade hlsl-check; the database is unchanged"
            )
        config.attributes["connection"] = connection
        command.upgrade(config, revision)
        connection.commit()


def _lock(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        # SQLite alters a table by copying and dropping it, which would delete the rows that
        # refer to it.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
