from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import event

from hlsl_check.store import Store
from hlsl_check.store.health import read_failures, read_health
from hlsl_check.store.queue import JobKey, JobRequest, LeaseLost, Reason

PULL = JobKey("pull", 1, 7)
OTHER = JobKey("pull", 1, 8)
MINUTE = timedelta(minutes=1)


def request(store, *requests):
    with store.database.write() as connection:
        store.queue.add_within(connection, requests)


def test_a_burst_is_one_job(store):
    store.queue.add(PULL, PULL)
    store.queue.add(PULL)
    store.queue.finish(store.queue.claim())
    assert store.queue.claim() is None


def test_a_claim_needs_no_returning_which_sqlite_lacks_before_3_35(store):
    statements = []
    event.listen(store.database.engine, "before_cursor_execute", lambda *a: statements.append(a[2]))
    store.queue.add(PULL)
    assert store.queue.claim().key == PULL
    assert "RETURNING" not in " ".join(statements)


def test_a_request_during_a_run_waits_for_it_and_runs_after_it(store):
    store.queue.add(PULL)
    running = store.queue.claim()
    store.queue.add(PULL)
    assert store.queue.claim() is None
    store.queue.finish(running)
    again = store.queue.claim()
    assert (again.key, again.attempt) == (PULL, 1)


def test_a_busy_pull_request_does_not_starve_another(store, clock):
    store.queue.add(PULL)
    running = store.queue.claim()
    store.queue.add(PULL, OTHER)
    clock.advance(seconds=1)
    store.queue.finish(running)
    assert store.queue.claim().key == OTHER


def test_merged_requests_keep_the_newest_head(store):
    request(store, JobRequest(PULL, "old"), JobRequest(PULL))
    request(store, JobRequest(PULL, "new"), JobRequest(PULL))
    store.queue.add(PULL)
    assert store.queue.claim().head_sha == "new"


@pytest.mark.parametrize("later", [JobRequest(PULL), JobRequest(PULL, "new")])
def test_the_next_run_has_only_what_came_during_this_one(store, later):
    request(store, JobRequest(PULL, "old"))
    running = store.queue.claim()
    request(store, later)
    store.queue.finish(running)
    job = store.queue.claim()
    assert JobRequest(job.key, job.head_sha) == later


def test_a_dead_workers_job_is_taken_over_within_30_seconds(store, clock):
    store.queue.add(PULL)
    store.queue.claim()
    clock.advance(seconds=25)
    assert store.queue.claim().attempt == 2


def test_heartbeats_keep_the_lease(store, clock):
    store.queue.add(PULL)
    job = store.queue.claim()
    for _ in range(5):
        clock.advance(seconds=15)
        store.queue.renew(job)
        assert store.queue.claim() is None


def test_a_worker_that_lost_its_lease_can_change_nothing(store, clock):
    store.queue.add(PULL)
    stale = store.queue.claim()
    clock.advance(minutes=1)
    current = store.queue.claim()
    with pytest.raises(LeaseLost):
        store.fenced_by(stale).objects.put({"stale": b""})
    store.queue.finish(stale)
    store.queue.fail(stale, "late")
    store.fenced_by(current).objects.put({"current": b""})
    assert store.objects.get(["stale", "current"]) == {"current": b""}


def test_a_retry_waits_and_remembers_why(store, clock):
    store.queue.add(PULL)
    store.queue.retry(store.queue.claim(), MINUTE, "502", attempts=1)
    clock.advance(seconds=59)
    assert store.queue.claim() is None
    clock.advance(seconds=1)
    assert store.queue.claim().attempt == 2
    assert [failure.error for failure in read_failures(store.database)] == ["502"]


def test_news_ends_a_backoff(store):
    store.queue.add(PULL)
    store.queue.retry(store.queue.claim(), MINUTE, "502", attempts=1)
    store.queue.add(PULL)
    assert store.queue.claim().attempt == 1


def test_what_catch_up_finds_again_is_no_news(store):
    store.queue.add_missed([JobRequest(PULL, news="pushed")])
    running = store.queue.claim()
    store.queue.ensure([PULL], Reason.ROUND)
    store.queue.retry(running, MINUTE, "502", attempts=1)
    store.queue.add_missed([JobRequest(PULL, news="pushed")])
    store.queue.ensure([PULL], Reason.ROUND)
    assert store.queue.claim() is None
    store.queue.add_missed([JobRequest(PULL, news="pushed again")])
    assert store.queue.claim().attempt == 1


