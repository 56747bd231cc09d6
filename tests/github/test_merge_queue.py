"""A required check comes wherever GitHub waits for one."""

import pytest

from hlsl_check.config import CONFIG_PATH
from hlsl_check.store.health import read_failures
from tests.github.scripted import source
from tests.support.bot import conclusion_of, progress_of
from tests.support.fake_github import payloads
from tests.support.server import running_server


@pytest.fixture
def server(github, tmp_path, repo, scripted):
    repo.push({CONFIG_PATH: "block-merge = true"})
    with running_server(github, tmp_path) as running:
        github.install(repo)
        running.settle()
        yield running


def conclusions_on(repo, commit):
    return [run.conclusion for run in repo.check_runs if run.head_sha == commit]


def test_each_merge_group_gets_the_check_of_its_pull_request_once(server, repo):
    changes = [source({20: "right A"}), {"README.md": "More\n"}, source({20: "wrong A"})]
    pulls = [repo.open_pull(files) for files in changes]
    server.settle()
    groups = []
    for pull in pulls:
        groups.append(pull.enqueue())
        server.settle()
    assert [conclusions_on(repo, one) for one in groups] == [["success"], ["skipped"], ["failure"]]


def test_a_queued_pull_request_that_has_no_check_is_reviewed_first(server, github, repo):
    github.webhooks.hold = True
    pull = repo.open_pull(source({20: "wrong A"}))
    github.webhooks.hold = False
    group = pull.enqueue()
    server.settle()
    assert conclusions_on(repo, group) == ["failure"]


def test_a_check_from_before_block_merge_is_not_passed_on(server, repo):
    repo.push({CONFIG_PATH: None})
    pull = repo.open_pull(source({20: "wrong A"}))
    server.settle()
    repo.push({CONFIG_PATH: "block-merge = true"})
    group = pull.enqueue()
    server.settle()
    assert conclusions_on(repo, group) == ["failure"]


def test_rerunning_the_check_of_a_merge_group_gives_it_a_new_one(server, repo):
    pull = repo.open_pull(source({20: "right A"}))
    group = pull.enqueue()
    server.settle()
    repo.queued_suites.add(group)
    suite = payloads.check_suite(repo, group) | {"head_branch": list(repo.branches)[-1]}
    repo.announce("check_suite", "alice", action="rerequested", check_suite=suite)
    server.settle()
    assert conclusions_on(repo, group) == ["success", "success"]


def test_catch_up_finds_a_merge_group_and_a_resolved_thread_that_no_webhook_told_of(
    server, github, repo
):
    queued, faulty = (repo.open_pull(source({20: line})) for line in ("right A", "wrong A"))
    server.settle()
    github.app.webhook_url = f"{github.url}/lost"
    repo.push({}, "gh-readonly-queue/main/pr-170000-0123abc")
    group = queued.enqueue()
    faulty.threads[0].resolve(by=repo.owner)
    server.service.request_sync()
    server.settle()
    assert (conclusions_on(repo, group), conclusion_of(faulty)) == (["success"], "success")
    assert read_failures(server.store.database) == []


def test_without_block_merge_a_merge_group_gets_nothing(server, repo):
    repo.push({CONFIG_PATH: None})
    pull = repo.open_pull(source({20: "right A"}))
    server.settle()
    group = pull.enqueue()
    server.settle()
    assert conclusions_on(repo, group) == []


def test_a_locked_pull_request_gets_its_check_and_its_comments_once_unlocked(server, github, repo):
    github.webhooks.hold = True
    pull = repo.open_pull(source({20: "wrong A"}))
    pull.locked = True
    github.webhooks.hold = False
    github.webhooks.send(github.webhooks.held.pop())
    server.settle()
    assert (conclusion_of(pull), pull.comments, pull.reviews) == ("failure", [], [])
    assert "A is wrong" in pull.check_runs[-1].output["summary"]
    pull.unlock()
    server.settle()
    assert "Commented inline: 1 error" in progress_of(pull)


def test_resolving_a_thread_and_taking_that_back_change_the_check_at_once(server, repo):
    pull = repo.open_pull(source({20: "wrong A"}))
    server.settle()
    pull.threads[0].resolve(by=repo.owner)
    server.settle()
    assert conclusion_of(pull) == "success"
    pull.threads[0].unresolve()
    server.settle()
    assert conclusion_of(pull) == "failure"
