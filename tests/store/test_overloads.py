from dataclasses import replace
from datetime import UTC, datetime

from hlsl_check.dashboard.snapshot import take_snapshot
from hlsl_check.history.snapshot import Commit
from hlsl_check.model import Review
from hlsl_check.source.tree import MemoryTree
from hlsl_check.store.pulls import PullRecord, PullState
from tests.support.llvm import small_llvm


def test_overloads_and_their_plans_read_back_as_they_were_saved(store):
    commit = Commit("a" * 40, datetime(2026, 1, 1, tzinfo=UTC), "Begin")
    snapshot = take_snapshot(MemoryTree(small_llvm()), commit, "")
    store.scans.save(1, snapshot, "1.0")
    assert snapshot.overload_plans["sin"]
    assert store.scans.snapshot(1) == snapshot
    assert store.scans.history(1)[0].changes == snapshot.states

    sin = next(each for each in snapshot.review.intrinsics if each.name == "sin")
    cell = replace(sin.overloads[0], missing_sizes=("2x3",), in_change=True, is_declared=None)
    sin = replace(sin, overloads=(cell,), is_about_overloads=True, matrix_steps=sin.steps[:2])
    pull = PullRecord(1, 7, "Matrices", "alice", PullState.OPEN, False, "b" * 40, Review((sin,)))
    store.pulls.save(pull)
    assert store.pulls.get(1, 7) == pull
