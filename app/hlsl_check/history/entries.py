"""Each change of the state of a step or a shape."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from hlsl_check.history.letters import States, read_shapes
from hlsl_check.history.snapshot import Commit
from hlsl_check.report.method_names import is_method

# The letters of a function that is no longer there.
GONE = ""


@dataclass(frozen=True)
class Entry:
    commit: Commit
    # Only the functions and methods whose letters differ from the entries before.
    changes: States
    # Whether hlsl-check judged otherwise than for the entry before, as a new release does.
    # The changes are then not the commit's doing.
    is_rescan: bool = False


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
    return {name: letters for name, letters in known.items() if letters != GONE}


def narrowed(entry: Entry, *, to_methods: bool) -> Entry:
    """With only the changes of methods, or only those of functions."""
    changes = {name: new for name, new in entry.changes.items() if is_method(name) == to_methods}
    return replace(entry, changes=changes)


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
        changes = dict.fromkeys(sorted(known.keys() - states.keys()), GONE)
        changes |= {name: letters for name, letters in states.items() if known.get(name) != letters}
        if changes:
            # No commit begins or ends the measuring of shapes, or of methods.
            is_seam = bool(known and states) and (
                _has_shapes(known) != _has_shapes(states)
                or any(map(is_method, known)) != any(map(is_method, states))
            )
            entries.append(Entry(entry.commit, changes, entry.is_rescan or is_seam))
        known = states
    return entries


def _has_shapes(states: States) -> bool:
    return any(read_shapes(letters) is not None for letters in states.values())
