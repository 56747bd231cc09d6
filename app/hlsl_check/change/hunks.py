"""One file's change, from the hunks of a diff or from its two texts."""

import re
from collections.abc import Iterable
from itertools import chain, takewhile

from unidiff import patch as unidiff
from unidiff.errors import UnidiffParseError

from hlsl_check.change.differences import mark_differences
from hlsl_check.change.model import FileChange, Hunk
from hlsl_check.errors import InputError

CONTEXT_LINES = 3
# The longest file that a review reads has about 25,000 lines.
MAX_LINE_NUMBER = 2_000_000

_STAND_IN_HEADER = ["--- a\n", "+++ b\n"]
_MAIL_SIGNATURE = re.compile(r"--\s+")


def split_lines(text: str) -> list[str]:
    """As git counts lines: a form feed or a lone carriage return ends none."""
    return text.removesuffix("\n").split("\n") if text else []


def ends_without_newline(text: str) -> bool:
    return bool(text) and not text.endswith("\n")


def comparable(lines: Iterable[str]) -> list[bytes]:
    """What is left of each line after editors trim it and shells re-encode it."""
    return [line.encode("ascii", "ignore").rstrip() for line in lines]


def file_change_from_patch(
    path: str, patch: str, *, old_path: str | None, is_deleted: bool = False
) -> FileChange:
    """`patch` starts at its first `@@`, as GitHub's list of a pull request's files gives it."""
    lines = [line.rstrip("\r") + "\n" for line in split_lines(patch)]
    hunks, markers = [], ""
    for parsed in _parse_hunks(path, lines):
        body = [line for line in parsed if line.line_type in (" ", "+", "-")]
        # For an empty side, a diff gives the line before.
        old_start = parsed.source_start + (parsed.source_length == 0)
        new_start = parsed.target_start + (parsed.target_length == 0)
        hunks.append(Hunk(old_start, new_start, tuple(str(line)[:-1] for line in body)))
        markers = "".join(line.line_type for line in parsed)
    _check_numbers(path, hunks)
    return FileChange(
        path,
        tuple(hunks),
        old_path,
        is_deleted,
        lacks_final_newline="+\\" in markers or " \\" in markers,
        lacked_final_newline="-\\" in markers or " \\" in markers,
    )


def _parse_hunks(path: str, lines: list[str]) -> list[unidiff.Hunk]:
    # unidiff would try other lines as file headers, with patterns that are slow on long ones.
    hunk_lines = takewhile(lambda line: line[0] in "+- @\\\n", lines)
    try:
        hunks = list(unidiff.PatchSet(chain(_STAND_IN_HEADER, hunk_lines))[0])
    except (UnidiffParseError, ValueError) as error:
        cause = str(error).partition(":")[0].lower()
        raise InputError(f"the diff is cut off or damaged in {path}: {cause}") from None
    # unidiff skips what follows a hunk, even if that is the rest of it.
    rest = [line for line in lines[sum(len(hunk) + 1 for hunk in hunks) :] if line.strip()]
    if rest and (_belongs_to_a_diff(rest[0]) or any(line.startswith("@@ -") for line in rest)):
        raise InputError(f"the diff is cut off or damaged in {path}: a line is outside its hunk")
    return hunks


def _belongs_to_a_diff(line: str) -> bool:
    if _MAIL_SIGNATURE.fullmatch(line):
        return False
    return line[0] in "+- @\\" or "diff --git ".startswith(line[:-1])


def _check_numbers(path: str, hunks: list[Hunk]) -> None:
    old_end = new_end = 1
    for hunk in hunks:
        if not hunk.lines:
            raise InputError(f"the diff is damaged in {path}: a hunk is empty")
        if hunk.old_start < old_end or hunk.new_start < new_end:
            raise InputError(f"the diff is damaged in {path}: its hunks overlap")
        old_end = hunk.old_start + len(hunk.old_lines)
        new_end = hunk.new_start + len(hunk.new_lines)
    if max(old_end, new_end) > MAX_LINE_NUMBER:
        raise InputError(f"{path} is longer than the limit of {MAX_LINE_NUMBER:,} lines")


def file_change_between(
    path: str, old_text: str | None, new_text: str | None, *, old_path: str | None = None
) -> FileChange:
    """A text is None where the file does not exist. `old_path` is for a renamed file."""
    old, new = (_terminated_lines(text or "") for text in (old_text, new_text))
    marked = mark_differences(old, new)
    hunks = hunks_of([line.removesuffix("\n") for line in marked], old_start=1, new_start=1)
    shows_end = bool(hunks) and hunks[-1].new_start + len(hunks[-1].new_lines) > len(new)
    return FileChange(
        path,
        tuple(hunks),
        old_path=None if old_text is None else old_path or path,
        is_deleted=new_text is None,
        lacks_final_newline=shows_end and ends_without_newline(new_text or ""),
        lacked_final_newline=shows_end and ends_without_newline(old_text or ""),
    )


def _terminated_lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def hunks_of(marked: list[str], old_start: int, new_start: int) -> list[Hunk]:
    """The changed lines among these consecutive ones, with the usual context."""
    markers = "".join(line[0] for line in marked)
    hunks = []
    for changed in re.finditer(rf"[-+]+(?: {{1,{2 * CONTEXT_LINES}}}[-+]+)*", markers):
        first = max(changed.start() - CONTEXT_LINES, 0)
        lines = tuple(marked[first : changed.end() + CONTEXT_LINES])
        hunks.append(Hunk(old_start + first, new_start + first, lines))
        old_start -= changed[0].count("+")
        new_start -= changed[0].count("-")
    return hunks
