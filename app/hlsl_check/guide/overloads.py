"""Plans the overloads that a finished function lacks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hlsl_check.analysis import Analysis
from hlsl_check.coverage.cells import overload_cells
from hlsl_check.coverage.matrix_steps import matrix_steps
from hlsl_check.coverage.measure import Coverage
from hlsl_check.coverage.wording import PLURALS, cells_text
from hlsl_check.expected.overloads import Cell
from hlsl_check.guide.behind import body_advice, passage_advice
from hlsl_check.guide.declaring import declaring, why_impossible
from hlsl_check.guide.gaps import Gap, gaps_in
from hlsl_check.guide.model import Advice, Guide, OverloadPlan
from hlsl_check.guide.siblings import Siblings
from hlsl_check.model import OverloadCell, Progress, Shape, State, StepId
from hlsl_check.trace.subject import Subject

# Scalars and vectors go together, as one field gives a type to both.
_GROUPS = ((Shape.MATRIX,), (Shape.SCALAR, Shape.VECTOR), (Shape.LONG_VECTOR,))


class OverloadPlanner:
    def __init__(self, analysis: Analysis, progress: Sequence[Progress]) -> None:
        self._analysis, self._progress = analysis, progress

    def added_to(self, guide: Guide, progress: Progress) -> Guide:
        coverage = self._analysis.coverage(Subject(progress.name))
        states = overload_cells(coverage, progress.steps, ())
        cells = {Cell(each.element, each.shape): each for each in states}
        plans = []
        for shapes in _GROUPS:
            owed = {c: each for c, each in cells.items() if c.shape in shapes and each.is_lacking}
            plans += [self._plan(coverage, progress, owed)] if owed else []
        return replace(guide, overloads=tuple(plans), notes=tuple(_notes(coverage, cells)))

    def _plan(
        self, coverage: Coverage, progress: Progress, cells: dict[Cell, OverloadCell]
    ) -> OverloadPlan:
        text, source = cells_text(cells), coverage.source
        plan = OverloadPlan(
            text[0].upper() + text[1:],
            tuple(shape for shape in Shape if any(cell.shape is shape for cell in cells)),
            tuple(dict.fromkeys(cell.element for cell in cells)),
            tuple(_wrong(cells)),
        )
        if reason := why_impossible(source, plan.shapes[0]):
            return replace(plan, advice=(*plan.advice, Advice(reason)))
        gaps = [gap for cell in cells for gap in gaps_in(coverage, cell)]
        additions, advice = declaring(coverage, gaps)
        if with_bodies := [gap for gap in gaps if not gap.declaration.builtin]:
            advice += body_advice(self._analysis, with_bodies)
        if gaps:
            advice += passage_advice(self._analysis, coverage, gaps)
            advice += _tests(coverage, progress, gaps)
            advice += self._sibling(gaps[0])
        elif not plan.advice:
            advice += [Advice(each.reason) for each in list(cells.values())[:1]]
        snippets = tuple(each.snippet(source) for each in additions)
        return replace(plan, advice=(*plan.advice, *advice), snippets=snippets)

    def _sibling(self, gap: Gap) -> Iterator[Advice]:
        """The closest finished function with the shape: an alias for an alias, if there is one."""
        name, shape, found = gap.declaration.name, gap.cell.shape, []
        # Nearly all have scalars and vectors.
        if shape not in (Shape.MATRIX, Shape.LONG_VECTOR):
            return
        others = [each for each in self._progress if each.name != name]
        for candidate in Siblings(others).ranked(name, [StepId.HEADER, StepId.SEMA]):
            sibling = candidate.progress
            coverage = self._analysis.coverage(Subject(sibling.name))
            cell = next((each for each in coverage.cells if each.shape is shape), None)
            if cell and coverage.is_declared(cell) and not coverage.refusal(cell):
                declaration = coverage.declared[cell].found[0].resolved.declaration
                sites = filter(None, (declaration.site, coverage.tested.get(cell)))
                text = f"Learn from `{sibling.name}`, which takes {PLURALS[shape]} already."
                found.append(Advice(text, tuple(site.evidence for site in sites)))
                if bool(declaration.builtin) == bool(gap.declaration.builtin):
                    yield found[-1]
                    return
        yield from found[:1]


def _wrong(cells: dict[Cell, OverloadCell]) -> Iterator[Advice]:
    """One cell stands for all that the same line refuses."""
    alike = defaultdict(list)
    for each in cells.values():
        if each.state is State.WRONG:
            alike[each.evidence[1:2]].append(each)
    return (Advice(first.reason, first.evidence[:2]) for first, *_ in alike.values())


def _tests(coverage: Coverage, progress: Progress, gaps: Sequence[Gap]) -> Iterator[Advice]:
    if gaps[0].cell.shape is Shape.MATRIX:
        steps = matrix_steps(coverage, progress.steps, None, lambda _: False)
        yield from (Advice(s.reason) for s in steps if s.id.is_test and not s.state.is_settled)
        return
    call = gaps[0].call.text(progress.name)
    model = ", at shader model 6.9" if gaps[0].cell.shape is Shape.LONG_VECTOR else ""
    tests = next(step.evidence for step in progress.steps if step.id is StepId.CODEGEN_TEST)
    yield Advice(f"Test the codegen of each type, with a call such as `{call}`{model}.", tests[:1])


def _notes(coverage: Coverage, cells: dict[Cell, OverloadCell]) -> Iterator[str]:
    if cells and not any(each.is_lacking or each.is_declared is None for each in cells.values()):
        yield "No overload is missing."
    untested = [cell for cell, each in cells.items() if each.is_declared and not each.is_tested]
    if untested and not coverage.doubt_about_tests:
        yield f"Declared, but in no codegen test: {cells_text(untested)}."
    if unknown := [cell for cell, each in cells.items() if each.state is State.UNKNOWN]:
        yield f"We cannot tell about {cells_text(unknown)}. {cells[unknown[0]].reason}"
