from datetime import UTC, date, datetime, timedelta

import pytest

from hlsl_check.config import CONFIG_PATH
from hlsl_check.dashboard import backfill as backfill_module
from hlsl_check.dashboard.backfill import CheckoutHistory
from hlsl_check.dashboard.chart import draw_chart, draw_shapes
from hlsl_check.history.entries import entries_for, spliced, states_after
from hlsl_check.history.snapshot import Commit
from hlsl_check.history.timeline import events_of, function_points
from hlsl_check.model import Shape
from hlsl_check.server.dashboard.local import LocalSource
from tests.dashboard.reading import parse
from tests.dashboard.world import FORK, UPSTREAM, flawed_llvm
from tests.support.checkout import Checkout
from tests.support.pulls import difference
from tests.support.server import environment_for

START = datetime(2024, 1, 1, 12, tzinfo=UTC)
NONE, HALF, ALL = "m" * 12, "d" * 6 + "m" * 6, "d" * 12
FAULTY = "d" * 11 + "e"


def entries(*revisions):
    """Each is a day and the states on it."""
    commits = (Commit(f"{day}", START + timedelta(day), "") for day, _ in revisions)
    return list(entries_for(zip(commits, (states for _, states in revisions), strict=True)))


@pytest.fixture
def with_history(tmp_path, monkeypatch):
    """`countbits` comes in February and `firstbitlow` in April."""
    trees = [flawed_llvm("firstbitlow", "countbits"), flawed_llvm("firstbitlow"), flawed_llvm()]
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-01-15T12:00:00Z")
    checkout = Checkout(tmp_path / "llvm-project", trees[0])
    changes = [difference(*trees[:2]), {"mlir/README.md": "Not ours\n"}, difference(*trees[1:])]
    for month, files in enumerate(changes, 2):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2024-{month:02}-15T12:00:00Z")
        checkout.commit(files, f"Month {month}")
    return checkout


@pytest.fixture
def backfill(app, run, github, tmp_path, monkeypatch):
    for name, value in environment_for(github, tmp_path).items():
        monkeypatch.setenv(name, value)
    return lambda name, checkout, *more, **status: run(
        "backfill", name, "--repo", checkout.root, *more, **status
    )


def test_a_site_has_the_history_of_its_checkout(with_history, run, tmp_path):
    out = tmp_path / "site"
    run("dashboard", "--repo", with_history.root, "--out", out, "--history", "2024-03-01")
    dots = parse((out / "index.html").read_text(encoding="utf-8")).all("circle")
    assert [dot.text.split(",")[0] for dot in dots] == ["15 Feb 2024", "15 Apr 2024"]
    assert "Month 4" in (out / "functions/firstbitlow.html").read_text(encoding="utf-8")
    assert with_history.git("status", "--porcelain") == b""


def test_backfill_adds_the_past_and_keeps_later_scans(app, backfill, with_history):
    repo = app.install(UPSTREAM, with_history.root)
    repo.push({"llvm/test/CodeGen/DirectX/sin.ll": None})
    with_history.commit({"llvm/test/CodeGen/DirectX/any.ll": None}, "Never pushed")
    app.settle()
    assert len(app.json("history")) == 2
    assert backfill(UPSTREAM, with_history) == "The history has 4 points.\n"
    points = app.json("history")
    assert [each["changed"] for each in points[1:]] == [["countbits"], ["firstbitlow"], ["sin"]]
    assert [each["complete"] - points[0]["complete"] for each in points] == [0, 1, 2, 1]
    backfill(UPSTREAM, with_history, "--since", "2024-03-01")
    assert app.json("history") == points


def test_backfill_refuses_a_checkout_of_something_else(app, backfill, with_history):
    assert f"not installed on {FORK}" in backfill(FORK, with_history, status=2)
    app.install(FORK, flawed_llvm())
    assert "has no scanned commit" in backfill(FORK, with_history, status=2)
    assert len(app.json("history")) == 1


def test_points_follow_reverts_removals_and_wrong_clocks():
    history = entries(
        (0, {"a": NONE, "b": HALF}),
        (1, {"a": NONE, "b": HALF}),
        (5, {"a": ALL, "b": HALF}),
        (3, {"a": HALF}),
    )
    points = [
        ((p.at - START).days, p.complete, p.partial, p.total) for p in function_points(history)
    ]
    assert points == [(0, 0, 1, 2), (5, 1, 1, 2), (5, 0, 1, 1)]
    assert states_after(history) == {"a": HALF}


def test_a_splice_keeps_what_lies_before_and_after_it():
    stored = entries((0, {"a": NONE}), (9, {"a": ALL}), (12, {"a": ALL, "b": ALL}))
    merged = spliced(stored, entries((4, {"a": HALF}), (8, {"a": ALL})), covered=2)
    assert [entry.commit.sha for entry in merged] == ["0", "4", "8", "12"]
    assert states_after(merged) == states_after(stored)


