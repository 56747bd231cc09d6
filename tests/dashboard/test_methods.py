"""Methods on the pages, in the CSV, in the API and in the history."""

import csv
import io
import json
import re
from datetime import date

from hlsl_check.cli.history import read_history
from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.links import Links
from hlsl_check.dashboard.origin import Origin
from hlsl_check.dashboard.pages import Frame, Pages
from hlsl_check.dashboard.site import write_site
from hlsl_check.dashboard.snapshot import take_snapshot
from hlsl_check.history.entries import entries_for, spliced
from hlsl_check.history.timeline import method_points
from hlsl_check.model import Review
from hlsl_check.reference.methods import methods
from hlsl_check.report.json import as_data
from hlsl_check.source.tree import MemoryTree
from hlsl_check.store.scans import _SNAPSHOT
from tests.dashboard.methods import (
    ALL,
    GATHER,
    HALF,
    OF_OWN_TYPE,
    OWN,
    SAMPLE,
    SUBSCRIPT,
    method,
    snapshot,
)
from tests.dashboard.reading import parse
from tests.dashboard.test_site import assert_links_resolve, read
from tests.support.checkout import Checkout
from tests.support.llvm_methods import llvm_with_methods

TOTAL = len(methods()) + 2


def cells_of(page):
    links = page.all("a", data_name=True)
    return {link["data-name"]: link["class"].removeprefix("marked ") for link in links}


def test_the_page_the_csv_and_the_api_agree(with_methods):
    page = with_methods.page("/methods")
    cells = cells_of(page)
    assert {name: status for name, status in cells.items() if status != "not-started"} == {
        SUBSCRIPT: "complete",
        "Buffer::Load": "wrong",
        GATHER: "in-review",
        **dict.fromkeys([SAMPLE, OWN, OF_OWN_TYPE], "partial"),
    }
    assert page.one(id="totals").text == f"1 of {TOTAL} methods are complete"
    assert {one["name"]: one["status"] for one in with_methods.json("methods")["methods"]} == cells
    lines = csv.DictReader(io.StringIO(with_methods.get("/methods.csv").text))
    rows = {row["method"]: row for row in lines}
    assert {name: row["status"] for name, row in rows.items()} == cells
    assert rows[SAMPLE]["lacking_overloads"].split("; ") == list(methods()[SAMPLE].signatures[1:])
    assert rows[GATHER]["pull_requests"] == "#7"
    assert with_methods.json("summary")["methods"]["functions"]["partial"] == 3


def test_each_cell_is_under_its_type_and_beside_its_method(with_methods):
    page = with_methods.page("/methods")
    placed = {}
    for table in page.all("table", "methods"):
        types = [head.text for head in table.all("th", "step")]
        for row in table.one("tbody").all("tr"):
            for type_name, cell in zip(types, row.all("td"), strict=True):
                for link in cell.all("a"):
                    assert link["data-name"] == f"{type_name}::{row.one('th').text}"
                    placed[link["data-name"]] = table["aria-labelledby"]
    assert len(placed) == TOTAL
    assert [placed[name] for name in (SAMPLE, OWN, OF_OWN_TYPE)] == ["textures", "buffers", "other"]


def test_a_complete_method_that_lacks_overloads_says_so():
    board = Board(Origin("llvm"), snapshot(1, {SAMPLE: ALL, SUBSCRIPT: ALL, GATHER: HALF}))
    page = parse(Pages(board, Frame(Links())).methods())
    assert page.one("a", "lacks")["title"] == f"{SAMPLE}: complete, lacks overloads"
    assert page.one("a", data_name=GATHER).text == "6"


def test_a_method_has_a_page(with_methods):
    page = with_methods.page(f"/methods/{SAMPLE}")
    overloads = page.one(aria_labelledby="overloads")
    first, *others = (item.text for item in overloads.all("li") if item.all("p"))
    place = "clang/lib/Sema/Types.cpp:40 addIt"
    assert first == f"{methods()[SAMPLE].signatures[0]} done It is tested. {place}"
    assert all(text.endswith("missing It is not declared.") for text in others)
    assert f"Lacks {len(others)} of {len(others) + 1} overloads" in page.text
    assert "OpImageSampleImplicitLod" in page.one(kind="facts").text
    assert "../methods/RWBuffer::operator%5B%5D" in page.one(kind="guide").addresses()
    assert not page.all("table", "overloads")
    assert "DXC has no such method" in with_methods.page(f"/methods/{OWN}").text


def test_the_api_has_a_method_as_the_command_line_does(with_methods):
    (expected,) = as_data(Review(methods=(method(SAMPLE, HALF),)))["methods"]
    answer = with_methods.json("methods/texture2d::sample")
    for key in ("name", "settled", "steps", "signatures", "overloads"):
        assert answer[key] == expected[key]
    assert answer["guide"]["sibling"]["name"] == SUBSCRIPT
    assert "no such method" in with_methods.json("methods/Buffer::No", status=404)["detail"]
    assert "/api/methods" in with_methods.json(f"functions/{SAMPLE}", status=404)["detail"]
    assert "/api/functions" in with_methods.json("methods/sin", status=404)["detail"]
    assert "complete" in with_methods.get("/badge.svg", function=SUBSCRIPT).text


