"""The job queue: one row for each thing that needs another look, claimed with a lease."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any, NamedTuple
from uuid import uuid4

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    and_,
    case,
    delete,
    exists,
    func,
    literal,
    select,
    update,
)

from hlsl_check.store.database import Database
from hlsl_check.store.tables import JobRow, RepositoryRow, UtcDateTime

# A dead worker's job waits this long at most before another takes it.
LEASE = timedelta(seconds=20)


class JobKey(NamedTuple):
    kind: str
    # 0 for a job that is about the whole App.
    repository_id: int = 0
    # 0 for a job that is about no pull request or issue.
    number: int = 0


class JobRequest(NamedTuple):
    key: JobKey
    # The head commit, if the webhook names it.
    head_sha: str | None = None


@dataclass(frozen=True)
class Job:
    """One claim of a job."""

    key: JobKey
    lease: str
    attempt: int
    # How many requests this run serves.
    requests: int
    head_sha: str | None


class LeaseLost(Exception):
    """The job now belongs to another worker, or was cancelled."""


@dataclass(frozen=True)
class Queue:
    database: Database
    lease: timedelta = LEASE

    def add(self, *keys: JobKey) -> None:
        with self.database.write() as connection:
            self.add_within(connection, [JobRequest(key) for key in keys])

    def add_within(self, connection: Connection, requests: Iterable[JobRequest]) -> None:
        """Merges each request into the job that is already there.

        The news may be what mends a job, so one that has failed or is backing off starts afresh.
        """
        fresh = {"requests": 1, "attempts": 0, "run_at": self.database.now()}
        heads: dict[JobKey, str | None] = {}
        for key, head_sha in requests:
            heads[key] = head_sha or heads.get(key)
        # In one order everywhere, so that two processes cannot deadlock.
        rows = [{**key._asdict(), **fresh, "head_sha": heads[key]} for key in sorted(heads)]
        if rows:
            connection.execute(self._merge, rows)

    @cached_property
    def _merge(self) -> Executable:
        insert = self.database.insert(JobRow)
        new = insert.excluded
        return insert.on_conflict_do_update(
            index_elements=JobKey._fields,
            set_={
                "requests": JobRow.requests + 1,
                "head_sha": func.coalesce(new.head_sha, JobRow.head_sha),
                "run_at": case((new.run_at < JobRow.run_at, new.run_at), else_=JobRow.run_at),
                "attempts": 0,
                "failed_at": None,
            },
        )

    def claim(self, kinds: Collection[str] | None = None) -> Job | None:
        """Takes the job that has waited longest, counting those whose worker died."""
        now = self.database.now()
        paused = exists().where(
            RepositoryRow.id == JobRow.repository_id, RepositoryRow.paused_until > now
        )
        unleased = JobRow.lease_until.is_(None) | (JobRow.lease_until <= now)
        due = (
            select(JobRow)
            .where(JobRow.run_at <= now, JobRow.failed_at.is_(None), unleased, ~paused)
            .order_by(JobRow.run_at)
            .limit(1)
        )
        if kinds is not None:
            due = due.where(JobRow.kind.in_(kinds))
        with self.database.read() as connection:
            if connection.execute(due).first() is None:
                return None  # An idle worker takes no write lock.
        with self.database.write() as connection:
            row = connection.execute(due.with_for_update(skip_locked=True)).first()
            if row is None:
                return None
            key = JobKey(row.kind, row.repository_id, row.number)
            job = Job(key, uuid4().hex, row.attempts + 1, row.requests, row.head_sha)
            connection.execute(
                update(JobRow)
                .filter_by(**key._asdict())
                .values(lease=job.lease, lease_until=now + self.lease, attempts=job.attempt)
            )
        return job

    def renew(self, job: Job) -> None:
        with self.database.write() as connection:
            self.renew_within(connection, job)

    def renew_within(self, connection: Connection, job: Job) -> None:
        """The row stays locked until the transaction ends, so nobody takes the job meanwhile."""
        renewal = update(JobRow).values(lease_until=self.database.now() + self.lease)
        if connection.execute(renewal.where(_held(job))).rowcount == 0:
            raise LeaseLost(job.key)

    def finish(self, job: Job) -> None:
        """Removes the job, or queues it again if it was requested during the run."""
        newer_head = case((JobRow.head_sha == job.head_sha, None), else_=JobRow.head_sha)
        with self.database.write() as connection:
            connection.execute(delete(JobRow).where(_held(job), JobRow.requests == job.requests))
            self._release(connection, job, attempts=0, error=None, head_sha=newer_head)

    def retry(self, job: Job, delay: timedelta, error: str | None, *, attempts: int) -> None:
        """Gives the job back. If it was requested during the run, it starts afresh and at once."""
        now = self.database.now()
        with self.database.write() as connection:
            self._release(
                connection,
                job,
                error=error,
                attempts=case((JobRow.requests == job.requests, attempts), else_=0),
                run_at=case(
                    (JobRow.requests == job.requests, literal(now + delay, UtcDateTime)),
                    else_=literal(now, UtcDateTime),
                ),
            )

    def fail(self, job: Job, error: str) -> None:
        """Gives up until the next request, which may have come during the run."""
        now = literal(self.database.now(), UtcDateTime)
        failed_at = case((JobRow.requests == job.requests, now), else_=None)
        with self.database.write() as connection:
            self._release(connection, job, attempts=0, error=error, failed_at=failed_at)

    def _release(self, connection: Connection, job: Job, **values: Any) -> None:
        released = {"lease": None, "lease_until": None, "run_at": self.database.now()}
        connection.execute(update(JobRow).where(_held(job)).values(released | values))

    def prune(self, failed_for: timedelta) -> None:
        old = JobRow.failed_at < self.database.now() - failed_for
        with self.database.write() as connection:
            connection.execute(delete(JobRow).where(old))


def _held(job: Job) -> ColumnElement[bool]:
    return and_(
        JobRow.kind == job.key.kind,
        JobRow.repository_id == job.key.repository_id,
        JobRow.number == job.key.number,
        JobRow.lease == job.lease,
    )
