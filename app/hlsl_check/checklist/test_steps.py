"""Judges the four test steps."""

from collections.abc import Sequence

from hlsl_check.checklist.back_end_steps import without_intrinsic
from hlsl_check.checklist.verdict import Verdict, absent
from hlsl_check.model import State, StepId
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.tests import BACK_END_TESTS, TestFinder, TestUse
from hlsl_check.trace.wording import file_name, listed, spelt


def judge_codegen_test(source: LlvmSource, finder: TestFinder, chain: Chain) -> Verdict:
    uses = finder.codegen_tests(chain)
    task = _add_test(source, StepId.CODEGEN_TEST, chain, f"checks the IR of `{chain.name}`")
    if not uses:
        return task
    if all(use.test.path.endswith(".c") for use in uses):
        return _only(uses, "Only its builtin is tested, from C.", task)
    return _tested(uses)


def judge_sema_test(source: LlvmSource, finder: TestFinder, chain: Chain) -> Verdict:
    if uses := finder.sema_tests(chain):
        return _tested(uses)
    # The test may call only the builtin, to which the declarations lead.
    if not chain.is_declared and (doubt := source.macro_doubt(chain.name)):
        return Verdict(State.UNKNOWN, doubt)
    return _add_test(source, StepId.SEMA_TEST, chain, "expects an error from a wrong call")


def judge_back_end_test(
    source: LlvmSource, finder: TestFinder, chain: Chain, target: Target
) -> Verdict:
    route, step = chain.routes[target], BACK_END_TESTS[target]
    found = {use.name: finder.back_end_tests(chain, target, use.name) for use in route.own}
    passing = [use for uses in found.values() for use in uses if not use.test.expects_failure]
    untested = [
        name for name, uses in found.items() if all(use.test.expects_failure for use in uses)
    ]
    if untested:
        task = _add_test(source, step, chain, f"lowers {listed(map(spelt, untested))}")
        uses = [use for uses in found.values() for use in uses]
        done = _tested(passing).reason if passing else "Only a failure is tested."
        return _only(uses, done, task) if uses else task
    if found:
        return _tested([use for uses in found.values() for use in uses])
    if route.is_known and (named := finder.named_back_end_tests(chain, target)):
        return _tested(named)
    task = _add_test(source, step, chain, "lowers its intrinsic")
    return without_intrinsic(chain, route, task)


def _tested(uses: Sequence[TestUse]) -> Verdict:
    reason = f"Tested in {listed(file_name(use.test.path) for use in uses)}."
    return Verdict(State.DONE, reason, tuple(use.site for use in uses))


def _only(uses: Sequence[TestUse], what_is_there: str, task: Verdict) -> Verdict:
    state = State.PARTIAL if task.state is State.MISSING else task.state
    return Verdict(state, f"{what_is_there} {task.reason}", tuple(use.site for use in uses))


def _add_test(source: LlvmSource, step: StepId, chain: Chain, purpose: str) -> Verdict:
    suite = source.suites[step]
    path = suite.layout.new_test(chain.name)
    task = f"Add a test that {purpose}, in `{path}`."
    if path in suite.paths:
        task = f"`{path}` exists, but no test that runs and checks its output {purpose}."
    return absent(task, source.suite_doubt(step))
