"""The grid of element types and shapes, and the sentences below it, for text and Markdown alike."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from hlsl_check.checklist.steps import step_definitions
from hlsl_check.coverage.wording import PLURALS, cells_text
from hlsl_check.expected.overloads import Cell
from hlsl_check.model import Finding, OverloadCell, Progress, Shape, State, StepId
from hlsl_check.report.summary import (
    MAX_DETAILED_FUNCTIONS,
    needs_work,
    score,
    steps_left,
    wrong_steps,
)
from hlsl_check.trace.wording import joined, listed

HEADINGS = [shape.replace("-", " ").capitalize() for shape in Shape]


class Mark(NamedTuple):
    """What the grid shows of a cell."""

    state: State
    label: str
    # Whether it is the change's work, or wrong.
    stands_out: bool


class Row(NamedTuple):
    """Element types, and functions, that are alike share one."""

    functions: list[str]
    elements: list[str]
    # One for each shape; None where DXC does not take it.
    marks: tuple[Mark | None, ...]


def rows_of(functions: Sequence[Progress]) -> list[Row]:
    names = defaultdict(list)
    for progress in functions:
        marks = {(cell.element, cell.shape): _mark(cell) for cell in progress.overloads}
        elements = defaultdict(list)
        for element in dict.fromkeys(cell.element for cell in progress.overloads):
            elements[tuple(marks.get((element, shape)) for shape in Shape)].append(element)
        names[tuple((each, tuple(types)) for each, types in elements.items())].append(progress.name)
    return [
        Row([] if index else alike, list(types), marks)
        for rows, alike in names.items()
        for index, (marks, types) in enumerate(rows)
    ]


def remarks_on_change(
    functions: Sequence[Progress], findings: Sequence[Finding] = ()
) -> Iterator[str]:
    """What is not finished in the change's cells, then what is left. Functions share a sentence."""
    # The finding says the rest, so one function stands for all that are in the same state.
    reasons = defaultdict(list)
    for progress in functions:
        cells = [cell for cell in progress.overloads if cell.in_change]
        for state in (State.WRONG, State.PARTIAL, State.UNKNOWN):
            if cell := next((each for each in cells if each.state is state), None):
                reasons[state].append((progress.name, cell.reason))
    for state, alike in reasons.items():
        others = f" The same goes for {listed(name for name, _ in alike[1:])}." if alike[1:] else ""
        yield f"{state.capitalize()}: {alike[0][1]}{others}"
    older_errors = partial(_older_errors, findings=findings)
    for describe in (_matrix_checklist, _twelve_steps, older_errors, _notes, left_for_later):
        names = defaultdict(list)
        for progress in functions:
            names[describe(progress)].append(progress.name)
        yield from _with_names(names)


def remarks_on_status(progress: Progress) -> Iterator[str]:
    """One for each shape and state that the grid does not explain by itself."""
    alike = defaultdict(list)
    for cell in progress.overloads:
        if cell.state not in (State.DONE, State.MISSING):
            alike[cell.state, cell.missing_sizes, cell.is_tested, cell.sema].append(cell)
    for (state, *_), cells in alike.items():
        yield f"{state.replace('-', ' ')}, for {_cells(cells)}: {cells[0].reason}"
    if checklist := _matrix_checklist(progress):
        yield checklist
        yield from (step.reason for step in progress.matrix_steps if needs_work(step))


def is_declared_here(progress: Progress) -> bool:
    return any(step.in_change for step in progress.steps if step.id is StepId.HEADER)


def left_for_later(progress: Progress) -> str:
    """Empty if no overload is missing."""
    missing = [c for c in progress.overloads if c.state is State.MISSING and not c.in_change]
    shapes = dict.fromkeys(cell.shape for cell in missing)
    whole = [shape for shape in shapes if progress.shape_state(shape) is State.MISSING]
    parts = [joined([PLURALS[shape] for shape in whole])]
    parts.append(_cells([cell for cell in missing if cell.shape not in whole]))
    return f"Overloads left for later: {'; '.join(filter(None, parts))}." if missing else ""


def _mark(cell: OverloadCell) -> Mark:
    label = cell.state.replace("-", " ")
    if cell.state is State.DONE and cell.in_change:
        label = "done here"
    elif cell.state is State.MISSING and cell.in_change:
        label = "lost here"
    elif cell.state is State.PARTIAL and cell.missing_sizes:
        label = "some sizes"
    elif cell.state is State.PARTIAL and not cell.is_tested:
        label = "untested"
    return Mark(cell.state, label, cell.in_change or cell.state is State.WRONG)


def _matrix_checklist(progress: Progress) -> str:
    steps = progress.matrix_steps
    if not steps:
        return ""
    settled = f"{sum(step.state.is_settled for step in steps)} of {len(steps)}"
    left = [step_definitions()[step.id].title for step in steps if needs_work(step)]
    unknown = [step_definitions()[step.id].title for step in steps if step.state is State.UNKNOWN]
    remaining = f"; remaining: {', '.join(left)}" if left else ""
    doubts = f"; unknown: {', '.join(unknown)}" if unknown else ""
    return f"Matrix checklist: {settled}{remaining}{doubts}."


def _twelve_steps(progress: Progress) -> str:
    """Only if some are left. The heading names those that are wrong."""
    left = [step for step in steps_left(progress) if step.state is not State.WRONG]
    titles = [step_definitions()[step.id].title for step in left]
    return f"The twelve steps: {score(progress)}; remaining: {', '.join(titles)}." if titles else ""


def _older_errors(progress: Progress, findings: Sequence[Finding]) -> str:
    """Why the heading names a wrong step, if no finding says so."""
    messages = tuple(finding.message for finding in findings)
    steps = [step for step in wrong_steps(progress) if not step.reason.startswith(messages)]
    titles = step_definitions()
    return " ".join(f'The step "{titles[step.id].title}" is wrong. {step.reason}' for step in steps)


def _notes(progress: Progress) -> str:
    by_hand = [f"To check by hand: {text}" for text in progress.manual_steps]
    return " ".join([*progress.notes, *by_hand])


def _cells(cells: Sequence[OverloadCell]) -> str:
    return cells_text(Cell(cell.element, cell.shape) for cell in cells)


def _with_names(functions_by_sentence: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """A long list of names is left out if it is all the rest."""
    groups = sorted(functions_by_sentence.items(), key=lambda group: len(group[1]))
    for sentence, names in filter(all, groups):
        is_rest = names is groups[-1][1] and "" not in functions_by_sentence
        if is_rest and len(names) > MAX_DETAILED_FUNCTIONS:
            whom = f"the other {len(names)}"
        else:
            whom = joined([f"`{name}`" for name in names])
        yield sentence if len(groups) == 1 else f"For {whom}, {sentence[0].lower()}{sentence[1:]}"
