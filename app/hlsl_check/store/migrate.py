"""Brings a database to the present schema."""

from importlib.resources import files

from sqlalchemy import Connection, Engine, column, func, inspect, select, table, update

from hlsl_check.errors import InputError

_ADVISORY_LOCK = int.from_bytes(b"hlsl-chk")
_VERSION = table("alembic_version", column("version_num"))
_FOLDER = files("hlsl_check.migrations")
# A migration's file is named REVISION_subject.py, and revisions count up.
REVISIONS = sorted(
    file.name.partition("_")[0]
    for file in (_FOLDER / "versions").iterdir()
    if file.name.endswith(".py")
)


def migrate(engine: Engine, revision: str = REVISIONS[-1]) -> None:
    """All or nothing. Of several processes that start together, one migrates and the rest wait."""
    with engine.connect() as connection:
        connection.detach()  # Its settings must not return to the pool.
        _lock(connection)
        current = _current_revision(connection)
        if current is not None and current not in REVISIONS:
            raise InputError(
                f"the database was written by a newer release (schema {current}): "
                "upgrade hlsl-check; the database is unchanged"
            )
        if current != revision:
            _upgrade(connection, revision)
        # A database that is read-only must fail now, and not at the first webhook.
        connection.execute(update(_VERSION).values(version_num=revision))
        connection.commit()


def _current_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(_VERSION.name):
        return None
    revision: str | None = connection.scalar(select(_VERSION))
    return revision


def _upgrade(connection: Connection, revision: str) -> None:
    # Most starts need no Alembic, which would stay in memory for the life of the server.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    command.upgrade(config, revision)


def _lock(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        # SQLite alters a table by copying and dropping it, which would delete the rows that
        # refer to it.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        # Until a query runs, SQLite 3.30 describes the tables as they were before the wait.
        connection.exec_driver_sql("SELECT count(*) FROM sqlite_master").close()
    else:
        connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
