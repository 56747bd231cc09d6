"""Wrong steps and removals on the pages, from reviews that are put into the store by hand."""

import csv
from datetime import UTC, datetime

import pytest

from hlsl_check.guide.model import Guide, Task
from hlsl_check.history.snapshot import Commit, Snapshot
from hlsl_check.history.status import steps_added
from hlsl_check.model import Review, State, StepId
from hlsl_check.store.pulls import PullRecord, PullState
from hlsl_check.store.repositories import Repository
from tests.dashboard.reading import grid_of, status_of
from tests.dashboard.world import UPSTREAM, running_app
from tests.support.browser import new_visitor, serious_violations
from tests.support.reviews import finding, progress, regression

OP = StepId.DXIL_OP


@pytest.fixture
def faulty(github, tmp_path):
    """The op of `sin` has turned wrong. Pull requests add `tan`, remove `cos` and break `abs`."""
    others = (
        progress("abs"),
        progress("cos"),
        progress("tan", dict.fromkeys(StepId, State.MISSING)),
    )
    before = Review((*others, progress("sin")))
    after = Review((*others, progress("sin", {OP: State.WRONG})), (finding(functions=("sin",)),))
    guides = {"sin": Guide("sin", tasks=(Task(OP, State.WRONG, "Use `unary`."),))}
    deleted = regression(text="<b id=injected>", is_file_deleted=True, path="test/abs.ll", line=1)
    pulls = [
        Review((progress("tan", {OP: State.WRONG}, in_change=StepId),), (finding(),)),
        Review(removed=("cos",)),
        Review((), (deleted,)),
    ]
    with running_app(github, tmp_path, jobs=0) as app:
        store = app.store
        store.repositories.put(Repository(1, UPSTREAM, 10, False, "main"))
        for month, review in enumerate([before, after], 1):
            commit = Commit(f"{month}" * 40, datetime(2025, month, 1, tzinfo=UTC), "A change")
            store.scans.save(1, Snapshot(commit, review, guides), "1")
        for number, review in enumerate(pulls, 1):
            store.pulls.save(
                PullRecord(1, number, "Work", "al", PullState.OPEN, False, "c", review)
            )
        yield app


def test_the_overview_and_the_function_page_show_a_wrong_step(faulty):
    page = faulty.page()
    assert (status_of(page, "sin"), grid_of(page)["sin"][7]) == ("wrong", "wrong")
    assert page.one(id="totals").text == "2 of 4 functions are complete"
    assert "1 wrong" in page.one(kind="counts").text
    assert "To mend sin" in page.one("aside").text
    function = faulty.page("/functions/sin")
    assert function.one(id="status").text == "wrong 11 of 12 steps"
    node = function.one(kind="node", data_step=OP)
    assert node.text.endswith("wrong sin llvm/lib/Target/DirectX/DXIL.td:8")
    assert "Wrong: Use unary." in function.one(kind="guide").text
    assert "DXIL op or expansion: wrong." in function.one(aria_labelledby="history").text


def test_the_exports_count_it(faulty):
    summary = faulty.json("summary")["totals"]
    assert (summary["functions"]["wrong"], summary["functions"]["complete"]) == (1, 2)
    assert [area["wrong"] for area in summary["areas"].values()] == [0, 1, 0]
    assert [(one["complete"], one["wrong"]) for one in faulty.json("history")] == [(3, 0), (2, 1)]
    *_, row = csv.DictReader(faulty.get("/functions.csv").text.splitlines())
    assert (row["status"], row["settled"], row["dxil-op"]) == ("wrong", "11", "wrong")
    assert "<title>sin: wrong</title>" in faulty.get("/badge.svg", function="sin").text
    assert "wrong" in faulty.page("/api/docs").one(id="State").text


def test_pull_requests_show_wrong_steps_and_removals(faulty):
    breaking, removing, adding = faulty.page("/pulls").all(kind="pull")
    assert len(adding.all(kind="wrong")) == 1
    assert "cos Removed." in removing.text
    assert "abs.ll (deleted)" in breaking.text
    assert breaking.one("pre").text == "<b id=injected>"
    assert not any("/blob/" in address for address in breaking.addresses())
    assert [pull["removed"] for pull in faulty.json("pulls")] == [[], ["cos"], []]
    assert "Removes it." in faulty.page("/functions/cos").text
    assert faulty.json("functions/cos")["open_pulls"] == [2]


@pytest.mark.parametrize(
    ("present", "proposed", "is_added"),
    [
        (State.MISSING, State.WRONG, True),
        (State.WRONG, State.DONE, True),
        (State.WRONG, State.PARTIAL, True),
        (State.WRONG, State.WRONG, False),
        (State.PARTIAL, State.WRONG, False),
        (State.DONE, State.WRONG, False),
    ],
)
def test_mending_a_step_adds_it_and_spoiling_one_does_not(present, proposed, is_added):
    added = steps_added(progress("f", {OP: present}), progress("f", {OP: proposed}, [OP]))
    assert [step.id for step in added] == ([OP] if is_added else [])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_browser_filters_by_it_and_can_read_it(faulty, browser, scheme):
    page = new_visitor(browser, color_scheme=scheme)
    for query, names in (("status=wrong", ["sin"]), ("needs=dxil-op", ["tan", "sin"])):
        page.goto(f"{faulty.url}/?{query}")
        assert page.locator("#grid tbody th:visible").all_inner_texts() == names
    for path in ("/", "/functions/sin", "/pulls"):
        page.goto(faulty.url + path)
        assert serious_violations(page) == []
    assert page.errors == []
    page.context.close()
