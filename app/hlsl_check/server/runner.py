"""One attempt at a job, and what its outcome means for the queue."""

import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count
from threading import Event, Thread

from sqlalchemy.exc import SQLAlchemyError

from hlsl_check.errors import InputError
from hlsl_check.github.app import GitHubApp
from hlsl_check.github.errors import GitHubError, Gone, RateLimited, RetryLater, UntimedLimit
from hlsl_check.server.failures import WORKER_STOPPED, Explanation, explain
from hlsl_check.server.metrics import Metrics
from hlsl_check.server.tasks import Handler, Task
from hlsl_check.server.waits import (
    LONGEST_REST,
    backoff,
    limit_wait,
    pause_installation,
    rest_after,
)
from hlsl_check.store import Store
from hlsl_check.store.queue import Job, LeaseLost

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 9
# What was just created can be absent from GitHub's API for a moment.
MAX_ATTEMPTS_WHEN_GONE = 3
OUTAGE_DELAY = timedelta(minutes=5)
# A run that hangs loses its lease after this long.
_MAX_RUN_SECONDS = 15 * 60
# One claim in this many takes the oldest job, so that urgent ones cannot starve the others.
_CLAIMS_A_TURN = 4
# Another try at a job about a whole repository writes nothing, so it need not wait long.
_LONGEST_REST_OF_A_READER = timedelta(minutes=15)


@dataclass(frozen=True)
class Runner:
    store: Store
    app: GitHubApp
    handlers: Mapping[str, Handler]
    metrics: Metrics
    _claims: Iterator[int] = field(default_factory=lambda: count(1))

    def run_next(self) -> bool:
        """False if no job is due."""
        by_age = next(self._claims) % _CLAIMS_A_TURN == 0
        # A newer release beside this one may queue kinds that this one does not know.
        job = self.store.queue.claim(list(self.handlers), by_age=by_age)
        if job is None:
            return False
        started = time.monotonic()
        with self._heartbeat(job):
            try:
                outcome = self._attempt(Task(job, self.app, self.store.fenced_by(job)))
            except LeaseLost:
                outcome = "superseded"
        seconds = time.monotonic() - started
        repository = self.store.repositories.get(job.key.repository_id)
        is_public = not repository.private if repository else not job.key.repository_id
        self.metrics.count_attempt(job.key.kind, outcome, seconds, is_public=is_public)
        log.info("job ran", extra=_fields(job, outcome=outcome, seconds=round(seconds, 3)))
        return True

    def _attempt(self, task: Task) -> str:
        job, handler = task.job, self.handlers[task.job.key.kind]
        if job.attempt > MAX_ATTEMPTS and not handler.repeat:
            # The last attempt left no word, so this job may be what kills its workers.
            reason = WORKER_STOPPED
            # And so may its report, which reads the same pull request.
            is_report_tried = job.attempt > MAX_ATTEMPTS + 1
            return self._fail(job, reason) if is_report_tried else self._give_up(task, reason)
        try:
            handler.run(task)
        except LeaseLost:
            raise
        except Exception as error:
            return self._recover(task, error)
        if handler.repeat:
            self.store.queue.retry(job, handler.repeat, None, attempts=0)
        else:
            self.store.queue.finish(job)
        return "done"

    def _recover(self, task: Task, error: Exception) -> str:
        job, handler, reason = task.job, self.handlers[task.job.key.kind], explain(error)
        is_fault = not isinstance(error, GitHubError | InputError)
        log.warning("job failed", exc_info=is_fault, extra=_fields(job, error=reason.error))
        if isinstance(error, RateLimited):
            return self._wait_out(job, error)
        delay = backoff(job.attempt)
        if handler.repeat:
            delay = min(delay, handler.repeat)
        elif isinstance(error, Gone) and job.attempt >= MAX_ATTEMPTS_WHEN_GONE:
            return self._fail(job, reason)
        elif job.attempt >= MAX_ATTEMPTS:
            return self._give_up(task, reason, is_outage=isinstance(error, RetryLater))
        if isinstance(error, RetryLater):
            delay = max(delay, timedelta(seconds=error.delay))
        self._retry(job, delay, reason, attempts=job.attempt)
        return "retried"

    def _wait_out(self, job: Job, limit: RateLimited) -> str:
        """A limit that gives its time uses up no attempt. One that gives none has to end."""
        if repository := self.store.repositories.get(job.key.repository_id):
            delay = pause_installation(self.store.repositories, repository.installation_id, limit)
        else:
            delay = limit_wait(limit, repeats=job.attempt - 1)
        attempts = job.attempt if isinstance(limit, UntimedLimit) else job.attempt - 1
        is_last = isinstance(limit, UntimedLimit) and job.attempt >= MAX_ATTEMPTS
        if is_last and not self.handlers[job.key.kind].repeat:
            # A report would be one more write against the limit.
            return self._fail(job, explain(limit))
        self._retry(job, delay, explain(limit), attempts=attempts)
        return "rate-limited"

    def _give_up(self, task: Task, reason: Explanation, *, is_outage: bool = False) -> str:
        """If GitHub cannot even be told, the job starts over later: an outage loses nothing."""
        job, report = task.job, self.handlers[task.job.key.kind].report_failure
        try:
            if report:
                report(task, reason.error)
                is_outage = False
        except LeaseLost:
            raise
        except RateLimited as limit:
            return self._wait_out(job, limit)
        except Exception as error:
            log.warning("could not report a failure", exc_info=True, extra=_fields(job))
            is_outage = isinstance(error, RetryLater)
        if is_outage:
            self._retry(job, OUTAGE_DELAY, reason, attempts=0)
            return "retried"
        return self._fail(job, reason)

    def _retry(self, job: Job, delay: timedelta, reason: Explanation, *, attempts: int) -> None:
        self.store.queue.retry(job, delay, reason.error, attempts=attempts, advice=reason.advice)

    def _fail(self, job: Job, reason: Explanation) -> str:
        """After a rest, a round of catch-up gives the job its last attempt again."""
        log.error("gave up on a job", extra=_fields(job, error=reason.error))
        now = self.store.database.now()
        rest = rest_after(now - (job.failing_since or now))
        if reason is WORKER_STOPPED:
            rest = LONGEST_REST
        elif not job.key.number:
            rest = min(rest, _LONGEST_REST_OF_A_READER)
        attempts = min(job.attempt, MAX_ATTEMPTS) - 1
        self.store.queue.fail(job, reason.error, rest=rest, attempts=attempts, advice=reason.advice)
        return "given-up"

    @contextmanager
    def _heartbeat(self, job: Job) -> Iterator[None]:
        finished = Event()
        period = self.store.queue.lease.total_seconds() / 4
        deadline = time.monotonic() + _MAX_RUN_SECONDS

        def beat() -> None:
            while not finished.wait(period) and time.monotonic() < deadline:
                try:
                    self.store.queue.renew(job)
                except LeaseLost:
                    return
                except SQLAlchemyError:
                    log.warning("could not renew a lease", exc_info=True, extra=_fields(job))

        Thread(target=beat, name="heartbeat", daemon=True).start()
        try:
            yield
        finally:
            finished.set()


def _fields(job: Job, **more: object) -> dict[str, object]:
    return {**job.key._asdict(), "attempt": job.attempt, **more}
