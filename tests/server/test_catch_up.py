from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import select

from hlsl_check.github.app import GitHubApp
from hlsl_check.server.handlers import handlers_for
from hlsl_check.server.metrics import Metrics
from hlsl_check.server.runner import Runner
from hlsl_check.server.settings import Settings
from hlsl_check.server.tasks import Kind
from hlsl_check.store import Store
from hlsl_check.store.health import read_failures
from hlsl_check.store.pulls import PullRecord, PullState
from hlsl_check.store.queue import JobKey
from hlsl_check.store.tables import JobRow
from tests.support.bot import Bot
from tests.support.server import Clock

HEADER = "clang/lib/Headers/hlsl/hlsl_intrinsics.h"
LOOKS = (Kind.PULL, Kind.ISSUE, Kind.SCAN)
HOUR = timedelta(hours=1)


@pytest.fixture
def repo(github):
    """No webhook of it arrives anywhere."""
    created = github.create_repository("team/llvm-project", {HEADER: ""})
    github.install(created).created_at -= 2 * HOUR
    created.pushed_at -= HOUR
    return created


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def store(tmp_path, clock):
    with closing(Store.open(f"sqlite:///{tmp_path / 'db'}", now=clock)) as opened:
        yield opened


@pytest.fixture
def catch_up_round(github, store):
    """Runs one round, and returns the jobs on pull requests and issues that it queued."""
    app = GitHubApp(github.app.id, github.app.private_key, github.api_url)
    handlers = handlers_for(Settings.read({}))
    handlers = {kind: handlers[kind] for kind in handlers if kind not in LOOKS}
    runner = Runner(store, app, handlers, Metrics(store.database))

    def run(kinds=(Kind.PULL, Kind.ISSUE)):
        store.queue.add(JobKey(Kind.INSTALLATIONS))
        while runner.run_next():
            pass
        jobs = list(iter(lambda: store.queue.claim(kinds), None))
        for job in jobs:
            store.queue.finish(job)
        return sorted((job.key.kind, job.key.number) for job in jobs)

    return run


def age(*conversations):
    for conversation in conversations:
        conversation.updated_at -= HOUR
        for comment in conversation.comments:
            comment.updated_at -= HOUR


def names(store):
    return [one.full_name for one in store.repositories.installed(include_private=True)]


def test_it_finds_missed_pull_requests_and_commands_once(repo, catch_up_round):
    opened, closed = repo.open_pull({HEADER: "1"}), repo.open_pull({HEADER: "2"})
    closed.close()
    asked, chatted = repo.open_issue("foo", ""), repo.open_issue("bar", "")
    asked.comment("/hlsl-check")
    chatted.comment("I will take this")
    assert catch_up_round() == [("issue", asked.number), ("pull", 1), ("pull", 2)]

    age(opened, closed, asked)
    assert catch_up_round() == []
    opened.comment("/hlsl-check help")
    assert catch_up_round() == [("pull", 1)]


def test_it_looks_back_over_a_long_downtime(repo, store, catch_up_round):
    catch_up_round()
    store.repositories.mark_caught_up(repo.id, store.database.now() - timedelta(days=20))
    repo.open_pull({HEADER: "1"}).updated_at -= timedelta(days=19)
    assert catch_up_round() == [("pull", 1)]


def test_it_leaves_what_was_last_touched_before_the_installation(repo, catch_up_round):
    pull = repo.open_pull({HEADER: "1"})
    repo.installation.created_at = pull.updated_at
    age(pull)
    assert catch_up_round() == []


def test_a_round_that_fails_halfway_loses_nothing(github, repo, store, clock, catch_up_round):
    catch_up_round()
    store.repositories.mark_caught_up(repo.id, store.database.now() - 2 * HOUR)
    age(repo.open_pull({HEADER: "1"}))
    github.faults.add("error-before", path="/issues/comments", times=1000)
    assert catch_up_round() == []
    github.faults.clear()
    clock.advance(seconds=2)
    assert catch_up_round() == [("pull", 1)]