@pytest.mark.parametrize("days", [0, 0.01, 1, 2, 6, 45, 75, 100, 400, 1100, 20_000])
def test_a_chart_of_any_span_fills_its_box_and_has_labels(days):
    points = function_points(
        entries((0, {"a": NONE, "b": HALF}), (days / 2, {"a": ALL, "b": HALF}))
    )
    chart = draw_chart(points, START + timedelta(days))
    assert chart.dots[0].x == 0
    assert [dot.y for dot in chart.dots] == [100, 50]
    assert 2 <= len({tick.label for tick in chart.time_ticks}) == len(chart.time_ticks) <= 6
    assert all(0 <= tick.position <= 100 for tick in chart.time_ticks)


def rescanned(history, day, states):
    revision = (Commit(f"{day}", START + timedelta(day), ""), states)
    return history + entries_for([revision], history, is_rescan=True)


def test_a_wrong_step_takes_a_function_from_complete():
    history = rescanned(entries((0, {"a": ALL, "b": HALF})), 0, {"a": FAULTY, "b": HALF})
    points = [(p.complete, p.wrong, p.started, p.is_rescan) for p in function_points(history)]
    assert points == [(1, 0, 2, False), (0, 1, 2, True)]


@pytest.mark.parametrize(
    ("filled", "covered", "expected"),
    [
        # All of it is judged anew, so the error is where it came in.
        ([(0, NONE), (4, FAULTY)], 4, [("0", False), ("4", False)]),
        # Commit 5 only happens to be the first that the new release judged.
        ([(5, FAULTY)], 4, [("0", False), ("4", False), ("5", True)]),
        # Commit 9 did not mend it: the old release judged that one.
        ([(0, NONE), (4, FAULTY)], 2, [("0", False), ("4", False), ("9", True), ("9", True)]),
    ],
)
def test_a_splice_blames_no_commit_for_a_change_of_release(filled, covered, expected):
    stored = entries((0, {"a": NONE}), (4, {"a": ALL}), (9, {"a": HALF}))
    stored = rescanned(stored, 9, {"a": FAULTY})
    new = entries(*((day, {"a": letters}) for day, letters in filled))
    merged = spliced(stored, new, covered)
    assert [(entry.commit.sha, entry.is_rescan) for entry in merged] == expected
    assert states_after(merged) == {"a": FAULTY}


def test_a_served_checkout_has_the_history_of_the_commit_that_is_checked_out(
    with_history, monkeypatch
):
    checkout = with_history
    source = LocalSource(checkout.root, CheckoutHistory(checkout.root, date(2000, 1, 1)))

    def subjects():
        return [entry.commit.subject for entry in source.view(None, None).board.history]

    checkout.commit({"llvm/test/CodeGen/DirectX/any.ll": None}, "Lose a test")
    checkout.commit({CONFIG_PATH: '[rules]\ndxil-op-class = "off"\n'}, "Turn a rule off")
    checkout.commit({"README.md": "Typo\n"}, "Fix the README")
    whole = ["Base", "Month 2", "Month 4", "Lose a test", "Turn a rule off"]
    assert subjects() == whole
    monkeypatch.delattr(backfill_module, "_trace")  # Nothing is traced twice.
    checkout.git("switch", "--quiet", "--detach", "HEAD~4")
    assert subjects() == whole[:2]
    checkout.git("switch", "--quiet", "main")
    checkout.write({"llvm/test/CodeGen/DirectX/sin.ll": None})
    assert subjects() == whole


def test_shapes_that_were_not_measured_are_no_zero_and_no_commits_work():
    history = entries(
        (0, {"a": ALL, "b": ALL}),
        (5, {"a": ALL + "dlm-", "b": ALL + "----"}),
        (8, {"a": ALL + "dld-", "b": ALL + "----"}),
    )
    points = function_points(history)
    assert [point.declaring(Shape.MATRIX) for point in points] == [None, 0, 1]
    assert [point.is_rescan for point in points] == [False, True, False]
    assert [(p.with_changed_steps, p.with_changed_shapes) for p in points[1:]] == [
        ([], []),
        ([], ["a"]),
    ]
    gain, measured, _ = events_of("a", history)
    assert (gain.changed_shapes, gain.first_shapes) == ({"matrix": "done"}, {})
    assert (measured.changed_shapes, measured.first_shapes["vector"]) == ({}, "declared")
    assert len(events_of("b", history)) == 1
    chart = draw_shapes(points, START + timedelta(10))
    assert (chart.gaps, chart.lines[Shape.MATRIX]) == ([(0, 50)], "M50 100H80V98H100")
    assert draw_shapes(points[:1], START) is None


def test_a_backfill_that_ends_among_old_entries_leaves_a_gap_in_the_shapes():
    stored = entries((0, {"a": NONE}), (2, {"a": HALF}), (4, {"a": ALL}), (6, {"a": ALL + "dd--"}))
    points = function_points(spliced(stored, entries((0, {"a": NONE + "mm--"})), covered=1))
    assert [point.is_rescan for point in points] == [False, True, False, True]
    chart = draw_shapes(points, START + timedelta(10))
    assert (chart.gaps, chart.lines[Shape.SCALAR]) == ([(20, 60)], "M0 100H20M60 98H100")
