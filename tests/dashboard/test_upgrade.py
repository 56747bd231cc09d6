"""The databases of earlier releases under this one."""

import re
from dataclasses import replace
from functools import partial

import pytest

from hlsl_check.history.letters import states_in
from hlsl_check.model import State
from hlsl_check.review import audit
from hlsl_check.server.dashboard import jobs
from hlsl_check.server.dashboard.jobs import RELEASE
from hlsl_check.server.tasks import Kind
from hlsl_check.store.queue import JobKey
from tests.dashboard import methods
from tests.dashboard.reading import status_of
from tests.dashboard.world import UPSTREAM, running_app
from tests.support.database import restore_released
from tests.support.llvm import small_llvm
from tests.support.server import wait_until

BAR, FOO = "ddnddddddddd", "dpnmmmmmmmmu"


@pytest.fixture
def upgraded(github, tmp_path, database_url):
    """With no worker, so that nothing is scanned again."""
    restore_released(database_url, "0002")
    with running_app(github, tmp_path, jobs=0, DATABASE_URL=database_url) as app:
        yield app


def test_all_that_was_stored_reads_back(upgraded):
    store = upgraded.store
    snapshot = store.scans.snapshot(1)
    assert (snapshot.commit.subject, snapshot.review.notes) == ("Add bar", ("A note.",))
    assert states_in(snapshot.review) == {"bar": BAR, "foo": FOO}
    (error,) = snapshot.review.findings
    assert (error.message, error.functions, error.removed_lines) == (
        "Use `binary`.",
        ("bar",),
        None,
    )
    guide = snapshot.guides["foo"]
    assert (guide.tasks[0].advice, guide.tasks[0].examples[0].symbol) == ("Add `Foo`.", "Bar")
    assert (guide.snippets[0].text, guide.sibling.name) == ("def Foo : Op<1>", "bar")
    assert [(one.commit.subject, one.changes, one.is_rescan) for one in store.scans.history(1)] == [
        ("Begin", {"bar": "m" * 12, "foo": "m" * 12, "gone": "d" * 12}, False),
        ("Add bar", {"bar": BAR, "foo": FOO, "gone": ""}, False),
    ]
    pulls = [(one.number, one.state, bool(one.review)) for one in store.pulls.find(1)]
    assert pulls == [(8, "open", False), (7, "open", True), (6, "merged", True)]
    assert states_in(store.pulls.get(1, 7).review) == {"foo": "ddnddddddddw"}
    outcomes = {"dxil-op-name": {"open": 1}, "dxil-op-class": {"fixed": 1}}
    assert store.pulls.outcomes_by_rule(1) == outcomes
    assert store.issue_links.by_function() == {"foo": 5}
    job = store.queue.claim()
    assert (job.key, job.head_sha) == (("pull", 1, 7), "c" * 40)


def test_every_page_shows_it(upgraded):
    found = upgraded.crawl(lambda address: not re.search(r"\?|/rules/|/methods/", address))
    paths = {address.removeprefix(upgraded.url) for address in found}
    assert {"/audit", "/pulls", "/rules", "/health", "/functions.csv", "/api/history"} <= paths
    page = upgraded.page()
    assert (status_of(page, "bar"), status_of(page, "foo")) == ("complete", "in review")
    assert len(page.all("circle", "point")) == 2
    assert "def Foo : Op<1>" in upgraded.page("/functions/foo").text
    assert "merged #6 Add bar" in upgraded.page("/functions/bar").text
    assert "Rename it." in upgraded.page("/pulls").text
    assert upgraded.json("functions/foo")["guide"]["obstacles"] == ["It lacks a type."]


def test_what_release_0_2_wrote_still_shows(github, tmp_path, database_url):
    restore_released(database_url, "0003")
    with running_app(github, tmp_path, jobs=0, DATABASE_URL=database_url) as app:
        page = app.page()
        assert (status_of(page, "bar"), status_of(page, "foo")) == ("wrong", "in review")
        assert "on main at bbbbbbbbbb" in page.one(kind="revision").text
        assert "The latest scan failed." in page.one(id="stale").text
        assert [point["is_rescan"] for point in app.json("history")] == [False, False, True]
        assert "merged #6 Add bar" in app.page("/functions/bar").text
        assert "gone Removed." in app.page("/pulls").one(id="pull-7").text
        assert "403 Forbidden given up" in app.page("/health").text

        app.store.queue.revive(10)
        assert app.store.queue.claim([Kind.SCAN]).attempt == 1
        snapshot = app.store.scans.snapshot(1)
        elsewhere = replace(snapshot, commit=replace(snapshot.commit, sha="e" * 40))
        app.store.scans.save(1, elsewhere, RELEASE, "next")
        assert app.json("functions/bar")["merged_pulls"] == []
        assert app.json("functions/foo")["open_pulls"] == []


