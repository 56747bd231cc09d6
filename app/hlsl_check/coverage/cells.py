"""The state of each cell, and the reason for it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from hlsl_check.checklist.steps import step_definitions
from hlsl_check.coverage.measure import Coverage
from hlsl_check.coverage.model import Response, worst
from hlsl_check.coverage.wording import calls_text
from hlsl_check.expected.differences import why_left_out
from hlsl_check.expected.overloads import Cell
from hlsl_check.model import Acceptance, OverloadCell, State, Step, StepId
from hlsl_check.trace.wording import file_name

# Without one of these, no call gets as far as an op.
_WAY = (
    StepId.HEADER,
    StepId.BUILTIN,
    StepId.SEMA,
    StepId.CODEGEN,
    StepId.DX_INTRINSIC,
    StepId.DXIL_OP,
)


def overload_cells(
    coverage: Coverage, steps: Sequence[Step], changed: Collection[Cell]
) -> tuple[OverloadCell, ...]:
    """`steps` are the function's twelve."""
    unfinished = (State.MISSING, State.PARTIAL, State.UNKNOWN)
    open_step = next((each for each in steps if each.id in _WAY and each.state in unfinished), None)
    cells = tuple(
        _declared_cell(coverage, cell, open_step, cell in changed)
        if coverage.declared[cell].found
        else replace(_absent_cell(coverage, cell), in_change=cell in changed)
        for cell in coverage.cells
    )
    wrong = [step for step in steps if step.id is StepId.HEADER and step.state is State.WRONG]
    if not wrong or any(cell.state is State.WRONG for cell in cells):
        return cells
    # No cell shows what is wrong with the declarations, such as a table that does not build.
    doubted = [cell for cell in cells if cell.in_change and cell.state is State.DONE]
    return tuple(
        replace(cell, state=State.UNKNOWN, reason=wrong[0].reason) if cell in doubted else cell
        for cell in cells
    )


def _absent_cell(coverage: Coverage, cell: Cell) -> OverloadCell:
    name, declared = coverage.chain.name, coverage.declared[cell]
    if source := why_left_out(name, cell):
        return OverloadCell(*cell, State.NOT_NEEDED, source)
    if declared.doubt:
        return OverloadCell(*cell, State.UNKNOWN, declared.doubt, is_declared=None)
    return OverloadCell(*cell, State.MISSING, f"No overload takes `{declared.example.text(name)}`.")


def _declared_cell(
    coverage: Coverage, cell: Cell, open_step: Step | None, in_change: bool
) -> OverloadCell:
    declared, passages = coverage.declared[cell], coverage.passages(cell)
    obstacle = worst(each.worst for each in passages)
    test = coverage.tested.get(cell)
    sites = [declared.found[0].site, obstacle.site if obstacle and obstacle.cause else None, test]
    return OverloadCell(
        *cell,
        *_judged(coverage, cell, open_step),
        is_declared=True,
        missing_sizes=() if declared.doubt else tuple(declared.missing_sizes),
        sema=_acceptance(part for each in passages for part in (each.header, each.sema)),
        intrinsic=_acceptance(each.intrinsic for each in passages),
        op=_acceptance(each.op for each in passages),
        is_tested=test is not None,
        evidence=tuple(dict.fromkeys(site.evidence for site in sites if site)),
        in_change=in_change,
    )


def _judged(coverage: Coverage, cell: Cell, open_step: Step | None) -> tuple[State, str]:
    name, declared, test = coverage.chain.name, coverage.declared[cell], coverage.tested.get(cell)
    obstacles = {each.worst.acceptance: each for each in reversed(coverage.passages(cell))}
    if refused := obstacles.get(Acceptance.REFUSES):
        return State.WRONG, refused.worst.sentence(refused.found)
    if wrong := coverage.wrong_result(cell):
        return State.WRONG, wrong[1]
    if mistyped := coverage.mistyped(cell):
        return State.WRONG, mistyped.cause
    lacks, doubts = [], [declared.doubt]
    if declared.absent and not declared.doubt:
        lacks.append(f"No overload takes {calls_text(name, declared.absent)}.")
    if open_step and open_step.state is State.UNKNOWN:
        doubts.append(open_step.reason)
    elif open_step:
        lacks.append(f'The step "{step_definitions()[open_step.id].title}" is open.')
    if not test and (doubt := coverage.doubt_about_tests):
        doubts.append(doubt)
    elif not test:
        lacks.append(f"No codegen test has a call such as `{declared.example.text(name)}`.")
    if unsure := obstacles.get(Acceptance.UNKNOWN):
        doubts.append(unsure.worst.sentence(unsure.found))
    if reasons := list(filter(None, [*lacks, *doubts])):
        return State.PARTIAL if lacks else State.UNKNOWN, " ".join(dict.fromkeys(reasons))
    assert test
    return State.DONE, f"Declared, accepted, and tested in `{file_name(test.path)}`."


def _acceptance(responses: Iterable[Response | None]) -> Acceptance | None:
    response = worst(responses)
    return response.acceptance if response else None
