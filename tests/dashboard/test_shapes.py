"""Shapes and overloads on the pages, in the CSV and in the API."""

import csv
import io
from dataclasses import replace

import pytest

from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.links import Links
from hlsl_check.dashboard.origin import Origin
from hlsl_check.dashboard.pages import Frame, Pages
from hlsl_check.dashboard.rows import Pull
from hlsl_check.history.shapes import support_of
from hlsl_check.history.snapshot import Snapshot
from hlsl_check.history.status import progress_with
from hlsl_check.model import OverloadCell, Review, Shape, State
from hlsl_check.report.json import as_data
from tests.dashboard.reading import parse, shapes_in, status_of
from tests.dashboard.world import UPSTREAM
from tests.support.llvm import edited, small_llvm
from tests.support.pulls import difference

DONE = OverloadCell("float", Shape.MATRIX, State.DONE, "", is_declared=True, is_tested=True)
UNTESTED = replace(DONE, state=State.PARTIAL, is_tested=False)
SOME_SIZES = replace(DONE, state=State.PARTIAL, missing_sizes=("2x3",))
REFUSED = replace(DONE, state=State.WRONG)
MISSING = OverloadCell("half", Shape.MATRIX, State.MISSING, "")
LEFT_OUT = replace(MISSING, state=State.NOT_NEEDED)
UNREAD = replace(MISSING, state=State.UNKNOWN, is_declared=None)


@pytest.mark.parametrize(
    ("cells", "support"),
    [
        ([DONE, LEFT_OUT], "done"),
        ([DONE, UNTESTED, LEFT_OUT], "declared"),
        ([DONE, MISSING], "incomplete"),
        ([SOME_SIZES], "incomplete"),
        ([MISSING, LEFT_OUT], "missing"),
        ([DONE, REFUSED, MISSING], "wrong"),
        ([UNTESTED, UNREAD], "unknown"),
        ([DONE, UNREAD], "unknown"),
        ([LEFT_OUT], "not-needed"),
    ],
)
def test_a_shape_has_one_state(cells, support):
    assert support_of(cells) == support


def test_the_page_the_csv_and_the_api_have_the_same_shapes(shown):
    listed = {each["name"]: each["shapes"] for each in shown.json("functions")["intrinsics"]}
    assert (listed["sin"]["vector"], listed["sin"]["matrix"]) == ("declared", "missing")
    page = shown.page()
    for name in ("sin", "any", "cross", "WaveGetLaneIndex"):
        assert shapes_in(page, name) == [listed[name].get(shape, "") for shape in Shape]
    rows = {r["function"]: r for r in csv.DictReader(io.StringIO(shown.get("/functions.csv").text))}
    assert list(rows["sin"])[-6:] == ["commit", *Shape, "lacking_overloads"]
    assert rows["sin"]["lacking_overloads"] == "matrices and long vectors of half and float"
    for name, row in rows.items():
        assert {shape: row[shape] for shape in Shape if row[shape] != "n/a"} == listed[name]
    for shape, totals in shown.json("summary")["by_shape"].items():
        states = [each.get(shape) for each in listed.values()]
        assert totals["functions"] == {name: states.count(name) for name in totals["functions"]}
        assert totals["functions"] == shown.json("history")[-1]["shapes"][shape]


def test_the_api_has_overloads_as_the_command_line_does(shown, past):
    review = shown.store.scans.snapshot(past.upstream.id).review
    printed = {each["name"]: each["overloads"] for each in as_data(review)["intrinsics"]}
    assert shown.json("functions/sin")["overloads"] == printed["sin"] != []