def test_nor_is_what_it_finds_just_after_the_webhook(store):
    store.queue.add(PULL)
    store.queue.retry(store.queue.claim(), MINUTE, "502", attempts=1)
    store.queue.add_missed([JobRequest(PULL, news="pushed")])
    assert store.queue.claim() is None


def test_a_job_that_is_ensured_during_its_run_runs_again(store):
    store.queue.add(PULL)
    running = store.queue.claim()
    store.queue.ensure([PULL], Reason.ROUND)
    store.queue.finish(running)
    assert store.queue.claim().key == PULL


def test_webhooks_go_first_then_the_round_then_the_newest_that_was_missed(store, clock):
    store.queue.ensure([JobKey("pull", 1, 99)], Reason.RETRY)
    store.queue.add_missed(JobRequest(JobKey("pull", 1, number)) for number in (1, 2, 3))
    clock.advance(seconds=1)
    store.queue.add_missed([JobRequest(JobKey("pull", 1, 4))])
    store.queue.ensure([JobKey("catch-up", 1)], Reason.ROUND)
    store.queue.add(JobKey("pull", 1, 2))
    clock.advance(seconds=1)
    store.queue.add(OTHER)
    assert [job.key.number for job in iter(store.queue.claim, None)] == [2, 8, 0, 4, 3, 1, 99]


def test_a_job_that_has_rested_is_revived_behind_newer_work(store, clock):
    store.queue.add(PULL)
    store.queue.fail(store.queue.claim(), "403", rest=MINUTE, attempts=8)
    store.queue.revive(10)
    clock.advance(minutes=1)
    store.queue.revive(20)
    assert store.queue.claim() is None
    store.queue.revive(10)
    store.queue.add_missed([JobRequest(JobKey("pull", 1, 1))])
    claimed = [(job.key.number, job.attempt) for job in iter(store.queue.claim, None)]
    assert claimed == [(1, 1), (7, 9)]


def test_a_rate_limit_holds_back_its_installation_even_after_news(store, clock):
    store.repositories.pause(10, MINUTE)
    store.repositories.pause(10, MINUTE / 2)
    store.queue.add(PULL, JobKey("pull", 2, 7))
    store.queue.finish(unaffected := store.queue.claim())
    assert unaffected.key.repository_id == 2
    clock.advance(seconds=59)
    assert store.queue.claim() is None
    clock.advance(seconds=1)
    assert store.queue.claim().key == PULL


def test_a_failed_job_rests_until_it_is_requested_again(store, clock):
    store.queue.add(PULL)
    store.queue.fail(store.queue.claim(), "boom")
    assert [failure.given_up_at for failure in read_failures(store.database)] == [clock()]
    clock.advance(days=1)
    assert store.queue.claim() is None
    store.queue.add(PULL)
    store.queue.finish(store.queue.claim())
    assert read_failures(store.database) == []


def test_a_request_during_the_last_attempt_is_not_lost(store):
    store.queue.add(PULL)
    last = store.queue.claim()
    store.queue.add(PULL)
    store.queue.fail(last, "boom")
    assert store.queue.claim().key == PULL


def test_an_uninstall_cancels_running_and_waiting_jobs(store):
    store.queue.add(PULL, OTHER)
    running = store.queue.claim()
    store.repositories.remove(1)
    assert store.queue.claim() is None
    with pytest.raises(LeaseLost):
        store.queue.renew(running)


def test_competing_workers_claim_each_job_once(store, database_url, clock):
    keys = [JobKey("pull", 1, number) for number in range(60)]
    store.queue.add(*keys)
    rivals = [Store.open(database_url, now=clock) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        claims = pool.map(lambda rival: [job.key for job in iter(rival.queue.claim, None)], rivals)
        assert sorted(key for claimed in claims for key in claimed) == keys
    for rival in rivals:
        rival.close()


def test_health_counts_jobs_and_hides_private_failures(store, clock):
    for key in (JobKey("pull", 2, 1), JobKey("catch-up"), PULL):
        store.queue.add(key)
        store.queue.fail(store.queue.claim(), f"{key.kind} in {key.repository_id}")
    store.queue.add(OTHER, JobKey("issue", 1, 9))
    store.queue.claim()
    health = read_health(store.database, include_private=True)
    assert (health.waiting, health.running, health.failed) == (1, 1, 3)
    assert read_health(store.database).failed == 2
    assert health.overdue_since == clock()
    shown = [(failure.kind, failure.error) for failure in read_failures(store.database)]
    assert shown == [("catch-up", None), ("pull", "pull in 1")]
    assert len(read_failures(store.database, include_private=True)) == 3
