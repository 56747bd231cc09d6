"""Each repository's latest snapshot, and the history of each branch that was its default."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, func, insert, select, update

from hlsl_check.history.entries import Entry, entries_for, spliced
from hlsl_check.history.snapshot import Commit, Snapshot
from hlsl_check.store.database import Database
from hlsl_check.store.pulls import PullState
from hlsl_check.store.tables import HistoryRow, PullRow, RepositoryRow, ScanRow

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
        """Of the branch that was scanned last."""
        with self.database.read() as connection:
            return _history(connection, repository_id, _scanned_branch(connection, repository_id))

    def save(
        self, repository_id: int, snapshot: Snapshot, release: str, branch: str | None = None
    ) -> None:
        """Makes it the latest, and adds what it changes to the history of that branch.

        With no branch, it is of the one that is the default now.
        """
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
            last = connection.execute(
                select(ScanRow.commit_sha, ScanRow.release).filter_by(repository_id=repository_id)
            ).first()
            self.database.upsert(connection, ScanRow, [row])
            last_branch = _scanned_branch(connection, repository_id)
            _mark_scanned(connection, repository_id, branch, is_llvm=True)
            branch = _scanned_branch(connection, repository_id)
            earlier = _history(connection, repository_id, branch)
            if not earlier and last and last.commit_sha == commit.sha:
                # As after a rename. Branches that are at one commit have one past.
                earlier = _history(connection, repository_id, last_branch)
                _append(connection, repository_id, branch, earlier)
                finished = update(PullRow).where(PullRow.state != PullState.OPEN)
                finished = finished.filter_by(repository_id=repository_id, base_branch=last_branch)
                connection.execute(finished.values(base_branch=branch))
            is_rescan = bool(earlier and last and last.release != release)
            new = entries_for([(commit, snapshot.states)], earlier, is_rescan=is_rescan)
            _append(connection, repository_id, branch, new)

    def save_not_llvm(self, repository_id: int, branch: str) -> None:
        with self.database.write() as connection:
            _mark_scanned(connection, repository_id, branch, is_llvm=False)
            connection.execute(delete(ScanRow).filter_by(repository_id=repository_id))

    def save_empty(self, repository_id: int) -> None:
        """No branch counts as scanned, because a new fork gets its branches without a push."""
        with self.database.write() as connection:
            row = update(RepositoryRow).filter_by(id=repository_id)
            connection.execute(row.values(is_llvm=False))

    def back_fill(self, repository_id: int, filled: Sequence[Entry], last_covered: Entry) -> None:
        """`filled` replaces the history up to that entry, as far back as it reaches."""
        with self.database.write() as connection:
            revision = _next_revision(connection, repository_id)
            branch = _scanned_branch(connection, repository_id)
            stored = _history(connection, repository_id, branch)
            merged = spliced(stored, filled, stored.index(last_covered) + 1)
            replaced = delete(HistoryRow).filter_by(repository_id=repository_id, branch=branch)
            connection.execute(replaced)
            _append(connection, repository_id, branch, merged)
            scan = update(ScanRow).filter_by(repository_id=repository_id)
            connection.execute(scan.values(revision=revision))


def _next_revision(connection: Connection, repository_id: int) -> int:
    """Also makes a scan and a back-fill of one repository take turns."""
    repository = select(RepositoryRow.id).filter_by(id=repository_id)
    connection.execute(repository.with_for_update(key_share=True))
    query = select(ScanRow.revision).filter_by(repository_id=repository_id)
    return (connection.scalar(query) or 0) + 1


def _scanned_branch(connection: Connection, repository_id: int) -> str | None:
    return connection.scalar(select(RepositoryRow.scanned_branch).filter_by(id=repository_id))


def _mark_scanned(
    connection: Connection, repository_id: int, branch: str | None, *, is_llvm: bool
) -> None:
    last_branch = _scanned_branch(connection, repository_id)
    if branch not in (None, last_branch):
        # Release 0.2 stored no base, so its pull requests count for the branch that is shown.
        baseless = update(PullRow).filter_by(repository_id=repository_id, base_branch=None)
        connection.execute(baseless.values(base_branch=last_branch))
    row = update(RepositoryRow).filter_by(id=repository_id)
    scanned_branch = branch or RepositoryRow.default_branch
    connection.execute(row.values(scanned_branch=scanned_branch, is_llvm=is_llvm))


def _history(connection: Connection, repository_id: int, branch: str | None) -> list[Entry]:
    query = select(HistoryRow).filter_by(repository_id=repository_id, branch=branch)
    return [
        Entry(Commit(row.commit_sha, row.committed_at, row.subject), row.changes, row.is_rescan)
        for row in connection.execute(query.order_by(HistoryRow.position))
    ]


def _append(
    connection: Connection, repository_id: int, branch: str | None, entries: Sequence[Entry]
) -> None:
    end = select(func.max(HistoryRow.position) + 1).filter_by(repository_id=repository_id)
    start = connection.scalar(end) or 0
    rows = [
        {
            "repository_id": repository_id,
            "position": position,
            "branch": branch,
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
