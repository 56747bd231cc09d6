"""The repositories that the App is installed on."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, select, update

from hlsl_check.store.database import Database
from hlsl_check.store.tables import JobRow, RepositoryRow


@dataclass(frozen=True)
class Repository:
    id: int
    full_name: str
    installation_id: int
    private: bool
    default_branch: str


class Survey(StrEnum):
    """Which of the pull requests that were open before the bot came it has set out to look at."""

    ALL = "all"
    SOME = "some"


@dataclass(frozen=True)
class Knowledge:
    """How far the bot has got with a repository. None means that it has not found out yet."""

    is_llvm: bool | None = None
    scanned_branch: str | None = None
    survey: str | None = None
    # Why the latest round of catch-up could not ask GitHub about it.
    sync_failure: str | None = None


class News(NamedTuple):
    """What webhooks say of repositories, where it is not stored already."""

    repositories: list[Repository]
    # Whether one of them was known, and differently.
    is_contradiction: bool


class Pause(NamedTuple):
    end: datetime
    # How many pauses for the same limit came before it.
    repeats: int


_INSTALLED = select(*(getattr(RepositoryRow, field.name) for field in fields(Repository))).where(
    RepositoryRow.removed_at.is_(None)
)
_KNOWLEDGE = select(
    RepositoryRow.id, *(getattr(RepositoryRow, field.name) for field in fields(Knowledge))
)
# Built once, because every batch of webhooks runs it.
_BY_ID = _INSTALLED.where(RepositoryRow.id == bindparam("id"))


@dataclass(frozen=True)
class Repositories:
    database: Database

    def get(self, repository_id: int) -> Repository | None:
        """None once the App is uninstalled from it."""
        with self.database.read() as connection:
            return _get(connection, repository_id)

    def installed(self, *, include_private: bool = False) -> list[Repository]:
        with self.database.read() as connection:
            found = [Repository(*row) for row in connection.execute(_INSTALLED)]
        visible = [repository for repository in found if include_private or not repository.private]
        return sorted(visible, key=lambda repository: repository.full_name.lower())

    def knowledge(self) -> dict[int, Knowledge]:
        """By id, also of those that are uninstalled."""
        with self.database.read() as connection:
            return {key: Knowledge(*known) for key, *known in connection.execute(_KNOWLEDGE)}

    def put(self, *repositories: Repository) -> None:
        """Stores what GitHub's API says now."""
        with self.database.write() as connection:
            self.put_within(connection, repositories)

    def news(self, connection: Connection, described: Collection[Repository]) -> News:
        """A webhook may be late, so it can make a repository private but never public."""
        news = [seen for seen in described if seen != _get(connection, seen.id)]
        if not news:
            return News([], is_contradiction=False)
        named = RepositoryRow.id.in_([seen.id for seen in news])
        query = select(RepositoryRow.id, RepositoryRow.private).where(named)
        was_private = {row.id: row.private for row in connection.execute(query)}
        private = {seen.id for seen in news if seen.private or was_private.get(seen.id)}
        changed = [replace(seen, private=seen.id in private) for seen in news]
        return News(changed, is_contradiction=bool(was_private))

    def put_within(self, connection: Connection, repositories: Sequence[Repository]) -> None:
        by_id = {repository.id: repository for repository in repositories}
        rows = [{**asdict(by_id[key]), "removed_at": None} for key in sorted(by_id)]
        self.database.upsert(connection, RepositoryRow, rows)

    def remove(self, repository_id: int) -> None:
        """Stops all work on it. Its rows stay until pruned, in case the App is installed again.

        It is then scanned and surveyed anew. The looks that it is owed rest until then, as nothing
        would find them again.
        """
        now = self.database.now()
        at_rest = dict.fromkeys(["lease", "lease_until", "error", "advice"]) | {
            "attempts": 0,
            **dict.fromkeys(["run_at", "failed_at", "failing_since"], now),
        }
        with self.database.write() as connection:
            connection.execute(
                update(JobRow).filter_by(repository_id=repository_id).values(at_rest)
            )
            connection.execute(delete(JobRow).filter_by(repository_id=repository_id, number=0))
            row = update(RepositoryRow).filter_by(id=repository_id)
            connection.execute(row.values(removed_at=now, synced_to=None, survey=None))

    def pause(self, installation_id: int, duration: timedelta) -> None:
        """Holds back the jobs of every repository that shares a rate limit."""
        until = self.database.now() + duration
        sooner = RepositoryRow.paused_until.is_(None) | (RepositoryRow.paused_until < until)
        self._update(RepositoryRow.installation_id == installation_id, sooner, paused_until=until)

    def pause_left(self, installation_id: int) -> timedelta:
        query = select(func.max(RepositoryRow.paused_until)).where(
            RepositoryRow.installation_id == installation_id
        )
        now = self.database.now()
        with self.database.read() as connection:
            return max(connection.scalar(query) or now, now) - now

    def untimed_pause(self, installation_id: int) -> Pause | None:
        """The latest one for a rate limit that did not say how long it lasts."""
        end = RepositoryRow.untimed_pause_end
        query = select(end, RepositoryRow.untimed_pause_repeats).where(end.is_not(None))
        query = query.filter_by(installation_id=installation_id).order_by(end.desc()).limit(1)
        with self.database.read() as connection:
            row = connection.execute(query).first()
        return Pause(row.untimed_pause_end, row.untimed_pause_repeats) if row else None

    def note_untimed_pause(self, installation_id: int, pause: Pause) -> None:
        self._update(
            RepositoryRow.installation_id == installation_id,
            untimed_pause_end=pause.end,
            untimed_pause_repeats=pause.repeats,
        )

    def start_catching_up(
        self, installation_id: int, installed_at: datetime, moment: datetime
    ) -> None:
        """Gives a starting point to those repositories that are new, or new to the installation."""
        is_back = RepositoryRow.synced_to.is_(None) & (RepositoryRow.caught_up_to < installed_at)
        is_new = RepositoryRow.caught_up_to.is_(None) | is_back
        self._update(RepositoryRow.installation_id == installation_id, is_new, caught_up_to=moment)

    def synced_to(self) -> dict[int, datetime]:
        """By id, for the installed repositories that were ever synchronised."""
        query = select(RepositoryRow.id, RepositoryRow.synced_to).filter_by(removed_at=None)
        with self.database.read() as connection:
            return {key: moment for key, moment in connection.execute(query) if moment}

    def mark_synced(self, installation_id: int, moment: datetime) -> None:
        self._update(
            RepositoryRow.installation_id == installation_id, synced_to=moment, sync_failure=None
        )

    def mark_sync_failed(self, installation_ids: Collection[int], advice: str) -> None:
        self._update(RepositoryRow.installation_id.in_(installation_ids), sync_failure=advice)

    def caught_up_to(self, repository_id: int) -> datetime | None:
        query = select(RepositoryRow.caught_up_to).filter_by(id=repository_id)
        with self.database.read() as connection:
            return connection.scalar(query)

    def mark_caught_up(self, repository_id: int, moment: datetime) -> None:
        self._update(RepositoryRow.id == repository_id, caught_up_to=moment)

    def mark_surveyed(self, repository_id: int, survey: Survey) -> None:
        self._update(RepositoryRow.id == repository_id, survey=survey)

    def prune(self, removed_for: timedelta) -> None:
        """Drops uninstalled repositories, with every row that refers to them."""
        old = RepositoryRow.removed_at < self.database.now() - removed_for
        with self.database.write() as connection:
            connection.execute(delete(RepositoryRow).where(old))

    def _update(self, *conditions: ColumnElement[bool], **values: object) -> None:
        with self.database.write() as connection:
            connection.execute(update(RepositoryRow).where(*conditions).values(values))


def _get(connection: Connection, repository_id: int) -> Repository | None:
    row = connection.execute(_BY_ID, {"id": repository_id}).first()
    return Repository(*row) if row else None
