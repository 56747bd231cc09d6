"""What follows from a history's entries: the totals over time, and what befell each function."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from hlsl_check.history.entries import GONE, Entry, narrowed
from hlsl_check.history.letters import read_shapes, read_steps
from hlsl_check.history.shapes import DECLARED_IN_FULL, Shapes, Support
from hlsl_check.history.snapshot import Commit
from hlsl_check.history.status import Status, progress_with, standing_of
from hlsl_check.model import Progress, Shape, Step


@dataclass(frozen=True)
class Point:
    """The totals after one entry: those of the functions, or those of the methods."""

    commit: Commit
    # The commit's time, or that of the point before if the commit claims to be older.
    at: datetime
    complete: int
    wrong: int
    partial: int
    total: int
    is_rescan: bool
    # How many functions have each state in each shape. None if that was not measured then.
    shapes: Mapping[tuple[Shape, Support], int] | None
    # The names of functions, or of methods.
    with_changed_steps: list[str]
    with_changed_shapes: list[str]

    @property
    def started(self) -> int:
        return self.complete + self.wrong + self.partial

    def declaring(self, shape: Shape) -> int | None:
        return None if self.shapes is None else self._declaring[shape]

    @cached_property
    def _declaring(self) -> Counter[Shape]:
        counts: Counter[Shape] = Counter()
        for (shape, support), functions in (self.shapes or {}).items():
            if support in DECLARED_IN_FULL:
                counts[shape] += functions
        return counts


@dataclass(frozen=True)
class Event:
    """What one commit meant for one function."""

    commit: Commit
    progress: Progress
    # None when the history begins here.
    changed: tuple[Step, ...] | None
    changed_shapes: Shapes
    # Set where the history goes on from entries that have no shapes.
    first_shapes: Shapes
    is_rescan: bool


def function_points(entries: Iterable[Entry]) -> list[Point]:
    """One for each entry."""
    return _points(narrowed(entry, to_methods=False) for entry in entries)


def method_points(entries: Iterable[Entry]) -> list[Point]:
    """One for each entry. Its total is 0 if methods were not measured then."""
    points = _points(narrowed(entry, to_methods=True) for entry in entries)
    # To begin or to end measuring changes nothing.
    totals_before = [0, *(point.total for point in points)]
    return [
        point if before and point.total else replace(point, with_changed_steps=[])
        for before, point in zip(totals_before, points, strict=False)
    ]


def _points(entries: Iterable[Entry]) -> list[Point]:
    known: dict[str, str] = {}
    counts: Counter[Status] = Counter()
    shapes: Counter[tuple[Shape, Support]] = Counter()
    points: list[Point] = []

    def count(letters: str, amount: int) -> None:
        if letters != GONE:
            counts[standing_of(read_steps(letters)).whole] += amount
            for pair in (read_shapes(letters) or {}).items():
                shapes[pair] += amount

    for entry in entries:
        with_steps, with_shapes = [], []
        for name, letters in entry.changes.items():
            before, known[name] = known.get(name, GONE), letters
            count(before, -1)
            count(letters, 1)
            if read_steps(before) != read_steps(letters):
                with_steps.append(name)
            if _changed_shapes(before, letters):
                with_shapes.append(name)
        points.append(
            Point(
                entry.commit,
                max(entry.commit.at, points[-1].at) if points else entry.commit.at,
                complete=counts[Status.COMPLETE],
                wrong=counts[Status.WRONG],
                partial=counts[Status.PARTIAL],
                total=counts.total(),
                is_rescan=entry.is_rescan,
                shapes=dict(shapes) if shapes.total() else None,
                with_changed_steps=with_steps,
                with_changed_shapes=with_shapes,
            )
        )
    return points


def events_of(name: str, entries: Iterable[Entry]) -> list[Event]:
    """Newest first."""
    events: list[Event] = []
    before = GONE
    for entry in entries:
        if letters := entry.changes.get(name):
            progress = progress_with(read_steps(letters))
            steps = events[-1].progress.steps if events else None
            changed = steps and tuple(step for step in progress.steps if step not in steps)
            shapes = _changed_shapes(before, letters)
            is_first = before != GONE and read_shapes(before) is None
            first = (read_shapes(letters) or {}) if is_first else {}
            if changed or shapes or first or not events:
                events.append(
                    Event(entry.commit, progress, changed, shapes, first, entry.is_rescan)
                )
            before = letters
    return events[::-1]


def _changed_shapes(before: str, after: str) -> Shapes:
    """To begin measuring changes nothing."""
    old, new = read_shapes(before), read_shapes(after)
    if old is None or new is None:
        return {}
    return {shape: support for shape, support in new.items() if support is not old.get(shape)}
