"""The schema. A change here needs a migration under `migrations/versions/`."""

import re
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    LargeBinary,
    MetaData,
    Text,
    TypeDecorator,
    false,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


class UtcDateTime(TypeDecorator[datetime]):
    """SQLite keeps no time zone, so both databases hold UTC without one."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class CleanText(TypeDecorator[str]):
    """PostgreSQL refuses NUL, and no database takes half a surrogate pair. JSON can carry both."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", value)


class Base(DeclarativeBase):
    # SQLite migrations can only alter constraints that have names.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(column_0_label)s",
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
        }
    )
    # GitHub's ids are 64 bits wide.
    type_annotation_map = {  # noqa: RUF012
        int: BigInteger,
        str: CleanText,
        bytes: LargeBinary,
        datetime: UtcDateTime,
        dict[str, Any]: JSON(none_as_null=True),
    }


def repository_key() -> Mapped[int]:
    """The first key column of a row that goes when its repository goes."""
    return mapped_column(ForeignKey("repositories.id", ondelete="CASCADE"), primary_key=True)


class RepositoryRow(Base):
    __tablename__ = "repositories"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    full_name: Mapped[str]
    installation_id: Mapped[int]
    private: Mapped[bool]
    default_branch: Mapped[str]
    # Catch-up has seen pull requests and commands up to this time.
    caught_up_to: Mapped[datetime | None]
    # The same for pushes and re-runs, which another job finds at another time.
    synced_to: Mapped[datetime | None]
    # The end of a rate limit. No job of the repository starts before it.
    paused_until: Mapped[datetime | None]
    removed_at: Mapped[datetime | None]
    # The latest pause for a rate limit that gave no time, and how many came just before it.
    untimed_pause_end: Mapped[datetime | None]
    untimed_pause_repeats: Mapped[int | None]
    # Why the latest round could not ask GitHub about it, in words that name nothing.
    sync_failure: Mapped[str | None]
    # The branch that the latest scan read, and whether it held LLVM.
    scanned_branch: Mapped[str | None]
    is_llvm: Mapped[bool | None]
    # How much is known of the pull requests that were open before the bot came.
    survey: Mapped[str | None]


class AppStateRow(Base):
    """What is known of the App as a whole. There is at most one."""

    __tablename__ = "app_state"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    probed_at: Mapped[datetime | None]
    # GitHub's log of deliveries has been searched for re-runs up to this time.
    log_read_to: Mapped[datetime | None]
    # The HTTP status of the latest delivery in that log, and when we saw it there.
    webhook_status: Mapped[int | None]
    webhook_checked_at: Mapped[datetime | None]


class SuspensionRow(Base):
    __tablename__ = "suspensions"

    installation_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    account: Mapped[str]
    since: Mapped[datetime]


class DeliveryRow(Base):
    __tablename__ = "deliveries"

    guid: Mapped[str] = mapped_column(primary_key=True)
    event: Mapped[str]
    received_at: Mapped[datetime] = mapped_column(index=True)
    repository_id: Mapped[int | None]


class JobRow(Base):
    """One row a subject, so two jobs on one pull request cannot exist, let alone overlap."""

    __tablename__ = "jobs"

    kind: Mapped[str] = mapped_column(primary_key=True)
    repository_id: Mapped[int] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    # Counts the requests for the job. One that arrives during a run makes it run again.
    requests: Mapped[int]
    # The head commit that the latest webhook named.
    head_sha: Mapped[str | None]
    # Since the latest news.
    attempts: Mapped[int]
    run_at: Mapped[datetime] = mapped_column(index=True)
    lease: Mapped[str | None]
    lease_until: Mapped[datetime | None]
    error: Mapped[str | None]
    failed_at: Mapped[datetime | None]
    reason: Mapped[int] = mapped_column(server_default="0")
    # What catch-up last found.
    news: Mapped[str | None]
    failing_since: Mapped[datetime | None]
    # The error's cause and remedy, in words that name nothing.
    advice: Mapped[str | None]


class PullRow(Base):
    __tablename__ = "pulls"
    __table_args__ = (Index("ix_pulls_state", "repository_id", "state"),)

    repository_id: Mapped[int] = repository_key()
    number: Mapped[int] = mapped_column(primary_key=True)
    title: Mapped[str]
    author: Mapped[str]
    state: Mapped[str]
    draft: Mapped[bool]
    head_sha: Mapped[str]
    review: Mapped[dict[str, Any] | None]
    saved_at: Mapped[datetime]
    base_branch: Mapped[str | None]
    fingerprint: Mapped[str | None]
    failure: Mapped[str | None]
    failing_since: Mapped[datetime | None]


class PullFunctionRow(Base):
    """The functions in a pull request's review, so that a function's page need not read all."""

    __tablename__ = "pull_functions"
    __table_args__ = (Index("ix_pull_functions_pull", "repository_id", "number"),)

    repository_id: Mapped[int] = repository_key()
    function: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)


class OutcomeRow(Base):
    __tablename__ = "outcomes"

    repository_id: Mapped[int] = repository_key()
    number: Mapped[int] = mapped_column(primary_key=True)
    finding: Mapped[str] = mapped_column(primary_key=True)
    rule: Mapped[str]
    outcome: Mapped[str]


class CommandRow(Base):
    __tablename__ = "commands"

    repository_id: Mapped[int] = repository_key()
    number: Mapped[int] = mapped_column(primary_key=True)
    comment_id: Mapped[int] = mapped_column(primary_key=True)
    author: Mapped[str]
    text: Mapped[str]
    accepted: Mapped[bool]


class WriteTurnRow(Base):
    __tablename__ = "write_turns"

    installation_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    # When the writes booked so far would end, if each took its whole interval.
    booked_until: Mapped[datetime]


class SessionRow(Base):
    """A visitor who is signed in to the dashboard."""

    __tablename__ = "sessions"

    digest: Mapped[str] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime]


class ObjectRow(Base):
    __tablename__ = "objects"

    key: Mapped[str] = mapped_column(primary_key=True)
    used_at: Mapped[datetime] = mapped_column(index=True)
    size: Mapped[int]
    content: Mapped[bytes]


class ScanRow(Base):
    __tablename__ = "scans"

    repository_id: Mapped[int] = repository_key()
    commit_sha: Mapped[str]
    release: Mapped[str]
    scanned_at: Mapped[datetime]
    revision: Mapped[int]
    snapshot: Mapped[str]


class HistoryRow(Base):
    __tablename__ = "history"

    repository_id: Mapped[int] = repository_key()
    position: Mapped[int] = mapped_column(primary_key=True)
    commit_sha: Mapped[str]
    committed_at: Mapped[datetime]
    subject: Mapped[str]
    changes: Mapped[dict[str, Any]]
    is_rescan: Mapped[bool] = mapped_column(server_default=false())
    branch: Mapped[str | None]


class IssueLinkRow(Base):
    __tablename__ = "issue_links"

    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    function: Mapped[str | None]
    updated_at: Mapped[datetime] = mapped_column(index=True)
