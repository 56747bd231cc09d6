from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from hlsl_check.github.client import Client
from hlsl_check.github.errors import Gone, RateLimited, Refused, RetryLater
from hlsl_check.server.metrics import Metrics
from hlsl_check.server.runner import MAX_ATTEMPTS, Runner
from hlsl_check.server.tasks import Handler
from hlsl_check.store import Store
from hlsl_check.store.health import read_failures, read_health
from hlsl_check.store.queue import JobKey, JobRequest
from hlsl_check.store.repositories import Repository
from tests.support.server import wait_until

KEY = JobKey("test", 1, 7)


class Bench:
    """One job, whose attempts raise `errors` in turn, on a clock that jumps."""

    def __init__(self, folder):
        self.start = self.now = datetime(2026, 1, 1, tzinfo=UTC)
        self.store = Store.open(f"sqlite:///{folder / 'db'}", now=lambda: self.now)
        self.store.repositories.put(Repository(1, "team/llvm-project", 10, False, "main"))
        self.store.queue.add(KEY)
        self.errors, self.report_errors, self.attempts, self.reports = [], [], [], []
        self.handlers = {"test": Handler(self.attempt, self.report)}
        self.runner = Runner(self.store, None, self.handlers, Metrics(self.store.database))

    def attempt(self, task):
        self.attempts.append((self.now - self.start).total_seconds())
        if self.errors:
            raise self.errors.pop(0)

    def report(self, task, reason):
        if self.report_errors:
            raise self.report_errors.pop(0)
        self.reports.append(reason)

    def run_for(self, seconds, step=1):
        for _ in range(0, seconds, step):
            self.runner.run_next()
            self.now += timedelta(seconds=step)

    @property
    def minutes_waited(self):
        return [(later - earlier) / 60 for earlier, later in pairwise(self.attempts)]

    @property
    def failures(self):
        return read_failures(self.store.database)


@pytest.fixture
def bench(tmp_path):
    created = Bench(tmp_path)
    with closing(created.store):
        yield created


def test_retries_back_off_until_one_succeeds(bench):
    bench.errors = [RetryLater("502")] * 6
    bench.run_for(100)
    assert len(bench.attempts) == 7
    assert bench.attempts[1] <= 2
    assert 24 <= bench.attempts[6] - bench.attempts[5] <= 41
    assert bench.failures == bench.reports == []


def test_a_retry_waits_as_long_as_github_asks(bench):
    bench.errors = [RetryLater("503", delay=30)]
    bench.run_for(40)
    assert bench.attempts == [0, 30]


def test_rate_limits_use_up_no_attempts(bench):
    bench.errors = [RateLimited("403", delay=5)] * 20
    bench.run_for(110)
    assert bench.attempts == list(range(0, 105, 5))
    assert bench.reports == []


def test_a_rate_limit_holds_back_the_installations_other_jobs(bench):
    bench.errors = [RateLimited("403", delay=60)]
    bench.run_for(1)
    bench.store.queue.add(KEY._replace(number=8))
    bench.run_for(70)
    assert bench.attempts == [0, 60, 61]


@pytest.fixture
def untimed_limit(github):
    github.faults.add("untimed-limit")
    with Client(github.api_url) as client, pytest.raises(RateLimited) as raised:
        client.get("/app")
    return raised.value


def test_a_limit_with_no_time_gets_growing_waits_and_an_end(bench, untimed_limit):
    bench.errors = [untimed_limit] * 100
    bench.run_for(5 * 3600, step=60)
    assert bench.minutes_waited == [1, 2, 4, 8, 16, 32, 60, 60]
    assert (read_health(bench.store.database).failed, bench.reports) == (1, [])


def test_those_waits_grow_whichever_job_meets_the_limit_and_start_small_once_it_is_over(
    bench, untimed_limit
):
    bench.store.queue.add(*(KEY._replace(number=number) for number in range(20, 25)))
    bench.errors = [untimed_limit] * 4
    bench.run_for(3600, step=60)
    assert bench.minutes_waited[:4] == [1, 2, 4, 8]
    bench.errors = [untimed_limit]
    bench.store.queue.add(KEY)
    bench.run_for(180, step=60)
    assert bench.minutes_waited[-1] == 1


def test_they_also_grow_for_a_job_about_the_whole_app(bench, untimed_limit):
    bench.handlers.clear()
    bench.handlers["round"] = Handler(bench.attempt, repeat=timedelta(seconds=10))
    bench.store.queue.add(JobKey("round"))
    bench.errors = [untimed_limit] * 100
    bench.run_for(20 * 60, step=60)
    assert bench.minutes_waited == [1, 2, 4, 8]