def test_it_works_on_a_fork_whose_issues_are_off(github, repo, store, catch_up_round):
    fork = github.fork(repo, "bob/llvm-project")
    github.install(fork)
    fork.open_pull({HEADER: "1"}).comment("/hlsl-check")
    assert catch_up_round() == [("pull", 1)]
    assert read_failures(store.database) == []


def test_it_recovers_a_press_of_the_rerun_button_once(repo, store, catch_up_round):
    pull = repo.open_pull({HEADER: "1"})
    catch_up_round()
    store.pulls.save(PullRecord(repo.id, 1, "", "alice", PullState.OPEN, False, pull.head))
    age(pull)
    pull.rerun_suite()
    assert catch_up_round() == [("pull", 1)]
    assert catch_up_round() == []


@pytest.fixture
def pressed(repo, store, catch_up_round):
    """Two pull requests whose re-run button has been pressed, with no other sign of it."""
    pulls = [repo.open_pull({HEADER: text}) for text in "12"]
    catch_up_round()
    for pull in pulls:
        record = PullRecord(repo.id, pull.number, "", "alice", PullState.OPEN, False, pull.head)
        store.pulls.save(record)
        age(pull)
        pull.rerun_suite()


@pytest.mark.parametrize("fault", ["error-before", "forbidden"])
def test_a_failure_in_the_log_of_deliveries_stops_no_round_and_loses_no_press(
    github, repo, clock, catch_up_round, pressed, fault
):
    new = repo.open_pull({HEADER: "3"})
    github.faults.add(fault, path="/hook/deliveries", times=1000)
    clock.advance(minutes=10)
    assert catch_up_round() == [("pull", new.number)]
    github.faults.clear()
    clock.advance(minutes=10)
    assert catch_up_round() == [("pull", 1), ("pull", 2)]


def test_a_press_that_cannot_be_read_holds_up_no_other(github, clock, catch_up_round, pressed):
    newest = github.webhooks.log[-1]
    github.faults.add("error-before", path=f"/deliveries/{newest.id}", times=1000)
    assert catch_up_round() == [("pull", 1)]
    github.faults.clear()
    clock.advance(minutes=10)
    assert catch_up_round() == [("pull", 2)]


def test_a_long_log_of_deliveries_is_read_only_so_far(github, catch_up_round, pressed, monkeypatch):
    monkeypatch.setattr("hlsl_check.server.delivery_log.MAX_ENTRIES", 150)
    github.webhooks.log[:0] = [github.webhooks.log[0]] * 400
    github.requests.clear()
    assert catch_up_round() == [("pull", 1), ("pull", 2)]
    assert sum(request.path.endswith("/deliveries") for request in github.requests) == 2


@pytest.fixture(params=["issues on", "issues off"])
def bot(request, github, store):
    created = github.create_repository("bob/llvm-project", {HEADER: "", "README.md": ""})
    created.has_issues = request.param == "issues on"
    return Bot(github, store, created)


def test_it_skips_what_was_handled_until_it_changes(bot, catch_up_round):
    changes = {
        "push": lambda pull: pull.push({"README.md": "2"}),
        "title": lambda pull: pull.edit(title="Another"),
        "body": lambda pull: pull.edit(body="Fixes #1\r\n"),
        "ready": lambda pull: pull.mark_ready(),
        "close": lambda pull: pull.close(),
        "reopen": lambda pull: pull.reopen(),
        "merge": lambda pull: pull.merge(),
    }
    pull = bot.repo.open_pull({"README.md": "1"}, draft=True)
    for name, change in changes.items():
        change(pull)
        assert catch_up_round() == [("pull", 1)], name
        bot.look(pull)
        pull.comment("Thanks. What does `/hlsl-check` do?")
        assert catch_up_round() == [], name


def test_it_skips_a_command_that_was_answered_but_none_that_was_missed(bot, catch_up_round):
    pull = bot.repo.open_pull({"README.md": "1"})
    bot.command(pull, "/hlsl-check help")
    assert catch_up_round() == []
    pull.comment("/hlsl-check")
    assert catch_up_round() == [("pull", 1)]


