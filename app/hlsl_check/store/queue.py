"""The job queue: one row for each thing that needs another look, claimed with a lease."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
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
    tuple_,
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


class Reason(IntEnum):
    """Why a job is in the queue, the most urgent first. The numbers are stored."""

    WEBHOOK = 0
    # The work of a round of catch-up itself, which is what finds people who have no webhook.
    ROUND = 1
    # Catch-up found that a webhook never came.
    MISSED = 2
    # It has failed before.
    RETRY = 3
    # Only the dashboard wants it. Nobody has asked, so it writes nothing to GitHub.
    SURVEY = 4


class JobRequest(NamedTuple):
    key: JobKey
    # The head commit, if the webhook names it.
    head_sha: str | None = None
    # Names what was found, so that finding it again is not taken for news.
    news: str | None = None


@dataclass(frozen=True)
class Job:
    """One claim of a job."""

    key: JobKey
    lease: str
    attempt: int
    # How many requests this run serves.
    requests: int
    head_sha: str | None
    reason: Reason
    # None unless the last attempt failed.
    failing_since: datetime | None


class LeaseLost(Exception):
    """The job now belongs to another worker, or was cancelled."""


_KEY_COLUMNS = (JobRow.kind, JobRow.repository_id, JobRow.number)
# Each claim counts an attempt, and only news sets the count back.
_HAS_NEWS = JobRow.attempts == 0
# Of many pull requests that were missed, the newest is the likeliest to have someone waiting.
_BY_URGENCY = (
    JobRow.reason,
    case((JobRow.reason >= int(Reason.MISSED), JobRow.number), else_=0).desc(),
    JobRow.run_at,
)


@dataclass(frozen=True)
class Queue:
    database: Database
    lease: timedelta = LEASE

    def add(self, *keys: JobKey) -> None:
        with self.database.write() as connection:
            self.add_within(connection, [JobRequest(key) for key in keys])

    def add_missed(self, requests: Iterable[JobRequest]) -> None:
        with self.database.write() as connection:
            self.add_within(connection, requests, Reason.MISSED)

    def add_within(
        self,
        connection: Connection,
        requests: Iterable[JobRequest],
        reason: Reason = Reason.WEBHOOK,
    ) -> None:
        """Merges each request into the job that is already there.

        The news may be what mends a job, so one that has failed or is backing off starts afresh.
        """
        if rows := self._rows(requests, reason):
            connection.execute(self._merge_news, rows)

    def ensure(self, keys: Iterable[JobKey], reason: Reason) -> None:
        """Has each job run once more. It brings no news, so one that is failing keeps its pace."""
        if rows := self._rows(map(JobRequest, keys), reason):
            with self.database.write() as connection:
                connection.execute(self._merge_reminder, rows)

    def revive(self, installation_id: int) -> None:
        """Queues the jobs that were given up and have rested: its own, and the whole App's."""
        own = select(RepositoryRow.id).filter_by(installation_id=installation_id)
        rested = select(*_KEY_COLUMNS).where(
            JobRow.repository_id.in_(own) | (JobRow.repository_id == 0),
            JobRow.failed_at.is_not(None),
            JobRow.run_at <= self.database.now(),
        )
        # A row that is locked is getting news. To wait for it could deadlock.
        is_rested = tuple_(*_KEY_COLUMNS).in_(rested.with_for_update(skip_locked=True))
        is_demoted = (JobRow.number != 0) & (JobRow.reason < Reason.RETRY)
        reason = case((is_demoted, int(Reason.RETRY)), else_=JobRow.reason)
        with self.database.write() as connection:
            connection.execute(
                update(JobRow).where(is_rested).values(failed_at=None, reason=reason)
            )

    def _rows(self, requests: Iterable[JobRequest], reason: Reason) -> list[dict[str, Any]]:
        fresh = {"requests": 1, "attempts": 0, "run_at": self.database.now(), "reason": int(reason)}
        rows: dict[JobKey, dict[str, Any]] = {}
        for key, head_sha, news in requests:
            head_sha = head_sha or rows.get(key, {}).get("head_sha")
            rows[key] = {**key._asdict(), **fresh, "head_sha": head_sha, "news": news}
        # In one order everywhere, so that two processes cannot deadlock.
        return [rows[key] for key in sorted(rows)]

    @cached_property
    def _merge_news(self) -> Executable:
        insert = self.database.insert(JobRow)
        new = insert.excluded
        # What catch-up first finds while a webhook's job is at work is what that webhook told.
        is_echo = and_(
            new.news.is_not(None),
            JobRow.news.is_(None),
            JobRow.reason == int(Reason.WEBHOOK),
            JobRow.failed_at.is_(None),
        )
        keeps_its_time = is_echo | (new.run_at >= JobRow.run_at)
        return insert.on_conflict_do_update(
            index_elements=JobKey._fields,
            set_={
                "requests": JobRow.requests + 1,
                "head_sha": func.coalesce(new.head_sha, JobRow.head_sha),
                "news": new.news,
                "reason": case((new.reason < JobRow.reason, new.reason), else_=JobRow.reason),
                "run_at": case((keeps_its_time, JobRow.run_at), else_=new.run_at),
                "attempts": case((is_echo, JobRow.attempts), else_=0),
                "failed_at": None,
            },
            where=new.news.is_(None) | new.news.is_distinct_from(JobRow.news),
        )

    @cached_property
    def _merge_reminder(self) -> Executable:
        return self.database.insert(JobRow).on_conflict_do_update(
            index_elements=JobKey._fields, set_={"requests": JobRow.requests + 1}
        )

    def claim(self, kinds: Collection[str] | None = None, *, by_age: bool = False) -> Job | None:
        """Takes the most urgent job, or else the oldest, counting those whose worker died."""
        order = (JobRow.run_at, *_BY_URGENCY) if by_age else _BY_URGENCY
        now = self.database.now()
        paused = exists().where(
            RepositoryRow.id == JobRow.repository_id, RepositoryRow.paused_until > now
        )
        unleased = JobRow.lease_until.is_(None) | (JobRow.lease_until <= now)
        due = (
            select(JobRow)
            .where(JobRow.run_at <= now, JobRow.failed_at.is_(None), unleased, ~paused)
            .order_by(*order)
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
            job = Job(
                key=JobKey(row.kind, row.repository_id, row.number),
                lease=uuid4().hex,
                attempt=row.attempts + 1,
                requests=row.requests,
                head_sha=row.head_sha,
                reason=Reason(row.reason),
                failing_since=row.failing_since,
            )
            connection.execute(
                update(JobRow)
                .filter_by(**job.key._asdict())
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
            self._release(connection, job, head_sha=newer_head)

    def retry(
        self,
        job: Job,
        delay: timedelta,
        error: str | None,
        *,
        attempts: int,
        advice: str | None = None,
    ) -> None:
        """Gives the job back. If news came during the run, it starts afresh and at once."""
        with self.database.write() as connection:
            self._release(connection, job, delay, attempts, error=error, advice=advice)

    def fail(
        self,
        job: Job,
        error: str,
        *,
        rest: timedelta = timedelta(0),
        attempts: int = 0,
        advice: str | None = None,
    ) -> None:
        """Gives up until news comes, even during the run, or until `revive` after the rest."""
        failed_at = case((_HAS_NEWS, None), else_=literal(self.database.now(), UtcDateTime))
        with self.database.write() as connection:
            self._release(
                connection, job, rest, attempts, error=error, advice=advice, failed_at=failed_at
            )

    def _release(
        self,
        connection: Connection,
        job: Job,
        delay: timedelta = timedelta(0),
        attempts: int = 0,
        **values: Any,
    ) -> None:
        now = self.database.now()
        at_once, later = literal(now, UtcDateTime), literal(now + delay, UtcDateTime)
        released = {
            **dict.fromkeys(["lease", "lease_until", "error", "advice"]),
            "attempts": case((_HAS_NEWS, 0), else_=attempts),
            "run_at": case((_HAS_NEWS, at_once), else_=later),
            "failing_since": (job.failing_since or now) if values.get("error") else None,
        }
        connection.execute(update(JobRow).where(_held(job)).values(released | values))

    def prune(self, failing_for: timedelta) -> None:
        """A job about a whole repository stays: it is what says that its pages are stale."""
        old = JobRow.failing_since < self.database.now() - failing_for
        with self.database.write() as connection:
            connection.execute(
                delete(JobRow).where(old, JobRow.failed_at.is_not(None), JobRow.number != 0)
            )


def _held(job: Job) -> ColumnElement[bool]:
    return and_(
        JobRow.kind == job.key.kind,
        JobRow.repository_id == job.key.repository_id,
        JobRow.number == job.key.number,
        JobRow.lease == job.lease,
    )