def test_after_the_last_attempt_the_failure_is_reported_once_without_its_private_words(bench):
    bench.errors = [KeyError("postgres at 10.0.0.5")] * 20
    bench.run_for(700)
    assert len(bench.attempts) == MAX_ATTEMPTS
    assert bench.reports == ["internal error (KeyError); the server's log has the details"]
    assert [failure.error for failure in bench.failures] == bench.reports
    assert read_health(bench.store.database).failed == 1


def test_a_job_outlasts_an_outage_of_github(bench):
    bench.errors = [RetryLater("502")] * (MAX_ATTEMPTS + 2)
    bench.report_errors = [RetryLater("502")]
    bench.run_for(700)
    assert len(bench.attempts) == MAX_ATTEMPTS + 3
    assert bench.failures == bench.reports == []


def test_a_refused_report_still_leaves_the_failure_on_record(bench):
    bench.errors = [Refused("403 with ghs_1_abc.def-ghi")] * 20
    bench.report_errors = [Refused("403")]
    bench.run_for(400)
    [failure] = bench.failures
    assert (failure.error, bool(failure.given_up_at)) == ("403 with [redacted]", True)


def test_what_is_gone_is_soon_given_up(bench):
    bench.errors = [Gone("404")] * 20
    bench.run_for(60)
    assert (len(bench.attempts), bench.reports) == (3, [])


def test_a_job_that_keeps_killing_its_workers_is_given_up(bench):
    for _ in range(MAX_ATTEMPTS):
        bench.store.queue.claim()
        bench.now += timedelta(minutes=1)
    bench.run_for(1)
    assert (bench.attempts, bench.reports) == ([], ["the worker stopped during the job"])


def test_a_report_that_kills_its_worker_too_is_not_tried_again(bench):
    for _ in range(MAX_ATTEMPTS + 1):
        bench.store.queue.claim()
        bench.now += timedelta(minutes=1)
    bench.run_for(1)
    assert bench.attempts == bench.reports == []
    assert read_health(bench.store.database).failed == 1


def test_a_repeating_job_is_never_given_up(bench):
    bench.handlers["test"] = Handler(bench.attempt, repeat=timedelta(seconds=10))
    bench.errors = [Refused("401")] * 15
    bench.run_for(200)
    assert bench.attempts[-1] - bench.attempts[-2] == 10
    assert (bench.errors, bench.failures) == ([], [])


def test_a_stream_of_webhooks_does_not_starve_what_catch_up_found(bench):
    ran = []
    bench.handlers["test"] = Handler(lambda task: ran.append(task.job.key.number))
    bench.store.queue.add_missed([JobRequest(KEY._replace(number=1))])
    for number in range(10, 16):
        bench.store.queue.add(KEY._replace(number=number))
        bench.run_for(1)
    assert ran == [7, 10, 11, 1, 12, 13]


def test_a_job_that_fails_for_good_is_tried_less_and_less_often_and_then_dropped(bench):
    bench.errors = [Refused("422")] * 1000
    bench.run_for(400)
    for _ in range(32 * 24):
        bench.store.queue.revive(10)
        bench.run_for(3600, step=3600)
        bench.store.queue.prune(timedelta(days=30))
    later = bench.minutes_waited[MAX_ATTEMPTS:]
    assert (later, later[-1]) == (sorted(later), 24 * 60)
    assert len(bench.attempts) < 50
    assert bench.failures == []


def test_a_kind_from_a_newer_release_is_left_for_it(bench):
    bench.store.queue.add(JobKey("future"))
    bench.run_for(3)
    assert bench.store.queue.claim().attempt == 1


def test_a_job_stops_at_its_next_write_once_the_app_is_uninstalled(bench):
    def run(task):
        bench.store.repositories.remove(1)
        task.confirm_lease()
        bench.attempt(task)

    bench.handlers["test"] = Handler(run)
    bench.run_for(5)
    assert bench.attempts == bench.failures == []


def test_heartbeats_keep_a_long_job_from_other_workers(bench):
    store, rival_claims = Store(bench.store.database, lease=timedelta(seconds=0.2)), []

    def run(task):
        for _ in range(3):
            bench.now += timedelta(minutes=1)
            wait_until(lambda: read_health(store.database).running)
            rival_claims.append(store.queue.claim())

    Runner(store, None, {"test": Handler(run)}, Metrics(store.database)).run_next()
    assert rival_claims == [None] * 3