def test_a_round_leaves_a_failing_job_its_backoff_until_there_is_news(repo, store, catch_up_round):
    pull = repo.open_pull({HEADER: "1"})
    repo.push({HEADER: "2"})
    catch_up_round(kinds=[])
    for _ in ("pull", "scan"):
        store.queue.retry(store.queue.claim(LOOKS), HOUR, "502", attempts=5)
    assert catch_up_round(LOOKS) == []
    pull.push({HEADER: "3"})
    assert catch_up_round(LOOKS) == [("pull", 1)]


def test_a_look_that_gave_no_review_is_repeated_less_and_less_often(
    repo, store, clock, catch_up_round
):
    catch_up_round()
    record = PullRecord(repo.id, 1, "", "alice", PullState.OPEN, False, "", failure="Too large")
    store.pulls.save(record)
    hours = []
    for hour in range(1, 13):
        clock.advance(hours=1)
        if catch_up_round():
            hours.append(hour)
            store.pulls.save(record)
    assert hours[:2] == [1, 2]
    assert len(hours) <= 6


def test_a_catch_up_that_runs_late_hides_no_rerun(repo, store, catch_up_round):
    """As when the server stops between the two jobs of a round, and starts hours later."""
    pull = repo.open_pull({HEADER: "1"})
    catch_up_round()
    store.pulls.save(PullRecord(repo.id, 1, "", "alice", PullState.OPEN, False, pull.head))
    age(pull)
    pull.rerun_suite()
    store.repositories.mark_caught_up(repo.id, store.database.now() + HOUR)
    assert catch_up_round() == [("pull", 1)]


def test_a_repository_is_scanned_when_new_and_after_a_missed_push(repo, store, catch_up_round):
    assert catch_up_round([Kind.SCAN]) == [("scan", 0)]
    store.scans.save_not_llvm(repo.id, "main")
    assert catch_up_round([Kind.SCAN]) == []
    repo.set_default_branch("next")
    assert catch_up_round([Kind.SCAN]) == [("scan", 0)]
    repo.set_default_branch("main")
    repo.push({HEADER: "1"})
    assert catch_up_round([Kind.SCAN]) == [("scan", 0)]


def test_it_follows_names_and_privacy(repo, store, catch_up_round):
    repo.private = True
    catch_up_round()
    assert store.repositories.installed() == []
    repo.private = False
    repo.rename("team/compiler")
    catch_up_round()
    assert [one.full_name for one in store.repositories.installed()] == ["team/compiler"]


def test_an_uninstall_stops_the_work_and_a_reinstall_resumes_it(
    github, repo, store, catch_up_round
):
    catch_up_round()
    store.queue.add(JobKey(Kind.PULL, repo.id, 1))
    github.uninstall(repo.installation)
    assert (catch_up_round(), names(store)) == ([], [])
    installation = github.install(repo)
    catch_up_round()
    assert store.repositories.get(repo.id).installation_id == installation.id


def test_what_happened_during_a_suspension_is_found_after_it(repo, store, catch_up_round):
    catch_up_round()
    repo.installation.is_suspended = True
    repo.open_pull({HEADER: "1"})
    assert (catch_up_round(), names(store)) == ([], [])
    repo.installation.is_suspended = False
    assert catch_up_round() == [("pull", 1)]


def test_one_installations_rate_limit_is_obeyed_and_spares_the_others(
    github, repo, store, catch_up_round
):
    other = github.create_repository("bob/llvm-project", {HEADER: ""})
    github.install(other)
    catch_up_round()
    other.open_pull({HEADER: "1"})
    github.faults.limit_seconds = 600
    github.faults.add("rate-limit", path="/installation/repositories")
    assert catch_up_round() == [("pull", 1)]
    assert names(store) == ["bob/llvm-project", "team/llvm-project"]

    with store.database.read() as connection:
        next_round = connection.scalar(select(JobRow.run_at).filter_by(kind=Kind.INSTALLATIONS))
    assert next_round < store.database.now() + timedelta(minutes=5)

    github.requests.clear()
    catch_up_round()
    assert repo.installation not in [request.caller for request in github.requests]
