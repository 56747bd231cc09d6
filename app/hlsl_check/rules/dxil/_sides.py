"""The op records of `DXIL.td` on each side of a change."""

import re
from collections.abc import Iterable, Mapping, Sequence

from hlsl_check.change.model import Change, FileChange
from hlsl_check.source.dxil import OpRecord, read_op
from hlsl_check.source.file import SourceFile
from hlsl_check.source.tablegen.reader import TableGen

_OPEN_BODY = re.compile(r"\{[^{}]*+\Z")


def records_before(
    head: SourceFile, change: FileChange, ops: Sequence[OpRecord], is_complete: bool
) -> list[OpRecord]:
    """`ops` are those at the head. One that the change cannot have altered is not read again."""
    whole = Change({head.path: change})
    kept: list[OpRecord] = []
    touched: list[OpRecord] = []
    for op in ops:
        is_touched = whole.touches(head.path, op.site.first_line, op.site.last_line)
        (touched if is_touched else kept).append(op)
    added = change.added_lines
    if not change.removal_points and all(op.site.line in added for op in touched):
        return kept
    # A `defvar` changes a selector's constants from outside the record.
    same = {op.name: op for op in kept if not any(each.constants for each in op.selectors)}
    lines = list(head.lines)
    for hunk in reversed(change.hunks):
        start = hunk.new_start - 1
        lines[start : start + len(hunk.new_lines)] = hunk.old_lines
    base = SourceFile(head.path, "\n".join(lines))
    hunks = [(hunk.old_start, len(hunk.old_lines)) for hunk in change.hunks]
    return _records(base if is_complete else _closed_after(base, hunks), same)


def records_in_hunks(head: SourceFile, change: FileChange) -> list[OpRecord]:
    """Those whose first line a diff alone shows, with as many fields as it shows."""
    hunks = [(hunk.new_start, len(hunk.new_lines)) for hunk in change.hunks]
    return _records(_closed_after(head, hunks), {})


def is_cut_off(op: OpRecord) -> bool:
    template = op.record.template
    assert template
    return not template.file.text.startswith(("}", ";"), template.end - 1)


def _closed_after(file: SourceFile, hunks: Iterable[tuple[int, int]]) -> SourceFile:
    """Ends each record that a hunk cuts off, so that it takes no fields from the next hunk."""
    code, pieces, kept_to = file.code, [], 0
    for first, count in hunks:
        start, end = (file.offset_of(min(line, len(file.lines))) for line in (first, first + count))
        if body := _OPEN_BODY.search(code, start, end):
            cut = max(body.start(), code.rfind(";", body.start(), end)) + 1
            pieces += [code[kept_to:cut], "}".ljust(end - cut)]
            kept_to = end
    closed = SourceFile(file.path, file.text)
    closed.code = "".join(pieces) + code[kept_to:]
    return closed


def _records(file: SourceFile, known: Mapping[str, OpRecord]) -> list[OpRecord]:
    tablegen = TableGen([file])
    return tablegen.read_each(lambda each: known.get(each.name) or read_op(each), tablegen.records)
