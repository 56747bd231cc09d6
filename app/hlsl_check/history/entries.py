"""Each change of a step's state, and the totals over time that follow from them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from hlsl_check.history.snapshot import Commit
from hlsl_check.history.status import Status, progress_with, standing_of
from hlsl_check.model import Progress, Review, State, Step

# By function, a letter for each of the twelve steps. These are stored, so the letters stay.
States = Mapping[str, str]

_LETTERS = {
    State.DONE: "d",
    State.PARTIAL: "p",
    State.MISSING: "m",
    State.NOT_NEEDED: "n",
    State.WAIVED: "w",
    State.UNKNOWN: "u",
}
_STATES = {letter: state for state, letter in _LETTERS.items()}
_GONE = ""


@dataclass(frozen=True)
class Entry:
    commit: Commit
    # Only the functions whose steps differ from the entries before. No letters: it is gone.
    changes: States


@dataclass(frozen=True)
class Point:
    commit: Commit
    # The commit's time, or that of the point before if the commit claims to be older.
    at: datetime
    complete: int
    partial: int
    total: int


@dataclass(frozen=True)
class Event:
    """What one commit meant for one function."""

    commit: Commit
    progress: Progress
    # None when the history begins here.
    changed: tuple[Step, ...] | None


def states_in(review: Review) -> States:
    return {
        progress.name: "".join(_LETTERS[step.state] for step in progress.steps)
        for progress in review.intrinsics
    }


def entries_for(
    revisions: Iterable[tuple[Commit, States]], earlier: Sequence[Entry] = ()
) -> Iterator[Entry]:
    """The entries that follow `earlier`: one for each revision that changes something."""
    known = states_after(earlier)
    for commit, states in revisions:
        changes = dict.fromkeys(sorted(known.keys() - states.keys()), _GONE)
        changes |= {name: letters for name, letters in states.items() if known.get(name) != letters}
        if changes:
            yield Entry(commit, changes)
        known = states


def states_after(entries: Iterable[Entry]) -> States:
    known: dict[str, str] = {}
    for entry in entries:
        known.update(entry.changes)
    return {name: letters for name, letters in known.items() if letters != _GONE}


def spliced(stored: Sequence[Entry], filled: Sequence[Entry], covered: int) -> list[Entry]:
    """`filled` takes the place of the first `covered` entries, as far back as it reaches."""
    revisions = _revisions(stored)
    older = [each for each in revisions[:covered] if each[0].at < filled[0].commit.at]
    return list(entries_for([*older, *_revisions(filled), *revisions[covered:]]))


def _revisions(entries: Iterable[Entry]) -> list[tuple[Commit, States]]:
    revisions: list[tuple[Commit, States]] = []
    known: States = {}
    for entry in entries:
        known = states_after([Entry(entry.commit, known), entry])
        revisions.append((entry.commit, known))
    return revisions


def points_of(entries: Iterable[Entry]) -> list[Point]:
    statuses: dict[str, Status] = {}
    counts: Counter[Status] = Counter()
    points: list[Point] = []
    for entry in entries:
        for name, letters in entry.changes.items():
            if name in statuses:
                counts[statuses.pop(name)] -= 1
            if letters != _GONE:
                statuses[name] = _status(letters)
                counts[statuses[name]] += 1
        at = max(entry.commit.at, points[-1].at) if points else entry.commit.at
        complete, partial = counts[Status.COMPLETE], counts[Status.PARTIAL]
        points.append(Point(entry.commit, at, complete, partial, len(statuses)))
    return points


def events_of(name: str, entries: Iterable[Entry]) -> list[Event]:
    """Newest first."""
    events: list[Event] = []
    for entry in entries:
        if letters := entry.changes.get(name):
            progress = progress_with(_states(letters))
            before = events[-1].progress.steps if events else None
            changed = before and tuple(step for step in progress.steps if step not in before)
            events.append(Event(entry.commit, progress, changed))
    return events[::-1]


def _states(letters: str) -> tuple[State, ...]:
    return tuple(_STATES[letter] for letter in letters)


@cache
def _status(letters: str) -> Status:
    return standing_of(_states(letters)).whole
