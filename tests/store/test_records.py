from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from hlsl_check.model import Evidence, Finding, Progress, Review, Severity, State, Step, StepId
from hlsl_check.store.commands import HandledCommand
from hlsl_check.store.deliveries import Delivery
from hlsl_check.store.health import read_health
from hlsl_check.store.pulls import FindingOutcome, Outcome, PullRecord, PullState
from hlsl_check.store.queue import JobKey
from tests.support.server import wait_until

STEP = Step(StepId.DXIL_OP, State.DONE, "`Foo`", (Evidence("DXIL.td", 3, "Foo"),), True)
FINDING = Finding("dxil-op-name", Severity.WARNING, "DXIL.td", 3, "Rename \0 it.", "opcode 1")
REVIEW = Review((Progress("foo", (STEP,)),), (FINDING,))
PULL = PullRecord(1, 7, "Add foo'; --", "alice", PullState.OPEN, False, "a" * 40, REVIEW)
REFRESH = JobKey("refresh")


def test_a_pull_request_comes_back_as_it_was_last_saved(store):
    store.pulls.save(replace(PULL, title="draft", review=None))
    store.pulls.save(PULL)
    assert store.pulls.get(1, 7) == PULL
    assert store.pulls.get(2, 7) is None
    assert store.pulls.open_heads(1) == {7: "a" * 40}


def test_outcomes_are_updated_one_by_one(store):
    first, second = (FindingOutcome(name, "rule", Outcome.OPEN) for name in "ab")
    store.pulls.save_outcomes(1, 7, [first, second])
    store.pulls.save_outcomes(1, 7, [fixed := replace(first, outcome=Outcome.FIXED)])
    assert store.pulls.outcomes(1, 7) == [fixed, second]


def test_commands_are_listed_oldest_first_and_once(store):
    late, early = (HandledCommand(2**40 + n, "bob", "/hlsl-check", True) for n in (2, 1))
    for command in (late, early, replace(late, text="edited")):
        store.commands.add(1, 7, command)
    assert store.commands.handled(1, 7) == [early, late]


def test_text_that_a_database_cannot_hold_is_replaced(store):
    store.commands.add(1, 7, HandledCommand(1, "bob", "a\0b\ud800c😀", True))
    assert store.commands.handled(1, 7)[0].text == "a\ufffdb\ufffdc😀"


def test_the_cache_holds_thousands_of_objects_byte_for_byte(store):
    contents = {f"{n:040x}": b"\0\xff" * n for n in range(2000)}
    store.objects.put(contents)
    store.objects.put(dict(list(contents.items())[:5]))
    assert store.objects.get([*contents, "absent"]) == contents


def test_a_full_cache_drops_the_least_recently_used(store, clock):
    for key in "abc":
        store.objects.put({key: b"x" * 10})
        clock.advance(days=2)
    store.objects.get(["a"])
    store.objects.prune(timedelta(days=30), max_bytes=25)
    assert set(store.objects.get("abc")) == {"a", "c"}


def test_pruning_drops_only_what_is_old_and_of_no_use(store, clock):
    store.deliveries.record([Delivery("guid", "ping")], REFRESH)
    store.objects.put({"unused": b"1", "used": b"2"})
    store.pulls.save(replace(PULL, number=1, state=PullState.MERGED))
    store.pulls.save(replace(PULL, number=2, state=PullState.CLOSED, review=None))
    store.pulls.save(replace(PULL, number=3, review=None))
    store.pulls.save(replace(PULL, repository_id=2))
    store.repositories.remove(2)
    store.queue.add(JobKey("pull", 1, 1))
    store.queue.fail(store.queue.claim(), "boom")
    store.queue.add(JobKey("pull", 1, 3))
    clock.advance(days=6)
    store.prune()
    assert read_health(store.database, include_private=True).last_delivery_at
    assert store.pulls.get(2, 7)
    assert store.objects.get(["used"])

    clock.advance(days=25)
    store.prune()
    health = read_health(store.database, include_private=True)
    assert (health.last_delivery_at, health.failed, health.waiting) == (None, 0, 1)
    assert set(store.objects.get(["unused", "used"])) == {"used"}
    assert [pull.number for pull in store.pulls.find(1)] == [3, 1]
    assert store.pulls.find(2) == []


def test_a_late_webhook_cannot_make_a_repository_public(store):
    stale = replace(store.repositories.get(2), private=False)
    store.deliveries.record([Delivery("guid", "push", stale)], REFRESH)
    assert [repository.id for repository in store.repositories.installed()] == [1]
    assert store.queue.claim().key == REFRESH


def test_a_webhook_makes_a_repository_private_at_once(store):
    public = store.repositories.get(1)
    batch = [Delivery("1", "push", replace(public, private=True)), Delivery("2", "push", public)]
    store.deliveries.record(batch, REFRESH)
    assert store.repositories.installed() == []


def test_a_webhook_that_agrees_asks_for_no_refresh(store):
    store.deliveries.record([Delivery("guid", "push", store.repositories.get(1))] * 2, REFRESH)
    assert store.queue.claim() is None


def test_a_webhook_and_a_worker_that_write_one_repository_do_not_deadlock(store):
    if store.database.is_sqlite:
        pytest.skip("SQLite has one writer at a time")
    renamed = replace(store.repositories.get(1), full_name="team/compiler")
    store.queue.add(REFRESH)
    worker = store.fenced_by(store.queue.claim())

    def is_webhook_waiting():
        query = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
        with store.database.read() as connection:
            return connection.exec_driver_sql(f"{query} AND wait_event_type = 'Lock'").first()

    with ThreadPoolExecutor(1) as pool, worker.database.write() as connection:
        webhook = pool.submit(store.deliveries.record, [Delivery("1", "push", renamed)], REFRESH)
        wait_until(is_webhook_waiting)
        worker.repositories.put_within(connection, [renamed])
    webhook.result()
    assert store.deliveries.has("1")
