"""The functions and the methods as CSV, and the badge."""

import csv
import io
from collections.abc import Iterable

from markupsafe import Markup

from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.rows import Row
from hlsl_check.dashboard.wording import label, overloads_text
from hlsl_check.history.status import Status
from hlsl_check.model import Shape, StepId
from hlsl_check.report.escape import printable

_COLUMNS = ("status", "settled", *StepId)
_COLUMNS_AFTER = ("category", "shader_model", "stages", "issue", "pull_requests", "commit")
_SHAPE_COLUMNS = (*Shape, "lacking_overloads")
# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")

_BADGE = Markup(
    '<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="20" role="img"'
    ' aria-label="{subject}: {text}"><title>{subject}: {text}</title>'
    '<rect width="{width}" height="20" rx="3" fill="{colour}"/>'
    '<path d="M3 0H{left}V20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3" fill="#444"/>'
    '<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11"'
    ' text-anchor="middle"><text x="{subject_x}" y="14">{subject}</text>'
    '<text x="{text_x}" y="14">{text}</text></g></svg>'
)
_COLOURS = {
    Status.COMPLETE: "#1a7f37",
    Status.IN_REVIEW: "#0969da",
    Status.WRONG: "#cf222e",
    Status.PARTIAL: "#9a6700",
}
_GREY = "#656d76"


def grid_csv(board: Board) -> str:
    lines = [("function", *_COLUMNS, *_COLUMNS_AFTER, *_SHAPE_COLUMNS)]
    for row in board.rows.values():
        shapes = _shape_cells(row) if board.has_shapes else [""] * len(_SHAPE_COLUMNS)
        lines.append((*_cells(board, row), *shapes))
    return _csv(lines)


def methods_csv(board: Board) -> str:
    lines = [("method", *_COLUMNS, *_COLUMNS_AFTER, "lacking_overloads")]
    for row in map(board.in_full, board.method_rows.values()):
        lacking = (each.signature for each in row.lacking_signatures)
        lines.append((*_cells(board, row), "; ".join(lacking)))
    return _csv(lines)


def _csv(lines: Iterable[Iterable[str]]) -> str:
    output = io.StringIO()
    csv.writer(output, quoting=csv.QUOTE_ALL).writerows(map(_inert, line) for line in lines)
    return output.getvalue()


def _cells(board: Board, row: Row) -> Iterable[str]:
    yield from (row.name, row.status, str(row.progress.settled_count) if row.progress else "")
    yield from (step.state for step in row.progress.steps) if row.progress else [""] * len(StepId)
    # As a bare number, 6.10 would become 6.1.
    yield from (row.category, row.shader_model and f"SM {row.shader_model}")
    yield " ".join(row.facts.stages or ["all"]) if row.facts else ""
    yield row.issue_url or ""
    yield " ".join(f"#{pull.number}" for pull in row.pulls_in_review)
    # As `git describe` marks it.
    suffix = "-dirty" if board.has_uncommitted_changes else ""
    yield board.commit.sha + suffix if board.commit else ""


def _shape_cells(row: Row) -> Iterable[str]:
    yield from (row.shapes.get(shape, "n/a") for shape in Shape)
    lacking = [c for c in row.progress.overloads if c.is_lacking] if row.progress else []
    yield overloads_text(lacking).replace("`", "")


def _inert(cell: str) -> str:
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell


def progress_badge(board: Board) -> str:
    counts = board.totals.whole
    if board.snapshot is None:
        return _badge("HLSL intrinsics", "no data", _GREY)
    text = f"{counts[Status.COMPLETE]} of {counts.total()}"
    return _badge_of(board, "HLSL intrinsics", text, _COLOURS[Status.COMPLETE])


def function_badge(board: Board, row: Row) -> str:
    return _badge_of(board, printable(row.name), label(row.status), _COLOURS.get(row.status, _GREY))


def _badge_of(board: Board, subject: str, text: str, colour: str) -> str:
    if board.has_uncommitted_changes:
        text += " (uncommitted)"
    if board.gaps.stale:
        return _badge(subject, f"{text} (stale)", _GREY)
    return _badge(subject, text, colour)


def _badge(subject: str, text: str, colour: str) -> str:
    left, right = (7 * len(words) + 12 for words in (subject, text))
    places = {"width": left + right, "left": left, "subject_x": left / 2}
    return _BADGE.format(
        subject=subject, text=text, colour=colour, text_x=left + right / 2, **places
    )
