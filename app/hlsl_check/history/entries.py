"""Each change of a step's state, and the totals over time that follow from them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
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
    State.WRONG: "e",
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
    # Whether hlsl-check judged otherwise than for the entry before, as a new release does.
    # The changes are then not the commit's doing.
    is_rescan: bool = False


@dataclass(frozen=True)
class Point:
    commit: Commit
    # The commit's time, or that of the point before if the commit claims to be older.
    at: datetime
    complete: int
    wrong: int
    partial: int
    total: int
    is_rescan: bool

    @property
    def started(self) -> int:
        return self.complete + self.wrong + self.partial


@dataclass(frozen=True)
class Event:
    """What one commit meant for one function."""

    commit: Commit
    progress: Progress
    # None when the history begins here.
    changed: tuple[Step, ...] | None
    is_rescan: bool


def states_in(review: Review) -> States:
    return {
        progress.name: "".join(_LETTERS[step.state] for step in progress.steps)
        for progress in review.intrinsics
    }


def entries_for(
    revisions: Iterable[tuple[Commit, States]],
    earlier: Sequence[Entry] = (),
    *,
    is_rescan: bool = False,
) -> list[Entry]:
    """The entries that follow `earlier`: one for each revision that changes something."""
    whole = (Entry(commit, states, is_rescan) for commit, states in revisions)
    return _differences(whole, states_after(earlier))


def states_after(entries: Iterable[Entry]) -> States:
    known: dict[str, str] = {}
    for entry in entries:
        known.update(entry.changes)
    return {name: letters for name, letters in known.items() if letters != _GONE}


def spliced(stored: Sequence[Entry], filled: Sequence[Entry], covered: int) -> list[Entry]:
    """`filled` takes the place of the first `covered` entries, as far back as it reaches."""
    whole = _with_all_states(stored)
    older = [entry for entry in whole[:covered] if entry.commit.at < filled[0].commit.at]
    replaced = [entry for entry in whole[:covered] if entry.commit.at >= filled[0].commit.at]
    middle, later = _with_all_states(filled), whole[covered:]
    # What was stored before a rescan was judged otherwise than `filled`, so the seam is one too.
    if older and any(entry.is_rescan for entry in [*replaced, *later]):
        middle[0] = replace(middle[0], is_rescan=True)
    if any(entry.is_rescan for entry in later):
        later[0] = replace(later[0], is_rescan=True)
    return _differences([*older, *middle, *later], {})


def _with_all_states(entries: Iterable[Entry]) -> list[Entry]:
    """The same entries, each naming every function, so that they can be put in another order."""
    whole: list[Entry] = []
    for entry in entries:
        whole.append(replace(entry, changes=states_after([*whole[-1:], entry])))
    return whole


def _differences(whole: Iterable[Entry], known: States) -> list[Entry]:
    """Undoes `_with_all_states`. `known` are the states before the first entry."""
    entries = []
    for entry in whole:
        states = entry.changes
        changes = dict.fromkeys(sorted(known.keys() - states.keys()), _GONE)
        changes |= {name: letters for name, letters in states.items() if known.get(name) != letters}
        if changes:
            entries.append(replace(entry, changes=changes))
        known = states
    return entries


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
        points.append(
            Point(
                entry.commit,
                at,
                complete=counts[Status.COMPLETE],
                wrong=counts[Status.WRONG],
                partial=counts[Status.PARTIAL],
                total=len(statuses),
                is_rescan=entry.is_rescan,
            )
        )
    return points


def events_of(name: str, entries: Iterable[Entry]) -> list[Event]:
    """Newest first."""
    events: list[Event] = []
    for entry in entries:
        if letters := entry.changes.get(name):
            progress = progress_with(_states(letters))
            before = events[-1].progress.steps if events else None
            changed = before and tuple(step for step in progress.steps if step not in before)
            events.append(Event(entry.commit, progress, changed, entry.is_rescan))
    return events[::-1]


def _states(letters: str) -> tuple[State, ...]:
    return tuple(_STATES[letter] for letter in letters)


@cache
def _status(letters: str) -> Status:
    return standing_of(_states(letters)).whole
