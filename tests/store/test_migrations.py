"""A release adds `released/REVISION.sql`: rows as that schema held them, never edited again."""

import os
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, func, select

from hlsl_check.errors import InputError
from hlsl_check.store import Store
from hlsl_check.store.database import open_engine
from hlsl_check.store.tables import Base
from tests.support.database import RELEASED, read_only_connections, restore_released


def row_counts(engine):
    metadata = MetaData()
    metadata.reflect(engine)
    with engine.connect() as connection:
        return {
            name: connection.scalar(select(func.count()).select_from(table))
            for name, table in metadata.tables.items()
        }


def test_the_migrations_build_the_schema_of_the_models(store):
    with store.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


@pytest.mark.parametrize("rows", sorted(RELEASED.glob("*.sql")), ids=lambda path: path.stem)
def test_a_released_database_opens_whole(database_url, rows, clock):
    restore_released(database_url, rows.stem)
    engine = open_engine(database_url)
    before = row_counts(engine)
    engine.dispose()
    assert all(before.values()), "every table needs a row"

    with closing(Store.open(database_url, now=clock)) as store:
        assert before.items() <= row_counts(store.database.engine).items()
        assert store.repositories.get(1).full_name == "team/llvm-project"
        review = store.pulls.get(1, 7).review
        assert review.intrinsics[0].steps[0].evidence[0].symbol == "Foo"
        assert review.findings[0].suggestion.text == "def Bar"
        assert store.pulls.outcomes(1, 7)[0].rule == "dxil-op-name"
        assert store.commands.handled(1, 7)[0].comment_id == 5_000_000_000
        assert store.queue.claim().key == ("pull", 1, 7)


def test_processes_that_start_together_all_get_the_schema(database_url):
    script = (
        "import sys; from hlsl_check.store import Store; from hlsl_check.store.queue import JobKey;"
        "print(flush=True); input(); Store.open(sys.argv[1]).queue.add(JobKey('test'))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", script, database_url]
    processes = [subprocess.Popen(command, **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
        process.stdin.close()
        process.stdout.close()
    assert [process.wait() for process in processes] == [0, 0, 0]
    with closing(Store.open(database_url)) as store:
        assert store.queue.claim().requests == 3


def test_a_database_from_a_newer_release_is_refused_and_left_alone(store, database_url):
    with store.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match=r"newer release \(schema 9999\)"):
        Store.open(database_url)
    assert store.repositories.get(1)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("hunter2", "neither"),
        ("postgresql://bot:hunter2@localhost:port/db", "neither"),
        ("mysql://bot:hunter2@localhost/db", "not mysql"),
        ("postgresql://bot:a@hunter2@localhost/db", "as %40"),
        ("postgresql://bot:a@localhost/hunter2@localhost/db", "as %40"),
        ("sqlite://data/bot.db", "three slashes"),
        ("sqlite://", "in memory"),
    ],
)
def test_a_bad_url_is_refused_without_repeating_its_password(url, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        Store.open(url)
    assert "hunter2" not in str(refusal.value)


def test_a_read_only_database_is_refused_at_start(store, database_url):
    refusal = r"cannot use the database .* read-?only"
    with read_only_connections(), pytest.raises(InputError, match=refusal):
        Store.open(database_url)


def test_postgresql_without_its_driver_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(InputError, match="pip install"):
        Store.open(f"postgresql:///bot?host={tmp_path}")


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("important\n" * 100)
    with pytest.raises(InputError, match="not a database"):
        Store.open(f"sqlite:///{notes}")
    assert notes.read_text() == "important\n" * 100


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_only_its_owner_can_read_a_new_database(tmp_path):
    with closing(Store.open(f"sqlite:///{tmp_path / 'data' / 'bot.db'}")) as store:
        store.objects.put({"sha": b"private source"})
        assert {path.stat().st_mode & 0o777 for path in (tmp_path / "data").iterdir()} == {0o600}


def test_a_sqlite_that_is_too_old_is_refused_at_start(monkeypatch, tmp_path):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 29, 0))
    with pytest.raises(InputError, match=r"SQLite 3\.29\.0.* 3\.30 or later"):
        Store.open(f"sqlite:///{tmp_path / 'bot.db'}")