def test_findings_and_pull_requests_lead_to_methods(with_methods):
    assert "methods/Buffer::Load" in with_methods.page("/audit").addresses()
    assert "Mend it." in with_methods.page("/methods/Buffer::Load").text
    pull = with_methods.page("/pulls").one(id="pull-7")
    assert f"methods/{GATHER}" in pull.addresses()
    assert "Adds 6 steps. Declares 1 overload." in pull.text
    page = with_methods.page(f"/methods/{GATHER}")
    assert page.one(aria_labelledby="overloads").text.count("in review in #7") == 1
    (answer,) = with_methods.json("pulls")
    assert (answer["intrinsics"], answer["methods"][0]["name"]) == ([], GATHER)
    assert (len(answer["adds"][GATHER]), answer["adds_shapes"][GATHER]) == (6, [])
    assert with_methods.json(f"methods/{GATHER}")["open_pulls"] == [7]


def test_the_overview_keeps_to_functions(with_methods):
    page = with_methods.page()
    assert page.one(id="totals").text == "1 of 1 functions are complete"
    assert len(page.all("circle", "point")) == 1
    assert "::" not in page.text
    assert with_methods.json("summary")["by_shape"] is None


def test_to_begin_measuring_methods_changes_none(with_methods):
    keys = ("total", "changed", "changed_methods", "is_rescan")
    history = with_methods.json("history")
    assert [[point[key] for key in keys] for point in history] == [
        [1, ["sin"], [], False],
        [1, [], [], True],
        [1, [], [SAMPLE], False],
    ]
    counts = {"complete": 1, "wrong": 1, "partial": 3, "total": TOTAL}
    assert [point["methods"] for point in history] == [None, counts | {"partial": 2}, counts]
    (latest,) = with_methods.page("/methods").one(aria_labelledby="latest").all("li")
    assert latest.text.endswith(f"Day 2 {SAMPLE}")
    page = with_methods.page(f"/methods/{SAMPLE}")
    change, first = page.one(aria_labelledby="history").all("li")
    assert change.text.endswith("Day 2 6 of 12 6 steps changed.")
    assert first.text.endswith("0 of 12 First seen.")


def test_a_back_fill_before_scans_without_methods_loses_none():
    def history(*snapshots):
        return entries_for((each.commit, each.states) for each in snapshots)

    stored = history(snapshot(3, None), snapshot(4, {SAMPLE: ALL}))
    filled = history(snapshot(1, {}), snapshot(2, {SAMPLE: HALF}))
    merged = spliced(stored, filled, covered=0)
    points = [(p.started, p.with_changed_steps, p.is_rescan) for p in method_points(merged)]
    assert points == [(0, [], False), (1, [SAMPLE], False), (0, [], True), (1, [], True)]


def test_a_checkouts_history_has_the_commit_that_tests_a_method(tmp_path):
    files = llvm_with_methods()
    tests = {
        path: text
        for path, text in files.items()
        if "IncrementCounter(" in text and "/test/" in path
    }
    checkout = Checkout(tmp_path, {path: files[path] for path in files.keys() - tests.keys()})
    checkout.commit(tests, "Test the counter")
    first, second = method_points(read_history(checkout.root, date(2000, 1, 1)))
    assert first.with_changed_steps == []
    assert "RWStructuredBuffer::IncrementCounter" in second.with_changed_steps
    assert second.complete > first.complete


def test_a_scan_plans_the_methods_that_are_left():
    board = Board(Origin("llvm"), take_snapshot(MemoryTree(llvm_with_methods()), None, ""))
    assert board.guide_of(SUBSCRIPT) is None
    assert not any("::" in guide.name for guide in board.next_functions)
    row = board.in_full(board.method_rows["TextureCube::Sample"])
    page = parse(Pages(board, Frame(Links())).function(row))
    assert "Learn from Texture2D" in page.one(aria_labelledby="guide").text


def test_a_method_that_nobody_has_begun_is_cheap_to_store():
    stored = _SNAPSHOT.dump_json(snapshot(1, {}))
    assert len(stored) < 250 * len(methods())
    assert _SNAPSHOT.validate_json(stored) == snapshot(1, {})


def test_the_static_site_has_a_page_for_each_on_any_disk(tmp_path):
    taken = snapshot(1, {SAMPLE: HALF, OWN: ALL})
    write_site(Board(Origin("llvm-project"), taken), tmp_path)
    assert_links_resolve(tmp_path)
    files = [file.name for file in (tmp_path / "methods").iterdir()]
    assert len(files) == len(methods()) + 1
    assert all(re.fullmatch(r"[\w-]+\.html", name) for name in files)
    index = read(tmp_path / "methods.html")
    for name in (SUBSCRIPT, OWN, "Buffer::Load"):
        assert read(tmp_path / index.one("a", data_name=name)["href"]).one("h1").text == name
    assert len(json.loads((tmp_path / "audit.json").read_bytes())["methods"]) == len(files)
