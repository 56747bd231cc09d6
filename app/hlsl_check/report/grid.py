"""Grids for a terminal: of functions and steps, of types and shapes, and of methods."""

import textwrap
from collections.abc import Iterator, Sequence

from hlsl_check.model import Progress, State, StepId
from hlsl_check.report.colour import Paint
from hlsl_check.report.escape import printable
from hlsl_check.report.method_table import METHOD_HEADINGS, method_rows
from hlsl_check.report.overloads import HEADINGS, Mark, rows_of
from hlsl_check.report.summary import is_not_started, score

WIDTH = 100
_COLUMN = 13
_METHOD_COLUMN = 16

# ASCII, as a Windows console may show nothing else.
_MARKS = {
    State.DONE: "+",
    State.NOT_NEEDED: "-",
    State.PARTIAL: "~",
    State.MISSING: "X",
    State.WRONG: "!",
    State.WAIVED: "w",
    State.UNKNOWN: "?",
}


def grid(functions: Sequence[Progress], paint: Paint) -> Iterator[str]:
    """Functions that are not started would all have the same row, so they are only named."""
    if rows := [progress for progress in functions if not is_not_started(progress)]:
        width = max(len(printable(progress.name)) for progress in rows)
        yield from _heading(width)
        for progress in rows:
            marks = "  ".join(paint(step.state, _MARKS[step.state]) for step in progress.steps)
            yield f"{printable(progress.name):<{width}}  {marks}  {score(progress):>8}"
        yield ""
        yield "   ".join(f"{paint(state, mark)} {state}" for state, mark in _MARKS.items())
    if names := [progress.name for progress in functions if is_not_started(progress)]:
        yield ""
        yield from wrapped(printable(f"Not started: {', '.join(names)}"))


def overload_grid(functions: Sequence[Progress], paint: Paint) -> Iterator[str]:
    """The element types come last, as a row may have many."""
    if rows := rows_of(functions):
        yield "  " + "".join(f"{heading.lower():<{_COLUMN}}" for heading in HEADINGS).rstrip()
    for names, elements, marks in rows:
        if names and len(functions) > 1:
            yield from (f"  {line}" for line in wrapped(printable(f"{', '.join(names)}:"), "  "))
        first, *rest = wrapped(", ".join(elements), indent := " " * (2 + _COLUMN * len(marks)))
        yield f"  {_cells(marks, _COLUMN, paint)}{first}"
        yield from (indent + line for line in rest)


def method_grid(methods: Sequence[Progress], paint: Paint, detailed: bool) -> Iterator[str]:
    """A row's names are too long for a column, so they stand above it."""
    yield "    " + "".join(f"{heading:<{_METHOD_COLUMN}}" for heading in METHOD_HEADINGS).rstrip()
    for names, marks in method_rows(methods, detailed):
        yield from (f"  {line}" for line in wrapped(printable(f"{names.replace('`', '')}:"), "  "))
        *areas, overloads = marks
        last = paint(overloads.state, overloads.label)
        yield f"    {_cells(areas, _METHOD_COLUMN, paint)}{last}".rstrip()


def _cells(marks: Sequence[Mark | None], width: int, paint: Paint) -> str:
    return "".join(paint(m.state, f"{m.label:<{width}}") if m else " " * width for m in marks)


def _heading(indent: int) -> Iterator[str]:
    for column, step in enumerate(StepId):
        yield f"{'':<{indent}}  {'|  ' * column}{step}"


def wrapped(text: str, indent: str = "") -> list[str]:
    """Lines that fit behind the indent. Paths stay whole, so that they can be copied."""
    return textwrap.wrap(text, WIDTH - len(indent), break_long_words=False, break_on_hyphens=False)
