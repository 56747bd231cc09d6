"""What was given up heals by itself, and the pages say so until it has."""

from datetime import timedelta

import pytest

from hlsl_check.config import CONFIG_PATH
from tests.dashboard.reading import status_of
from tests.dashboard.world import UPSTREAM, flawed_llvm
from tests.support.pulls import difference

BASE = flawed_llvm("firstbitlow")
FINISHING = difference(BASE, flawed_llvm())
TITLE = "[HLSL] Implement firstbitlow"


@pytest.fixture
def repo(stepped):
    return stepped.install(UPSTREAM, BASE)


def warnings(app):
    """Those of the pages and of the API."""
    pages = (app.page(path).all(id="stale") for path in ("/", "/functions/sin", "/audit"))
    answers = (app.json(path)["stale"] for path in ("summary", "functions", "functions/sin"))
    return [found and found[0].text for found in pages] + list(answers)


def give_up(app):
    app.wait(minutes=12)
    assert "given up" in app.page("/health").one(id="failures").text


@pytest.mark.parametrize("path", ["/branches/", ""])
def test_a_scan_that_was_given_up_heals_and_until_then_the_grid_says_so(
    github, stepped, repo, path
):
    assert not any(warnings(stepped))
    github.faults.add("forbidden", path=path, times=1000)
    commit = repo.push(FINISHING)
    give_up(stepped)
    assert all("scan failed. GitHub answers 403" in text for text in warnings(stepped))
    assert "(stale)" in stepped.get("/badge.svg").text
    github.faults.clear()
    stepped.wait(minutes=15)
    assert stepped.json("summary")["commit"]["sha"] == commit
    assert status_of(stepped.page(), "firstbitlow") == "complete"
    assert not any(warnings(stepped))


def test_a_grid_says_when_new_commits_cannot_even_be_asked_for(github, stepped, repo):
    github.faults.add("bad-credentials", times=1000)
    stepped.wait(minutes=6)
    assert all("new commits failed. GitHub answers 401" in text for text in warnings(stepped))
    github.faults.clear()
    stepped.wait(minutes=1)
    assert not any(warnings(stepped))


@pytest.mark.parametrize("path", ["/files", ""])
def test_a_review_that_was_given_up_heals(github, stepped, repo, path):
    github.faults.add("forbidden", path=path, times=1000)
    pull = repo.open_pull(FINISHING, TITLE)
    give_up(stepped)
    assert "look at #1 failed. GitHub answers 403" in stepped.page("/pulls").text
    github.faults.clear()
    stepped.wait(minutes=15)
    assert "12 of 12" in pull.check_runs[-1].output["summary"]
    assert status_of(stepped.page(), "firstbitlow") == "in review"
    assert "failed" not in stepped.page("/pulls").text


def test_a_review_that_fails_for_good_is_reported_once(github, stepped, repo):
    github.faults.add("forbidden", path="/files", times=1000)
    repo.open_pull(FINISHING, TITLE)
    give_up(stepped)
    github.requests.clear()
    stepped.wait(minutes=24 * 60, step=60)
    assert 3 < sum(request.path.endswith("/files") for request in github.requests) < 15
    assert github.writes == []


def test_a_review_that_could_not_run_is_repeated(stepped, repo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("hlsl_check.github.diff.MAX_FILES", 1)
        pull = repo.open_pull(FINISHING, TITLE)
        pull.comment("/hlsl-check")
        stepped.wait(minutes=20, step=5)
    assert [run.output["title"] for run in pull.check_runs] == ["Not reviewed"]
    stepped.wait(minutes=20, step=5)
    assert status_of(stepped.page(), "firstbitlow") == "in review"


def history(app):
    return [point["commit"]["sha"] for point in app.json("history")]


def test_a_new_default_branch_gets_its_own_grid_history_and_pull_requests(github, stepped, repo):
    first, other = repo.branches["main"], repo.push({"README.md": "Next\n"}, branch="next")
    merged = repo.open_pull(FINISHING, TITLE)
    stepped.settle()
    second = merged.merge()
    stepped.settle()

    github.faults.add("forbidden", path="/branches/", times=1000)
    repo.set_default_branch("next")
    stepped.settle()
    assert f"on main at {second[:10]}" in stepped.page().one(kind="revision").text
    assert all("The default branch is now" in text for text in warnings(stepped))

    github.faults.clear()
    stepped.wait(minutes=1)
    assert f"on next at {other[:10]}" in stepped.page().one(kind="revision").text
    function = stepped.json("functions/firstbitlow")
    assert (function["status"], function["merged_pulls"]) == ("not-started", [])
    assert (history(stepped), any(warnings(stepped))) == ([other], False)

    repo.set_default_branch("main")
    stepped.settle()
    assert history(stepped) == [first, second]
    assert stepped.json("functions/firstbitlow")["merged_pulls"] == [merged.number]


def test_a_renamed_default_branch_keeps_its_history(stepped, repo):
    pull = repo.open_pull(FINISHING, TITLE)
    stepped.settle()
    commits = [repo.branches["main"], pull.merge()]
    stepped.settle()
    repo.branches["trunk"] = repo.branches["main"]
    repo.set_default_branch("trunk")
    stepped.settle()
    assert (stepped.json("summary")["branch"], history(stepped)) == ("trunk", commits)
    assert stepped.json("functions/firstbitlow")["merged_pulls"] == [pull.number]


def test_work_that_a_suspension_cancelled_is_done_after_it(github, stepped, repo):
    github.faults.add("forbidden", path="/branches/|/graphql", times=1000)
    commit = repo.push({"llvm/test/CodeGen/DirectX/sin.ll": None})
    pull = repo.open_pull(FINISHING, TITLE)
    give_up(stepped)
    github.faults.clear()
    for is_suspended in (True, False):
        repo.installation.is_suspended = is_suspended
        stepped.wait(minutes=5, step=5)
    assert stepped.json("summary")["commit"]["sha"] == commit
    assert status_of(stepped.page(), "firstbitlow") == "in review"
    assert "12 of 12" in pull.check_runs[-1].output["title"]


def test_a_merge_group_whose_look_is_given_up_gets_a_check_with_the_cause(github, stepped, repo):
    repo.push({CONFIG_PATH: "block-merge = true"})
    pull = repo.open_pull(FINISHING, TITLE)
    stepped.settle()
    github.faults.add("forbidden", path="/files", times=1000)
    group = pull.enqueue()
    give_up(stepped)
    assert ["403" in run.output["summary"] for run in repo.check_runs if run.head_sha == group] == [
        True
    ]


def test_a_reinstalled_app_writes_nothing_and_shows_what_happened_meanwhile(github, stepped, repo):
    closed = repo.open_pull(FINISHING, TITLE)
    stepped.settle()
    github.uninstall(repo.installation)
    stepped.settle()
    closed.close()
    opened = repo.open_pull(FINISHING, TITLE)
    github.requests.clear()
    github.webhooks.hold = True
    github.install(repo).created_at += timedelta(hours=1)
    stepped.wait(minutes=60, step=30)
    assert (github.writes, [pull["number"] for pull in stepped.json("pulls")]) == (
        [],
        [opened.number],
    )


def test_a_repository_that_joins_an_old_installation_gets_no_write(github, stepped, repo):
    repo.installation.created_at -= timedelta(days=30)
    fork = github.fork(repo, "llvm/fork")
    fork.open_pull(FINISHING, TITLE).updated_at -= timedelta(days=3)
    github.grant(repo.installation, fork)
    stepped.settle()
    assert (github.writes, len(stepped.json("pulls?repo=llvm/fork"))) == ([], 1)
