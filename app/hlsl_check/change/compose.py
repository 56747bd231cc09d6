"""Joins changes that were made one after another, without the files that they change."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from hlsl_check.change.differences import mark_differences
from hlsl_check.change.hunks import comparable, hunks_of
from hlsl_check.change.model import FileChange, Hunk
from hlsl_check.errors import InputError


@dataclass(eq=False)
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


def compose(*changes: Mapping[str, FileChange]) -> dict[str, FileChange]:
    """Each change is its files by path, as is the result."""
    files: dict[str, FileChange] = {}
    chained = _chain([list(change.values()) for change in changes])
    for file in sorted(chained, key=lambda file: not file.is_deleted):
        earlier = files.get(file.path)
        if earlier and (file.is_deleted or not earlier.is_deleted):
            raise _out_of_sequence(file)
        # A file that is deleted and then added again has been edited.
        files[file.path] = _join(earlier, file) if earlier and file.old_path is None else file
    return files


def _chain(changes: list[list[FileChange]]) -> list[FileChange]:
    """Follows each file through its edits and renames."""
    if len(changes) == 1:
        return changes[0]
    # Joining them one by one would take quadratic time.
    half = len(changes) // 2
    first, second = _chain(changes[:half]), _chain(changes[half:])
    present = {file.path: file for file in first if not file.is_deleted}
    continued = {later.old_path for later in second if not later.is_copy}
    files = [file for file in first if file.is_deleted or file.path not in continued]
    for later in second:
        earlier = present.get(later.old_path or "")
        if earlier is None:
            files.append(later)
        elif not _cancels_out(earlier, joined := _join(earlier, later)):
            files.append(joined)
    return files


def _cancels_out(earlier: FileChange, joined: FileChange) -> bool:
    if joined.is_deleted:
        return joined.old_path is None or joined.is_copy
    return joined.old_path == joined.path and bool(earlier.hunks) and not joined.hunks


def _join(first: FileChange, second: FileChange) -> FileChange:
    lacked = first.lacked_final_newline or (
        second.lacked_final_newline and not first.lacks_final_newline
    )
    lacks = second.lacks_final_newline or (
        first.lacks_final_newline and not second.lacked_final_newline
    )
    return FileChange(
        (first.old_path or first.path) if second.is_deleted else second.path,
        tuple(_hunks_of_slots(_slots_between(first, second), changes_ending=lacked != lacks)),
        old_path=first.old_path,
        is_deleted=second.is_deleted,
        lacks_final_newline=lacks,
        lacked_final_newline=lacked,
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
            if slot.text is not None and comparable([slot.text]) != comparable([line[1:]]):
                raise _out_of_sequence(second)
            slot.text, slot.removed_by_second = line[1:], line[0] == "-"
            number += 1
    return slots


def _out_of_sequence(file: FileChange) -> InputError:
    return InputError(f"the patches to {file.path} do not follow one another")


def _hunks_of_slots(slots: dict[int, _Slot], *, changes_ending: bool) -> Iterator[Hunk]:
    old_shift = new_shift = 0
    runs = _unbroken_runs(slots)
    for start, run in runs:
        marked = [line for slot in run for line in slot.marked_lines()]
        # A last line that gains or loses its newline looks like an edit that was undone.
        if not (changes_ending and run is runs[-1][1]):
            marked = _without_undone_edits(marked)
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
