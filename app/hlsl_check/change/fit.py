"""Finds a file's hunks in its text, even when lines have shifted, as `git apply` does."""

from bisect import bisect
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from hlsl_check.change.hunks import comparable, ends_without_newline, split_lines
from hlsl_check.change.model import FileChange, Hunk

# So few lines can turn up elsewhere in a file by chance.
LINES_BY_CHANCE = 2


class Fit(NamedTuple):
    # With its hunks where they were found.
    file: FileChange
    # Why it does not fit, if it does not.
    misfit: str = ""
    # How many lines matched where the diff says, and how many after a shift.
    lines_in_place: int = 0
    lines_elsewhere: int = 0
    head_text: str = ""


class SearchableText:
    def __init__(self, text: str) -> None:
        self.lines = split_lines(text)
        self.count = len(self.lines)
        self.lacks_final_newline = ends_without_newline(text)
        lines = comparable(self.lines)
        self._text = _joined(lines)
        self._offsets = list(accumulate([len(line) + 1 for line in lines], initial=0))

    def find(self, lines: list[str], near: int, first: int) -> int | None:
        """The number at which these lines stand, from `first` on and as close as can be."""
        if not lines:
            return near if first <= near <= self.count + 1 else None
        wanted = _joined(comparable(lines))
        lowest = self._offsets[first - 1]
        expected = self._offsets[min(max(near, first), self.count + 1) - 1]
        if self._text.startswith(wanted, expected):
            return bisect(self._offsets, expected)
        below = self._text.find(wanted, expected)
        above = self._text.rfind(wanted, lowest, expected + len(wanted))
        numbers = [bisect(self._offsets, offset) for offset in (below, above) if offset >= 0]
        return min(numbers, key=lambda number: abs(number - near), default=None)


Texts = Mapping[str, SearchableText]


def _joined(lines: list[bytes]) -> bytes:
    return b"\n".join([b"", *lines, b""])


def fit_applied(file: FileChange, texts: Texts, removed: Collection[str]) -> Fit:
    """Supposes that `texts` are from after the change, which leaves no file at `removed`."""
    if file.old_path in removed and file.old_path in texts:
        return Fit(file, f"{file.old_path} still exists")
    if file.is_deleted:
        return Fit(file)
    return _fit(file, file.path, texts, is_applied=True)


def fit_unapplied(file: FileChange, texts: Texts, vacated: Collection[str]) -> Fit:
    """Supposes that `texts` are from before the change, which may reuse the `vacated` paths."""
    if file.old_path is None:
        if file.path in texts and file.path not in vacated:
            return Fit(file, f"{file.path} exists already, with other lines")
        fit = Fit(file)
    else:
        fit = _fit(file, file.old_path, texts, is_applied=False)
    if fit.misfit:
        return fit
    return fit._replace(
        head_text=_apply(fit.file, texts.get(file.old_path or "", SearchableText("")))
    )


def _fit(file: FileChange, path: str, texts: Texts, *, is_applied: bool) -> Fit:
    if path not in texts:
        # Submodules and links are not among a tree's files.
        is_opaque = not file.hunks and file.old_path == file.path
        return Fit(file, "" if is_opaque else f"{path} is not there")
    lines = texts[path]
    hunks = []
    in_place = elsewhere = shift = 0
    first_free = 1
    for hunk in file.hunks:
        start = hunk.new_start if is_applied else hunk.old_start
        wanted = hunk.new_lines if is_applied else hunk.old_lines
        found = lines.find(wanted, near=start + shift, first=first_free)
        if found is None or (
            not is_applied and _ends_file(hunk) and found + len(wanted) <= lines.count
        ):
            return Fit(file, f"{path} differs near line {start}")
        shift = found - start
        first_free = found + len(wanted)
        in_place += 0 if shift else len(wanted)
        elsewhere += len(wanted) - LINES_BY_CHANCE if shift else 0
        hunks.append(Hunk(hunk.old_start + shift, hunk.new_start + shift, hunk.lines))
    is_whole_file = bool(hunks) and (file.is_deleted or file.old_path is None)
    if is_whole_file and in_place != lines.count:
        return Fit(file, f"{path} has more lines than the diff shows")
    lacks_newline = file.lacks_final_newline if is_applied else file.lacked_final_newline
    changes_ending = file.lacks_final_newline != file.lacked_final_newline
    if changes_ending and lacks_newline != lines.lacks_final_newline:
        return Fit(file, f"{path} differs in its final newline")
    return Fit(replace(file, hunks=tuple(hunks)), "", in_place, elsewhere)


def _ends_file(hunk: Hunk) -> bool:
    return hunk.lines[0][0] == " " and hunk.lines[-1][0] != " "


def _apply(file: FileChange, old_text: SearchableText) -> str:
    old = old_text.lines
    new: list[str] = []
    index = 0
    for hunk in file.hunks:
        new += old[index : hunk.old_start - 1]
        index = hunk.old_start - 1
        for line in hunk.lines:
            if line[0] != "-":
                # The diff's copy of a context line may have been trimmed or re-encoded.
                new.append(line[1:] if line[0] == "+" else old[index])
            index += line[0] != "+"
    keeps_end = index < len(old)
    lacks_newline = old_text.lacks_final_newline if keeps_end else file.lacks_final_newline
    text = "".join(f"{line}\n" for line in new + old[index:]).removeprefix("\ufeff")
    return text.removesuffix("\n") if lacks_newline else text
