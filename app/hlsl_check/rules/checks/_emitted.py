"""What a codegen test must name: the function's intrinsics, or else the instructions it builds."""

import re
from collections.abc import Iterator

from hlsl_check.analysis import Analysis
from hlsl_check.model import StepId
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.rules.checks._codegen import impossible_calls, ir_runs, is_optimized
from hlsl_check.rules.checks._ir_names import Mention, callees_expected, expects_call
from hlsl_check.rules.checks._operation import Operation, expects_instruction, instructions_built
from hlsl_check.rules.checks._wiring import is_followed
from hlsl_check.source.check_runs import CheckRun
from hlsl_check.source.lit import LitTest
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.names import name_key, test_key
from hlsl_check.trace.signedness import Kind, all_twins
from hlsl_check.trace.wording import ir_name

_DEPENDS_ON_TARGET = re.compile(r"__(?:spirv|SPIRV|DIRECTX)__")


def emitted(analysis: Analysis, chain: Chain, target: Target) -> Iterator[Operation]:
    route, builtins = chain.routes[target], chain.front_end.own_builtins
    intrinsics = [use.name for use in route.own or route.intrinsics if use.is_emitted]
    code = (fragment for links in builtins for fragment in links.emissions[target].code)
    built = [] if intrinsics else instructions_built(code)
    if not (intrinsics or built) or not is_followed(analysis, chain, target):
        return

    def runs_of(test: LitTest) -> list[CheckRun]:
        # The test may be of the builtin alone, or call the function for the other target only.
        if test.path.endswith(".c") or _DEPENDS_ON_TARGET.search(test.text):
            return []
        runs = (run for run in ir_runs(analysis, test) if run.target is target)
        # The optimizer may turn plain instructions into any others.
        return [run for run in runs if intrinsics or not is_optimized(run)]

    def is_namesake(callee: Mention) -> bool:
        return name_key(chain.name) in name_key(callee.intrinsic)

    def is_named_by(run: CheckRun) -> bool:
        if any(expects_call(run, name) for name in intrinsics) or expects_instruction(run, built):
            return True
        # Then it is codegen that is wrong.
        meant = analysis.tracer.adoption.intrinsics_for(chain.subject)
        if any(expects_call(run, name) for name in meant if not target.other.owns(name)):
            return True
        # A plain instruction stands in for the intrinsic, which may not be defined yet.
        if built and any(map(is_namesake, callees_expected(run))):
            return True
        return any(each.site.path == run.test.path for each in impossible_calls(analysis, chain))

    def is_touched_by(run: CheckRun) -> bool:
        may_be_folded = is_optimized(run) and not any(map(is_target_intrinsic, intrinsics))
        return may_be_folded or not route.own

    # `asuint.hlsl` leaves the overload that has a builtin to `splitdouble.hlsl`.
    keys = {name_key(links.spelling) for links in builtins}
    tests = analysis.tests.codegen_tests(chain)
    tests.sort(key=lambda use: test_key(use.test.stem) not in keys)
    has_choice = len(intrinsics) > 1 and not route.own
    reached = _for_its_types(analysis, chain, intrinsics) if has_choice else intrinsics
    names = [*map(ir_name, reached), *built]
    yield Operation(
        StepId.CODEGEN_TEST, target, chain.name, names, tests, runs_of, is_named_by, is_touched_by
    )


def _for_its_types(analysis: Analysis, chain: Chain, borrowed: list[str]) -> list[str]:
    """A call reaches every overload of its callee, but a formula over floats runs only theirs."""
    parameters = (each for found in signatures_of(chain.name) for each in found.parameters)
    kinds = {Kind.of(element) for each in parameters for element in each.element_types}
    twins = all_twins(analysis.tracer)

    def fits(intrinsic: str) -> bool:
        if pair := twins.get(intrinsic):
            return not kinds.isdisjoint(pair.kinds_of(intrinsic))
        is_for_integers = f"f{intrinsic}" in borrowed  # as `abs` is, beside `fabs`
        return not is_for_integers or kinds != {Kind.FLOAT}

    return list(filter(fits, borrowed)) or borrowed
