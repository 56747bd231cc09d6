"""Each repository's latest snapshot, and the history of its default branch."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, insert, select, update

from hlsl_check.history.entries import Entry, entries_for, spliced, states_in
from hlsl_check.history.snapshot import Commit, Snapshot
from hlsl_check.store.database import Database
from hlsl_check.store.tables import HistoryRow, RepositoryRow, ScanRow

# A snapshot is stored as JSON: a new field in it needs a default, and a renamed one a migration.
_SNAPSHOT = TypeAdapter(Snapshot)


@dataclass(frozen=True)
class Scan:
    commit: str
    # The release of hlsl-check that made it.
    release: str
    at: datetime
    # Grows whenever the snapshot or the history changes.
    revision: int


@dataclass(frozen=True)
class Scans:
    database: Database

    def latest(self, repository_id: int) -> Scan | None:
        query = select(ScanRow.commit_sha, ScanRow.release, ScanRow.scanned_at, ScanRow.revision)
        with self.database.read() as connection:
            row = connection.execute(query.filter_by(repository_id=repository_id)).first()
        return Scan(*row) if row else None

    def snapshot(self, repository_id: int) -> Snapshot | None:
        query = select(ScanRow.snapshot).filter_by(repository_id=repository_id)
        with self.database.read() as connection:
            text = connection.scalar(query)
        return _SNAPSHOT.validate_json(text) if text else None

    def history(self, repository_id: int) -> list[Entry]:
        with self.database.read() as connection:
            return _history(connection, repository_id)

    def save(self, repository_id: int, snapshot: Snapshot, release: str) -> None:
        """Makes it the latest, and adds what it changes to the history."""
        commit = snapshot.commit
        if commit is None:
            raise ValueError("a stored snapshot needs a commit")
        row = {
            "repository_id": repository_id,
            "commit_sha": commit.sha,
            "release": release,
            "scanned_at": self.database.now(),
            "snapshot": _SNAPSHOT.dump_json(snapshot).decode(),
        }
        with self.database.write() as connection:
            row["revision"] = _next_revision(connection, repository_id)
            query = select(ScanRow.release).filter_by(repository_id=repository_id)
            is_rescan = connection.scalar(query) not in (None, release)
            self.database.upsert(connection, ScanRow, [row])
            earlier = _history(connection, repository_id)
            new = entries_for([(commit, states_in(snapshot.review))], earlier, is_rescan=is_rescan)
            _append(connection, repository_id, new, len(earlier))

    def back_fill(self, repository_id: int, filled: Sequence[Entry], last_covered: Entry) -> None:
        """`filled` replaces the history up to that entry, as far back as it reaches."""
        with self.database.write() as connection:
            revision = _next_revision(connection, repository_id)
            stored = _history(connection, repository_id)
            merged = spliced(stored, filled, stored.index(last_covered) + 1)
            connection.execute(delete(HistoryRow).filter_by(repository_id=repository_id))
            _append(connection, repository_id, merged, 0)
            scan = update(ScanRow).filter_by(repository_id=repository_id)
            connection.execute(scan.values(revision=revision))


def _next_revision(connection: Connection, repository_id: int) -> int:
    """Also makes a scan and a back-fill of one repository take turns."""
    repository = select(RepositoryRow.id).filter_by(id=repository_id)
    connection.execute(repository.with_for_update(key_share=True))
    query = select(ScanRow.revision).filter_by(repository_id=repository_id)
    return (connection.scalar(query) or 0) + 1


def _history(connection: Connection, repository_id: int) -> list[Entry]:
    query = select(HistoryRow).filter_by(repository_id=repository_id)
    return [
        Entry(Commit(row.commit_sha, row.committed_at, row.subject), row.changes, row.is_rescan)
        for row in connection.execute(query.order_by(HistoryRow.position))
    ]


def _append(
    connection: Connection, repository_id: int, entries: Sequence[Entry], start: int
) -> None:
    rows = [
        {
            "repository_id": repository_id,
            "position": position,
            "commit_sha": entry.commit.sha,
            "committed_at": entry.commit.at,
            "subject": entry.commit.subject,
            "changes": entry.changes,
            "is_rescan": entry.is_rescan,
        }
        for position, entry in enumerate(entries, start)
    ]
    if rows:
        connection.execute(insert(HistoryRow), rows)
