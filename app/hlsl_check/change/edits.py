"""Shows edits as the whole lines that they replace, which is what GitHub and people apply."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from hlsl_check.model import Edit, Suggestion
from hlsl_check.source.file import SourceFile


class Fix(NamedTuple):
    """Edits that belong together, and the file in which they are to be shown."""

    path: str
    edits: Sequence[Edit]


class _Group(NamedTuple):
    """Fixes that share a line."""

    first_line: int
    last_line: int
    indices: list[int]


def suggestions_for(
    fixes: Sequence[Fix], file_at: Callable[[str], SourceFile | None]
) -> list[Suggestion | None]:
    """One for each fix. Those that share a line get the same one, which makes them all.

    There is none for a fix that goes into another file, or that contradicts another fix.
    """
    by_file: dict[SourceFile, list[_Group]] = defaultdict(list)
    for index, (path, edits) in enumerate(fixes):
        if edits and all(edit.path == path for edit in edits) and (file := file_at(path)):
            first = file.line_at(min(edit.start for edit in edits))
            last = file.line_at(max(edit.end for edit in edits))
            by_file[file].append(_Group(first, last, [index]))
    suggestions: list[Suggestion | None] = [None] * len(fixes)
    for file, singles in by_file.items():
        for group in _merged(singles):
            together = {edit for index in group.indices for edit in fixes[index].edits}
            suggestion = _suggestion(file, group, together)
            for index in group.indices:
                suggestions[index] = suggestion
    return suggestions


def _merged(groups: list[_Group]) -> list[_Group]:
    merged: list[_Group] = []
    for group in sorted(groups):
        if merged and group.first_line <= merged[-1].last_line:
            above = merged.pop()
            last_line = max(above.last_line, group.last_line)
            group = _Group(above.first_line, last_line, above.indices + group.indices)
        merged.append(group)
    return merged


def _suggestion(file: SourceFile, group: _Group, edits: Collection[Edit]) -> Suggestion | None:
    offset, pieces = file.offset_of(group.first_line), []
    for edit in sorted(edits):
        if edit.start < offset:
            return None
        pieces += [file.text[offset : edit.start], edit.text]
        offset = edit.end
    pieces.append(file.text[offset : file.offset_of(group.last_line + 1) - 1])
    return Suggestion(group.first_line, group.last_line, "".join(pieces))