def test_it_is_scanned_again_at_start_even_if_its_commit_is_gone(github, tmp_path, database_url):
    restore_released(database_url, "0002")
    repo = github.create_repository("team/llvm-project", small_llvm())
    repo.id = 1
    github.install(repo)
    with running_app(github, tmp_path, DATABASE_URL=database_url) as app:
        wait_until(lambda: app.store.scans.latest(1).release == RELEASE)
        points = [(one["commit"]["sha"], one["is_rescan"]) for one in app.json("history")]
    assert RELEASE != "0.1.0"
    assert points == [("a" * 40, False), ("b" * 40, False), (repo.branches["main"], True)]


def judged_otherwise(snapshot):
    """As if an earlier release had not found any step of `any`."""
    functions = []
    for progress in snapshot.review.intrinsics:
        if progress.name == "any":
            steps = tuple(replace(step, state=State.MISSING) for step in progress.steps)
            progress = replace(progress, steps=steps)
        functions.append(progress)
    return replace(snapshot, review=replace(snapshot.review, intrinsics=tuple(functions)))


@pytest.fixture
def scanned_earlier(app, monkeypatch):
    take_snapshot = jobs.take_snapshot
    with monkeypatch.context() as earlier:
        earlier.setattr(jobs, "RELEASE", "0.1.0")
        earlier.setattr(jobs, "take_snapshot", lambda *args: judged_otherwise(take_snapshot(*args)))
        return app.install(UPSTREAM, small_llvm())


def changes(app):
    return [(one["commit"]["sha"], one["changed"], one["is_rescan"]) for one in app.json("history")]


def test_a_rescan_is_not_shown_as_the_work_of_its_commit(app, scanned_earlier):
    commit = scanned_earlier.branches["main"]
    app.store.queue.add(JobKey(Kind.DASHBOARD))
    app.settle()
    assert changes(app)[1:] == [(commit, ["any"], True)]
    rescan, first = app.page("/functions/any").one(aria_labelledby="history").all("li")
    assert rescan.text.startswith(f"Rescanned at {commit[:10]} after hlsl-check")
    assert first.text.endswith("0 of 12 First seen.")


def test_a_push_during_the_upgrade_gets_only_its_own_changes(app, scanned_earlier):
    before = scanned_earlier.branches["main"]
    pushed = scanned_earlier.push({"llvm/test/CodeGen/DirectX/sin.ll": None})
    app.settle()
    assert changes(app)[1:] == [(before, ["any"], True), (pushed, ["sin"], False)]


@pytest.mark.parametrize("schema", ["0002", "0003"])
def test_old_rows_have_shapes_that_were_not_measured(github, tmp_path, database_url, schema):
    restore_released(database_url, schema)
    with running_app(github, tmp_path, jobs=0, DATABASE_URL=database_url) as app:
        page = app.page()
        assert page.one(id="shapes").text == "Shapes are not measured yet"
        assert not page.all("td", "shape") + page.all(id="shape-chart")
        assert app.json("summary")["by_shape"] is app.json("functions/bar")["shapes"] is None
        assert {point["shapes"] for point in app.json("history")} == {None}
        assert app.json("pulls")[0]["adds_shapes"] == {"foo": []}
        assert app.get("/functions.csv").text.splitlines()[1].endswith(',""' * 5)


def test_what_release_0_5_wrote_shows_with_methods_not_measured(github, tmp_path, database_url):
    restore_released(database_url, "0005")
    with running_app(github, tmp_path, jobs=0, DATABASE_URL=database_url) as app:
        assert app.json("functions/bar")["shapes"] == {"matrix": "done"}
        for path in ("/methods", "/methods/Buffer::Load"):
            assert "Methods are not measured yet" in app.page(path).text
        assert app.json("summary")["methods"] is None
        assert app.json("methods/Buffer::Load")["status"] == "unknown"
        assert app.json("pulls")[0]["methods"] == []
        assert '"Buffer::Load","unknown"' in app.get("/methods.csv").text

        app.store.scans.save(1, methods.snapshot(3, {}), "next")
        *earlier, rescan = app.json("history")
        assert {point["methods"] for point in earlier} == {None}
        assert (rescan["changed_methods"], rescan["is_rescan"]) == ([], True)
        assert rescan["methods"]["total"] > 500


def test_a_release_that_measures_shapes_scans_again_and_credits_no_commit(app, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(jobs, "RELEASE", "0.1.0")
        earlier.setattr("hlsl_check.dashboard.snapshot.audit", partial(audit, steps_only=True))
        commit = app.install(UPSTREAM, small_llvm()).branches["main"]
    app.store.queue.add(JobKey(Kind.DASHBOARD))
    app.settle()
    before, after = app.json("history")
    assert (before["shapes"], after["changed_shapes"]) == (None, [])
    assert changes(app)[1:] == [(commit, [], True)]
    assert after["shapes"]["matrix"]["missing"] > 0
    rescan, _ = app.page("/functions/sin").one(aria_labelledby="history").all("li")
    assert "Shapes first measured." in rescan.text
    assert rescan.text.endswith("Matrices: missing. Long vectors: missing.")
