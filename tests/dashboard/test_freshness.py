import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from hlsl_check.config import CONFIG_PATH
from hlsl_check.dashboard.pages import PULLS_A_PAGE
from hlsl_check.reference.functions import functions
from hlsl_check.server.tasks import Kind
from hlsl_check.store.queue import JobKey
from tests.dashboard.reading import status_of
from tests.dashboard.world import FORK, LACKING_TEST, UPSTREAM, flawed_llvm, running_app
from tests.support.llvm import small_llvm
from tests.support.pulls import checklist_issue, difference, with_wrong_class

BASE = flawed_llvm("firstbitlow")


def open_pull(app, repo, head=None):
    pull = repo.open_pull(difference(BASE, head or flawed_llvm()), "[HLSL] Implement firstbitlow")
    app.settle()
    return pull


def test_a_pull_request_takes_its_function_through_review_to_complete(
    github, tmp_path, database_url
):
    def standing():
        page = app.page()
        return status_of(page, "firstbitlow"), len(page.all("circle", "point"))

    with running_app(github, tmp_path, DATABASE_URL=database_url) as app:
        repo = app.install(UPSTREAM, BASE)
        assert standing() == ("not started", 1)
        pull = open_pull(app, repo)
        assert standing() == ("in review", 1)
        commit = pull.merge()
        app.settle()
        assert standing() == ("complete", 2)
        before, after = app.json("history")
        assert after["complete"] == before["complete"] + 1
        assert (after["commit"]["sha"], after["changed"]) == (commit, ["firstbitlow"])
        assert app.json("functions/firstbitlow")["merged_pulls"] == [pull.number]
        assert app.json("pulls") == []


def test_the_list_follows_edits_and_closings(app):
    repo = app.install(UPSTREAM, BASE)
    older, newer = open_pull(app, repo), open_pull(app, repo)
    assert [pull["number"] for pull in app.json("pulls")] == [newer.number, older.number]
    older.edit(title="[HLSL] Another title")
    app.settle()
    assert [pull["title"] for pull in app.json("pulls")] == [newer.title, "[HLSL] Another title"]
    older.close()
    app.settle()
    assert set(app.json("functions/firstbitlow")["in_review"].values()) == {newer.number}
    newer.close()
    app.settle()
    assert status_of(app.page(), "firstbitlow") == "not started"


def test_many_open_pull_requests_come_in_pages(app):
    repo = app.install(UPSTREAM, BASE)
    record = app.store.pulls.get(repo.id, open_pull(app, repo).number)
    for number in range(2, 121):
        app.store.pulls.save(replace(record, number=number))
    path, numbers = ["/pulls"], []
    while path:
        page = app.page(path[0])
        assert len(page.all(kind="pull")) <= PULLS_A_PAGE
        numbers += [card["id"] for card in page.all(kind="pull")]
        path = [link for link in page.addresses() if "before=" in link]
    assert numbers == [f"pull-{number}" for number in range(120, 0, -1)]


def test_the_rules_count_what_was_fixed_and_ignored(app):
    def counts():
        cells = app.page("/rules").one("tr", id="dxil-op-class").all(data_outcome=True)
        return {cell["data-outcome"]: cell.text for cell in cells if cell.text != "0"}

    repo = app.install(UPSTREAM, BASE)
    faulty = with_wrong_class(flawed_llvm())
    fixed, ignored = open_pull(app, repo, faulty), open_pull(app, repo, faulty)
    assert counts() == {"open": "2"}
    fixed.push(difference(faulty, flawed_llvm()))
    ignored.comment("/hlsl-check ignore dxil-op-class It is meant.", author=repo.owner)
    app.settle()
    assert counts() == {"fixed": "1", "ignored": "1"}


def test_only_a_relevant_push_is_scanned_and_only_what_it_changed_is_read(app, github):
    repo = app.install(UPSTREAM, BASE)
    assert app.json("summary")["commit"]["sha"] == repo.branches["main"]
    test = {LACKING_TEST: small_llvm()[LACKING_TEST]}
    github.requests.clear()
    repo.push({"mlir/README.md": "Not ours\n"})
    repo.push(test, branch="users/alice/work")
    app.settle()
    assert github.requests == []

    commit = repo.push(test)
    app.settle()
    assert app.json("summary")["commit"]["sha"] == commit
    assert status_of(app.page(), "rcp") == "complete"
    asked = " ".join(request.path + request.body.decode() for request in github.requests)
    blobs = re.findall(r'(?:expression: \\"|/blobs/)([0-9a-f]{40})\b(?!:)', asked)
    assert blobs == [repo.git.find(f"{commit}:{LACKING_TEST}").sha]


def test_a_push_that_changes_no_state_moves_the_commit_but_adds_no_point(app):
    repo = app.install(UPSTREAM, BASE)
    path = "llvm/lib/Target/DirectX/DXIL.td"
    commit = repo.push({path: f"// A comment.\n{BASE[path]}"})
    app.settle()
    assert app.json("summary")["commit"]["sha"] == commit
    assert len(app.json("history")) == 1


def test_the_audit_survives_a_faulty_config(app):
    repo = app.install(UPSTREAM, BASE)
    repo.push({CONFIG_PATH: "[[["} | difference(BASE, flawed_llvm()))
    app.settle()
    assert status_of(app.page(), "firstbitlow") == "complete"
    assert "The config has a mistake" in app.page("/audit").text


@pytest.mark.parametrize(("ending", "encoding"), [("oops", "utf-8"), ("", "utf-16")])
def test_the_audit_goes_by_what_the_config_means(app, ending, encoding):
    repo = app.install(UPSTREAM, flawed_llvm())
    app.settle()
    rule = app.json("audit")[0]["rule"]
    repo.push({CONFIG_PATH: f'rules.{rule} = "off"\n{ending}'.encode(encoding)})
    app.settle()
    assert rule not in {finding["rule"] for finding in app.json("audit")}


def test_another_release_scans_again(app):
    repo = app.install(UPSTREAM, BASE)
    scans = app.store.scans
    scans.save(repo.id, replace(scans.snapshot(repo.id), guides={}), "0.0.1")
    assert app.json("summary")["next"] == []
    app.store.queue.add(JobKey(Kind.DASHBOARD))
    app.settle()
    assert "rcp" in app.json("summary")["next"]


def test_issue_links_are_learnt_from_upstream(app, github):
    def issue_of(function):
        return app.json(f"functions/{function}")["issue_url"]

    first, second, *_ = (name for name, facts in functions().items() if not facts.issue)
    upstream = github.create_repository(UPSTREAM, {"README.md": "LLVM\n"})
    issue = checklist_issue(upstream, first, 300_001)
    duplicate = checklist_issue(upstream, "firstbitlow", 90_000)
    shipped = checklist_issue(upstream, "firstbitlow", 99_116)
    issue.labels = duplicate.labels = shipped.labels = ["HLSL"]
    checklist_issue(upstream, second, 300_003)  # Anyone can open one, but not label it.
    app.install(FORK, BASE)
    assert issue_of(first) == "https://github.com/llvm/llvm-project/issues/300001"
    assert issue_of(first) in app.page().one("tr", data_name=first).addresses()
    assert issue_of("firstbitlow").endswith("/99116")
    assert issue_of(second) is None

    issue.title, issue.body = "Something else", "No checklist."
    issue.updated_at = datetime.now(UTC) + timedelta(minutes=1)
    app.store.queue.add(JobKey(Kind.DASHBOARD))
    app.settle()
    assert issue_of(first) is None
