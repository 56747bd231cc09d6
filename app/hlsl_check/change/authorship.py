"""Takes the lines that are not the author's out of a change, so that they read as its base's."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from hlsl_check.change.hunks import hunks_of
from hlsl_check.change.model import FileChange, Hunk

_CONFLICT_START = re.compile(r"\+<{7,}(?: |$)")
_CONFLICT_END = re.compile(r"\+>{7,}(?: |$)")


def shared_changes(
    first: Mapping[str, FileChange], second: Mapping[str, FileChange]
) -> dict[str, FileChange]:
    """What differs from both of two bases. Both changes end at the same head."""
    return {path: _shared(file, second[path]) for path, file in first.items() if path in second}


def conflict_lines(file: FileChange) -> set[int]:
    """The lines at the head from each conflict's first marker to its last."""
    lines: set[int] = set()
    start = None
    for hunk in file.hunks:
        at_head = (line for line in hunk.lines if line[0] != "-")
        for number, line in enumerate(at_head, hunk.new_start):
            if _CONFLICT_START.match(line):
                start = number
            elif start and _CONFLICT_END.match(line):
                lines.update(range(start, number + 1))
                start = None
    return lines


def without_lines(file: FileChange, numbers: set[int]) -> FileChange:
    return _narrowed(file, lambda _, number: number not in numbers)


def _shared(first: FileChange, second: FileChange) -> FileChange:
    if first.is_deleted:
        return first
    # Only the second base has the file, or has it under this name.
    if first.old_path != first.path and second.old_path == second.path:
        return second
    removed = set(second.removed_text.split("\n")) if second.removed_lines else set()

    def is_in_second(line: str, number: int) -> bool:
        return number in second.added_lines if line[0] == "+" else line[1:] in removed

    return _narrowed(first, is_in_second)


def _narrowed(file: FileChange, is_kept: Callable[[str, int], bool]) -> FileChange:
    """`is_kept` gets each changed line, with its number at the head or that of the next."""
    hunks: list[Hunk] = []
    growth = 0
    for hunk in file.hunks:
        marked, number = [], hunk.new_start
        for line in hunk.lines:
            if line[0] == " " or is_kept(line, number):
                marked.append(line)
            elif line[0] == "+":
                marked.append(f" {line[1:]}")
            number += line[0] != "-"
        kept = hunks_of(marked, hunk.new_start - growth, hunk.new_start)
        growth += sum(len(each.new_lines) - len(each.old_lines) for each in kept)
        hunks += kept
    # A new file that holds someone else's lines is not new.
    is_new = file.old_path is None and hunks == list(file.hunks)
    return replace(
        file, hunks=tuple(hunks), old_path=None if is_new else file.old_path or file.path
    )
