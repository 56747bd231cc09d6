"""Joins two changes, one made after the other, without the files that they change."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from hlsl_check.change.hunks import comparable, hunks_of, mark_differences
from hlsl_check.change.model import FileChange, Hunk
from hlsl_check.errors import InputError


@dataclass
class _Slot:
    """A line of the file as it is between the two changes, and the gap above it."""

    removed_above_by_first: list[str] = field(default_factory=list)
    added_above_by_second: list[str] = field(default_factory=list)
    # None if neither change shows the line.
    text: str | None = None
    added_by_first: bool = False
    removed_by_second: bool = False

    def marked_lines(self) -> list[str]:
        lines = self.removed_above_by_first + self.added_above_by_second
        if self.text is None or (self.added_by_first and self.removed_by_second):
            return lines
        marker = "+" if self.added_by_first else "-" if self.removed_by_second else " "
        return [*lines, marker + self.text]


def compose(
    first: Mapping[str, FileChange], second: Mapping[str, FileChange]
) -> dict[str, FileChange]:
    files = dict(first)
    for later in second.values():
        if later.old_path != later.path and not later.is_copy:
            files.pop(later.old_path or later.path, None)
    for path, later in second.items():
        earlier = first.get(later.old_path or path)
        if earlier is None:
            files[path] = later
            continue
        file = _compose_file(earlier, later)
        is_undone = file.old_path == path and earlier.hunks and not file.hunks
        if (file.old_path is None) if file.is_deleted else is_undone:
            files.pop(path, None)
        else:
            files[path] = file
    return files


def _compose_file(first: FileChange, second: FileChange) -> FileChange:
    slots = _slots_between(first, second)
    last_shown = max(slots, default=0)
    second_shows_end = any(
        hunk.old_start + len(hunk.old_lines) > last_shown for hunk in second.hunks[-1:]
    )
    return FileChange(
        second.path,
        tuple(_hunks_of_slots(slots)),
        old_path=first.old_path,
        is_deleted=second.is_deleted,
        lacks_final_newline=second.lacks_final_newline
        or (first.lacks_final_newline and not second_shows_end),
        is_copy=first.is_copy or (second.is_copy and first.old_path is not None),
        is_padded=second.is_padded,
    )


def _slots_between(first: FileChange, second: FileChange) -> dict[int, _Slot]:
    slots: defaultdict[int, _Slot] = defaultdict(_Slot)
    for hunk in first.hunks:
        number = hunk.new_start
        for line in hunk.lines:
            slot = slots[number]
            if line[0] == "-":
                slot.removed_above_by_first.append(line)
            else:
                slot.text, slot.added_by_first = line[1:], line[0] == "+"
                number += 1
    for hunk in second.hunks:
        number = hunk.old_start
        for line in hunk.lines:
            slot = slots[number]
            if line[0] == "+":
                slot.added_above_by_second.append(line)
                continue
            if slot.text is not None and comparable(slot.text) != comparable(line[1:]):
                raise InputError(f"the patches to {second.path} do not follow one another")
            slot.text, slot.removed_by_second = line[1:], line[0] == "-"
            number += 1
    return slots


def _hunks_of_slots(slots: dict[int, _Slot]) -> Iterator[Hunk]:
    old_shift = new_shift = 0
    for start, run in _unbroken_runs(slots):
        marked = _without_undone_edits([line for slot in run for line in slot.marked_lines()])
        yield from hunks_of(marked, start + old_shift, start + new_shift)
        old_shift += sum(len(slot.removed_above_by_first) - slot.added_by_first for slot in run)
        new_shift += sum(len(slot.added_above_by_second) - slot.removed_by_second for slot in run)


def _unbroken_runs(slots: dict[int, _Slot]) -> list[tuple[int, list[_Slot]]]:
    runs: list[tuple[int, list[_Slot]]] = []
    for number in sorted(slots):
        if number - 1 not in slots or slots[number - 1].text is None:
            runs.append((number, []))
        runs[-1][1].append(slots[number])
    return runs


def _without_undone_edits(marked: list[str]) -> list[str]:
    """A line that one commit removes and the next puts back has not changed."""
    lines = []
    for _, group in groupby(marked, key=lambda line: line[0] == " "):
        block = Hunk(1, 1, tuple(group))
        lines += mark_differences(block.old_lines, block.new_lines)
    return lines