def test_a_finished_function_has_its_grid_and_a_plan_but_no_rank(shown):
    page = shown.page("/functions/sin")
    assert "Lacks overloads for matrices and long vectors" in page.one(kind="name").text
    rows = page.one("table", "overloads").one("tbody").all("tr")
    labels = {row.one("th").text: [each.text for each in row.all(kind="marked")] for row in rows}
    assert labels["half"][1:] == ["untested", "missing", "missing"]
    details = page.one(id="overload-half-vector")
    assert [each.text for each in details.all("dt")] == [
        "Sema",
        "Intrinsic",
        "DXIL op",
        "Codegen test",
    ]
    assert [each.text for each in details.all("dd")][1:] == [
        "accepts it",
        "accepts it",
        "none found",
    ]
    assert "HLSLIntrinsics.td" in details.all("a")[0]["href"]
    assert not page.one(id="overload-half-matrix").all("dd")
    assert "Matrices of half and float" in page.one(aria_labelledby="plans").text
    answer = shown.json("functions/sin")
    assert (answer["guide"], answer["overload_plans"][0]["shapes"]) == (None, ["matrix"])
    assert "sin" not in shown.json("summary")["next"]


def test_a_pull_request_that_adds_overloads_is_shown_as_that_and_then_as_history(app):
    record = '"__builtin_elementwise_sin"> {\n'
    sizes = "def Mat2x2 : MatDim<2, 2>;\nclass HLSLBuiltin<"
    base = edited(small_llvm(), "HLSLIntrinsics.td", "class HLSLBuiltin<", sizes)
    head = edited(base, "HLSLIntrinsics.td", record, f"{record}  let VaryingMatDims = [Mat2x2];\n")
    repo = app.install(UPSTREAM, base)
    pull = repo.open_pull(difference(base, head), "[HLSL] Add matrix support to sin")
    app.settle()
    function = app.page("/functions/sin")
    for text in (
        app.page("/pulls").one(kind="pull").text,
        function.one(aria_labelledby="pulls").text,
    ):
        assert "Adds matrices of half and float. Matrix overloads partial." in text
        assert "Matrix checklist:" in text
        assert "of 12" not in text
    assert f"#{pull.number} is open and adds matrices" in function.one(kind="taken").text
    page = app.page()
    assert status_of(page, "sin") == "complete"
    assert shapes_in(page, "sin")[2] == f"missing, in review in #{pull.number}"
    (answer,) = app.json("pulls")
    assert answer["adds_shapes"] == {"sin": ["matrix"]}
    stored = app.store.pulls.get(repo.id, pull.number).review
    (printed,) = as_data(stored)["intrinsics"]
    assert printed["about_overloads"]
    assert printed["matrix_steps"]
    assert answer["intrinsics"][0] | {"settled": 12} == printed

    pull.merge()
    app.settle()
    point = app.json("history")[-1]
    assert (point["changed"], point["changed_shapes"], point["is_rescan"]) == ([], ["sin"], False)
    assert point["shapes"]["matrix"]["incomplete"] == 1
    latest = app.page("/functions/sin").one(aria_labelledby="history").all("li")[0]
    assert latest.text.endswith("Matrices: incomplete.")


def test_a_lost_overload_is_no_work_in_review_and_its_reason_stays_text():
    finished = replace(progress_with((State.DONE,) * 12), name="sin")
    present = replace(finished, overloads=(replace(DONE, reason="<b id=x>`<i id=y>`"),))
    lost = replace(MISSING, element="float", in_change=True)
    proposed = replace(finished, overloads=(lost,), is_about_overloads=True)
    pull = Pull(7, "Tidy up", "alice", False, "a" * 40, Review((proposed,)))
    origin = Origin("team/llvm", "main", "https://github.com/team/llvm")
    board = Board(origin, Snapshot(None, Review((present,))), pulls=[pull])
    page = parse(Pages(board, Frame(Links(), is_app=True)).function(board.rows["sin"]))
    assert "Loses matrices of float." in page.one(aria_labelledby="pulls").text
    assert "<b id=x><i id=y>" in page.one(id="overload-float-matrix").text
    assert board.rows["sin"].shapes_in_review == {}
