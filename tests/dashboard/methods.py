"""Invented progress of DXC's methods, put into the App's store."""

from dataclasses import replace
from datetime import UTC, datetime

from hlsl_check.dashboard.packing import with_methods
from hlsl_check.guide.model import Guide, Sibling, Task
from hlsl_check.history.letters import read_steps
from hlsl_check.history.snapshot import Commit, Snapshot
from hlsl_check.model import (
    Evidence,
    Finding,
    OverloadCell,
    Progress,
    Review,
    Severity,
    Shape,
    SignatureState,
    State,
    Step,
    StepId,
)
from hlsl_check.reference.methods import methods
from hlsl_check.store.pulls import PullRecord, PullState
from hlsl_check.store.repositories import Repository
from tests.dashboard.world import UPSTREAM

NONE, HALF, ALL, WRONG = "m" * 12, "d" * 6 + "m" * 6, "d" * 12, "d" * 7 + "e" + "d" * 4
PLACE = (Evidence("clang/lib/Sema/Types.cpp", 40, "addIt"),)
SUBSCRIPT, SAMPLE, GATHER = "RWBuffer::operator[]", "Texture2D::Sample", "Texture2D::Gather"
# DXC has the type of the first, and neither method.
OWN, OF_OWN_TYPE = "Buffer::load", "<b>Odd::Get"


def method(name, letters, in_change=False):
    """If it is begun, its first overload is done and the others are missing."""
    steps = tuple(
        Step(step, state, f"So is `{name}`.", PLACE if state.is_begun else (), in_change)
        for step, state in zip(StepId, read_steps(letters), strict=True)
    )
    texts = methods()[name].signatures if name in methods() else ()
    signatures = [SignatureState(text, State.MISSING, "It is not declared.") for text in texts]
    if signatures and letters != NONE:
        signatures[0] = SignatureState(texts[0], State.DONE, "It is tested.", PLACE, in_change)
    cell = OverloadCell("float", Shape.VECTOR, State.DONE, "", True, in_change=in_change)
    return Progress(name, steps, overloads=(cell,), signatures=tuple(signatures))


def snapshot(day, begun, findings=()):
    """`begun` has letters by method. With None, methods are not measured."""
    commit = Commit(f"{day:x}" * 40, datetime(2026, 1, day, tzinfo=UTC), f"Day {day}")
    plain = Snapshot(commit, Review((replace(method("sin", ALL), overloads=()),), findings))
    if begun is None:
        return plain
    states = dict.fromkeys(methods(), NONE) | begun
    task = Task(StepId.DX_TEST, State.MISSING, "Add a test.")
    guide = Guide(SAMPLE, tasks=(task,), sibling=Sibling(SUBSCRIPT, 0.5, "It is close."))
    progress = [method(*each) for each in states.items()]
    return with_methods(plain, progress, {name: Guide(name) for name in states} | {SAMPLE: guide})


def fill(store):
    """A scan without methods, its rescan, a commit that only changes methods, and a pull."""
    store.repositories.put(Repository(1, UPSTREAM, 1, False, "main"))
    begun = {SUBSCRIPT: ALL, "Buffer::Load": WRONG, OWN: HALF, OF_OWN_TYPE: HALF}
    error = Finding("dxil-op-class", Severity.ERROR, "DXIL.td", 3, "Mend it.", "opcode 68")
    error = replace(error, functions=("Buffer::Load",))
    store.scans.save(1, snapshot(1, None), "0.5.0")
    store.scans.save(1, snapshot(1, begun), "0.6.0")
    store.scans.save(1, snapshot(2, begun | {SAMPLE: HALF}, (error,)), "0.6.0")
    review = Review(methods=(method(GATHER, HALF, in_change=True),))
    store.pulls.save(PullRecord(1, 7, "Gather", "alice", PullState.OPEN, False, "b" * 40, review))
