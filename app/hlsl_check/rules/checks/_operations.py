"""What each test of a function must name, if it is to show that the function works."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from hlsl_check.analysis import Analysis
from hlsl_check.expected.spirv import spirv_names
from hlsl_check.model import StepId
from hlsl_check.rules.checks._codegen import impossible_calls, ir_runs, is_optimized
from hlsl_check.rules.checks._instructions import selected_by, selector_runs
from hlsl_check.rules.checks._ir_names import expects_call, ir_name, is_in_a_regex
from hlsl_check.rules.checks._spirv_choice import foreign_instructions
from hlsl_check.rules.checks._wiring import is_followed, lowering_tests
from hlsl_check.source.check_runs import CheckRun, check_runs
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.lit import LitTest
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.chain import Chain, Lowering, Way
from hlsl_check.trace.tests import TestUse

_DEPENDS_ON_TARGET = re.compile(r"__(?:spirv|SPIRV|DIRECTX)__")
_OP_CALL = re.compile(r"dx\.op\.\w++(?:\.[^\s(]*+)?\(i32 -?\d++[,)]")
# `CreateFCmpUNE` builds an `fcmp`.
_BUILDER_CALL = re.compile(r"\bCreate([A-Z]\w*+)")
_INSTRUCTION = re.compile(r"(?<![\w%@.])[a-z]{2,}+\b")


class Operation(NamedTuple):
    """What a function becomes in one step, for one target."""

    step: StepId
    target: Target
    # The intrinsic that is lowered, or the function itself.
    origin: str
    # A test must name one of them.
    names: list[str]
    tests: list[TestUse]
    runs_of: Callable[[LitTest], list[CheckRun]]
    is_named_by: Callable[[CheckRun], bool]
    # Whether a run that does not name it may still be checking another part of the work.
    is_touched_by: Callable[[CheckRun], bool]


def operations(analysis: Analysis, chain: Chain) -> Iterator[Operation]:
    for target in Target:
        yield from _emitted(analysis, chain, target)
    for intrinsic, tests in lowering_tests(analysis, chain, Target.DIRECTX):
        yield from _lowered(analysis, chain, intrinsic.lowering, tests)
    for intrinsic, tests in lowering_tests(analysis, chain, Target.SPIRV):
        yield from _selected(analysis, chain, intrinsic.lowering, tests)


def _emitted(analysis: Analysis, chain: Chain, target: Target) -> Iterator[Operation]:
    route = chain.routes[target]
    own = [use.name for use in route.own or route.intrinsics if use.is_emitted]
    if not own or not is_followed(analysis, chain, target):
        return

    def runs_of(test: LitTest) -> list[CheckRun]:
        # The call may be for the other target only, or the test may be of the builtin.
        if test.path.endswith(".c") or _DEPENDS_ON_TARGET.search(test.text):
            return []
        return [run for run in ir_runs(analysis, test) if run.target is target]

    def is_named_by(run: CheckRun) -> bool:
        if any(expects_call(run, name) for name in own):
            return True
        # Then it is codegen that is wrong.
        meant = analysis.tracer.adoption.intrinsics_for(chain.subject)
        if any(expects_call(run, name) for name in meant if not target.other.owns(name)):
            return True
        return any(each.site.path == run.test.path for each in impossible_calls(analysis, chain))

    def is_touched_by(run: CheckRun) -> bool:
        return not route.own or (is_optimized(run) and not any(map(is_target_intrinsic, own)))

    tests = analysis.tests.codegen_tests(chain)
    names = list(map(ir_name, own))
    yield Operation(
        StepId.CODEGEN_TEST, target, chain.name, names, tests, runs_of, is_named_by, is_touched_by
    )


def _lowered(
    analysis: Analysis, chain: Chain, lowering: Lowering, tests: list[TestUse]
) -> Iterator[Operation]:
    ops, inner = lowering.all_ops, [each.intrinsic for each in lowering.all_inner]
    is_expanded = lowering.way is Way.EXPANSION
    built = _built_by(lowering.code) if is_expanded and not inner else []
    names = [f"dx.op.{op.op_class}" for op in ops] or [*map(ir_name, inner), *built]

    def runs_of(test: LitTest) -> list[CheckRun]:
        runs = check_runs(test) if analysis.source.can_see(test.path) else []
        # Only the lowering pass makes ops. What an intrinsic is before it, we may not know.
        return [run for run in runs if not run.must_fail and (is_expanded or _makes_ops(run))]

    def is_named_by(run: CheckRun) -> bool:
        text = run.expected
        # Whether it is the right op is for `dxil-test-call` to say.
        if _OP_CALL.search(text) or any(expects_call(run, name) for name in inner):
            return True
        if any(op.op_class in text or f"i32 {op.opcode}" in text for op in ops):
            return True
        words = set(_INSTRUCTION.findall(text)) if built else set()
        return any(name.lower().startswith(f"create{word}") for name in built for word in words)

    if (names and analysis.source.place("dx-expansion").is_in_sight) or (ops and not is_expanded):
        origin = ir_name(lowering.intrinsic)
        yield Operation(
            StepId.DX_TEST,
            Target.DIRECTX,
            origin,
            names,
            tests,
            runs_of,
            is_named_by,
            is_touched_by=lambda _: is_expanded,
        )


def _makes_ops(run: CheckRun) -> bool:
    return "dxil-op-lower" in run.tool or run.tool.startswith("llc")


def _built_by(code: Iterable[Fragment]) -> list[str]:
    return [f"Create{name}" for fragment in code for name in _BUILDER_CALL.findall(fragment.code)]


def _selected(
    analysis: Analysis, chain: Chain, lowering: Lowering, tests: list[TestUse]
) -> Iterator[Operation]:
    selected, by_dxc = selected_by(lowering), spirv_names(chain.name)
    names = [name for name in by_dxc if name in selected or lowering.way is Way.RUNTIME_TABLE]
    if not names and analysis.source.place("spv-selector").is_in_sight:
        names = selected

    def names_any(run: CheckRun, wanted: Iterable[str]) -> bool:
        return any(re.search(rf"(?<![\w%@.]){name}\b", run.expected) for name in wanted)

    def is_named_by(run: CheckRun) -> bool:
        if names_any(run, [*names, *by_dxc]) or any(is_in_a_regex(run, n[-3:]) for n in names):
            return True
        # OpenCL has other extended instructions.
        if "OpExtInst" in run.expected and re.search(r"spirv(?:32|64)(?!\S*vulkan)", run.tool):
            return True
        return any(foreign_instructions(analysis, chain, run))

    if names:
        yield Operation(
            StepId.SPV_TEST,
            Target.SPIRV,
            ir_name(lowering.intrinsic),
            names,
            tests,
            lambda test: selector_runs(analysis, test),
            is_named_by,
            is_touched_by=lambda run: names_any(run, selected),
        )
