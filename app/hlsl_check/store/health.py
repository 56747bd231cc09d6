"""How the bot is doing, with nothing that names or describes a private repository."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, case, func, select

from hlsl_check.store.database import Database
from hlsl_check.store.queue import Reason
from hlsl_check.store.tables import DeliveryRow, JobRow, RepositoryRow


@dataclass(frozen=True)
class Failure:
    """A job whose last attempt failed."""

    kind: str
    repository: str
    number: int
    # None where the reader may not see it.
    error: str | None
    advice: str | None
    since: datetime | None
    # None while it is still being retried.
    given_up_at: datetime | None


@dataclass(frozen=True)
class Health:
    last_delivery_at: datetime | None
    waiting: int
    running: int
    failed: int
    # Since when the most overdue job could have started.
    overdue_since: datetime | None


@dataclass(frozen=True)
class OwedJob:
    """Work without which a repository's pages lack something."""

    kind: str
    number: int
    is_failing: bool
    advice: str | None


# Built once, because every page runs it.
_OWED = (
    select(JobRow.kind, JobRow.number, JobRow.error.is_not(None), JobRow.advice)
    .where(JobRow.repository_id == bindparam("repository_id"))
    .where(JobRow.error.is_not(None) | (JobRow.reason == int(Reason.SURVEY)))
    .order_by(JobRow.number.desc(), JobRow.kind)
)


def read_owed_jobs(database: Database, repository_id: int) -> list[OwedJob]:
    """Those that are failing, and those of a survey."""
    with database.read() as connection:
        rows = connection.execute(_OWED, {"repository_id": repository_id})
        return [OwedJob(*row) for row in rows]


def read_health(database: Database, *, include_private: bool = False) -> Health:
    now = database.now()
    failed = JobRow.failed_at.is_not(None)
    # A job that sleeps until its next round is not waiting, but one that is backing off is.
    wanted = (JobRow.run_at <= now) | JobRow.error.is_not(None)
    waiting = wanted & ~failed & (JobRow.lease_until.is_(None) | (JobRow.lease_until <= now))
    totals = select(
        func.count().filter(waiting),
        func.count().filter(JobRow.lease_until > now),
        func.count().filter(failed, JobRow.error.is_not(None)),
        func.min(JobRow.run_at).filter(waiting, JobRow.run_at <= now),
    )
    last_delivery = select(DeliveryRow.received_at).order_by(DeliveryRow.received_at.desc())
    if not include_private:
        public = select(RepositoryRow.id).filter_by(private=False)
        totals = totals.where(JobRow.repository_id.in_(public) | (JobRow.repository_id == 0))
        last_delivery = last_delivery.where(DeliveryRow.repository_id.in_(public))
    with database.read() as connection:
        last_delivery_at = connection.scalar(last_delivery.limit(1))
        return Health(last_delivery_at, *connection.execute(totals).one())


def read_failures(database: Database, *, include_private: bool = False) -> list[Failure]:
    """A hundred at most: those about the whole App or a repository, and then the newest.

    The error of a job about the whole App can name any repository, so it counts as private.
    Its advice names none.
    """
    name = func.coalesce(RepositoryRow.full_name, "").label("repository")
    is_public = RepositoryRow.private.is_(False)
    error = JobRow.error if include_private else case((is_public, JobRow.error))
    query = (
        select(JobRow.kind, name, JobRow.number, error.label("error"), JobRow.advice)
        .add_columns(JobRow.failing_since.label("since"), JobRow.failed_at.label("given_up_at"))
        .outerjoin(RepositoryRow, RepositoryRow.id == JobRow.repository_id)
        .where(JobRow.error.is_not(None))
        .order_by(JobRow.number != 0, JobRow.failing_since.desc().nulls_last())
        .limit(100)
    )
    if not include_private:
        query = query.where(is_public | (JobRow.repository_id == 0))
    with database.read() as connection:
        return [Failure(**row._asdict()) for row in connection.execute(query)]
