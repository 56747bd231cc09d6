"""Judges upstream's checklist for matrices, whose six items are six of the twelve steps again."""

from collections.abc import Callable, Iterator, Sequence

from hlsl_check.checklist.model import Checklist
from hlsl_check.checklist.verdict import Verdict, absent
from hlsl_check.coverage.measure import Coverage
from hlsl_check.coverage.model import worst
from hlsl_check.coverage.wording import cells_text
from hlsl_check.expected.differences import why_left_out
from hlsl_check.expected.overloads import Cell
from hlsl_check.model import Acceptance, Shape, State, Step, StepId
from hlsl_check.source.file import Site
from hlsl_check.source.lit_functions import functions_in
from hlsl_check.source.overloads.types import MATRIX_TYPE
from hlsl_check.source.target import Target
from hlsl_check.trace.tested_types import has_flattened_matrix
from hlsl_check.trace.tests import BACK_END_TESTS, TestUse
from hlsl_check.trace.wording import file_name, listed


def matrix_steps(
    coverage: Coverage,
    steps: Sequence[Step],
    checklist: Checklist | None,
    is_changed: Callable[[Site], bool],
) -> tuple[Step, ...]:
    """`steps` are the function's twelve. There are none if DXC takes no matrix."""
    name = coverage.chain.name
    cells = [c for c in coverage.cells if c.shape is Shape.MATRIX and not why_left_out(name, c)]
    excuses = checklist.excuses if checklist and checklist.is_trusted else {}
    needless = {step.id: step.reason for step in steps if step.state is State.NOT_NEEDED}
    found = []
    for step, verdict in _verdicts(coverage, cells) if cells else ():
        state, reason = verdict.state, verdict.reason
        if state is State.MISSING and (excuse := needless.get(step) or excuses.get(step)):
            state, reason = State.NOT_NEEDED, excuse
        evidence = tuple(dict.fromkeys(site.evidence for site in verdict.sites))
        found.append(Step(step, state, reason, evidence, any(map(is_changed, verdict.sites))))
    return tuple(found)


def _verdicts(coverage: Coverage, cells: Sequence[Cell]) -> Iterator[tuple[StepId, Verdict]]:
    yield StepId.HEADER, _header(coverage, cells)
    yield StepId.SEMA, _sema(coverage, cells)
    yield StepId.CODEGEN_TEST, _codegen_test(coverage, cells)
    uses = filter(_refuses_a_matrix, coverage.tests.sema_tests(coverage.chain))
    yield StepId.SEMA_TEST, _tested(coverage, StepId.SEMA_TEST, list(uses))
    for target, step in BACK_END_TESTS.items():
        yield step, _back_end_test(coverage, target)


def _header(coverage: Coverage, cells: Sequence[Cell]) -> Verdict:
    declared = [coverage.declared[cell] for cell in cells]
    sites = tuple(each.found[0].site for each in declared if each.found)
    if wrong := next(filter(None, map(coverage.wrong_result, cells)), None):
        return Verdict(State.WRONG, wrong[1], (wrong[0].site,))
    lacking = [each for each in declared if each.absent]
    if not lacking:
        return Verdict(State.DONE, "Every size is declared.", sites)
    example = lacking[0].absent[-1].text(coverage.chain.name)
    task = absent(f"Declare each size, such as `{example}`.", lacking[0].doubt)
    is_begun = sites and task.state is State.MISSING
    return task._replace(state=State.PARTIAL if is_begun else task.state, sites=sites)


def _sema(coverage: Coverage, cells: Sequence[Cell]) -> Verdict:
    if mistyped := next(filter(None, map(coverage.mistyped, cells)), None):
        return Verdict(State.WRONG, mistyped.cause, (mistyped.site,) if mistyped.site else ())
    passages = [each for cell in cells for each in coverage.passages(cell)]
    responses = {worst([each.header, each.sema]): each.found for each in reversed(passages)}
    response = worst(responses)
    if response is None:
        return absent("No matrix reaches Sema yet.", coverage.declared[cells[0]].doubt)
    if response.acceptance is Acceptance.ACCEPTS:
        builtins = coverage.chain.front_end.own_builtins
        sites = tuple(case.site for links in builtins for case in links.sema)
        return Verdict(State.DONE, "It accepts the matrices that are declared.", sites)
    state = State.WRONG if response.acceptance is Acceptance.REFUSES else State.UNKNOWN
    sites = (response.site,) if response.site else ()
    return Verdict(state, response.sentence(responses[response]), sites)


def _codegen_test(coverage: Coverage, cells: Sequence[Cell]) -> Verdict:
    sites = tuple(coverage.tested[cell] for cell in cells if cell in coverage.tested)
    untested = [cell for cell in cells if cell not in coverage.tested]
    if not untested:
        return Verdict(State.DONE, f"Tested in {listed(file_name(s.path) for s in sites)}.", sites)
    task = f"Add calls on {cells_text(untested)}{_where(coverage, StepId.CODEGEN_TEST)}."
    verdict = absent(task, coverage.doubt_about_tests)
    is_begun = sites and verdict.state is State.MISSING
    return verdict._replace(state=State.PARTIAL if is_begun else verdict.state, sites=sites)


def _back_end_test(coverage: Coverage, target: Target) -> Verdict:
    chain, route = coverage.chain, coverage.chain.routes[target]
    if route.is_known and not route.own:
        return Verdict(State.NOT_NEEDED, f"It has no {target.label} intrinsic of its own.")
    uses = [
        use for each in route.own for use in coverage.tests.back_end_tests(chain, target, each.name)
    ]
    with_matrix = [use for use in uses if has_flattened_matrix(coverage.source, use)]
    return _tested(coverage, BACK_END_TESTS[target], with_matrix)


def _tested(coverage: Coverage, step: StepId, uses: Sequence[TestUse]) -> Verdict:
    if uses:
        reason = f"Tested in {listed(file_name(use.test.path) for use in uses)}."
        return Verdict(State.DONE, reason, tuple(use.site for use in uses))
    purpose = "a wrong call on a matrix" if step is StepId.SEMA_TEST else "a flattened matrix"
    task = f"Add a test of {purpose}{_where(coverage, step)}."
    return absent(task, coverage.source.suite_doubt(step))


def _where(coverage: Coverage, step: StepId) -> str:
    return f", in `{coverage.source.suites[step].layout.new_test(f'{coverage.chain.name}_mat')}`"


def _refuses_a_matrix(use: TestUse) -> bool:
    """Whether a function of the test has both the call and a matrix."""
    calls, code = set(use.test.call_lines(use.callee)), use.test.uncommented.split("\n")
    return any(
        MATRIX_TYPE.search("\n".join(code[each.lines.start - 1 : each.lines.stop - 1]))
        for each in functions_in(use.test)
        if not calls.isdisjoint(each.lines)
    )
