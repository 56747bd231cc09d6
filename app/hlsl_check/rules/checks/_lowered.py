"""What a back end's test must name: the op, expansion or instruction that an intrinsic becomes."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from hlsl_check.analysis import Analysis
from hlsl_check.expected.spirv import spirv_names
from hlsl_check.model import StepId
from hlsl_check.rules.checks._instructions import (
    is_distinctive,
    names_expected,
    selected_by,
    selector_runs,
)
from hlsl_check.rules.checks._ir_names import expects_call, is_in_a_regex
from hlsl_check.rules.checks._operation import Operation, expects_instruction, instructions_built
from hlsl_check.rules.checks._spirv_choice import foreign_instructions
from hlsl_check.rules.checks._wiring import lowering_tests
from hlsl_check.source.check_runs import CheckRun, check_runs
from hlsl_check.source.lit import LitTest
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain, Lowering, Way
from hlsl_check.trace.tests import TestUse
from hlsl_check.trace.wording import ir_name

_OP_CALL = re.compile(r"dx\.op\.\w++(?:\.[^\s(]*+)?\(i32 -?\d++[,)]")
_OPENCL_TRIPLE = re.compile(r"spirv(?:32|64)(?!\S*vulkan)")
# Of a name that a regular expression chooses among others: `OpGroupNonUniform{{SMax|UMax}}`.
_TELLING_LETTERS = 3


def lowered(analysis: Analysis, chain: Chain) -> Iterator[Operation]:
    for intrinsic, tests in lowering_tests(analysis, chain, Target.DIRECTX):
        yield from _to_dxil(analysis, intrinsic.lowering, tests)
    for intrinsic, tests in lowering_tests(analysis, chain, Target.SPIRV):
        yield from _to_spirv(analysis, chain, intrinsic.lowering, tests)


def _to_dxil(analysis: Analysis, lowering: Lowering, tests: list[TestUse]) -> Iterator[Operation]:
    ops, inner = lowering.all_ops, [each.intrinsic for each in lowering.all_inner]
    is_expanded = lowering.way is Way.EXPANSION
    built = instructions_built(lowering.code) if is_expanded and not inner else []
    names = [f"dx.op.{op.op_class}" for op in ops] or [*map(ir_name, inner), *built]
    # A diff alone may show only a part of an expansion.
    if not names or (is_expanded and not analysis.source.place("dx-expansion").is_in_sight):
        return

    def runs_of(test: LitTest) -> list[CheckRun]:
        runs = check_runs(test) if analysis.source.can_see(test.path) else []
        return [run for run in runs if not run.must_fail and (is_expanded or _makes_ops(run))]

    def is_named_by(run: CheckRun) -> bool:
        # Whether it is the right op is for `dxil-test-call` to say.
        if _OP_CALL.search(run.expected) or any(expects_call(run, name) for name in inner):
            return True
        words = (word for op in ops for word in (f"op.{op.op_class}", f"i32 {op.opcode}"))
        if any(word in run.expected or is_in_a_regex(run, word[3:]) for word in words):
            return True
        return expects_instruction(run, built)

    yield Operation(
        StepId.DX_TEST,
        Target.DIRECTX,
        ir_name(lowering.intrinsic),
        names,
        tests,
        runs_of,
        is_named_by,
        is_touched_by=lambda _: is_expanded,
    )


def _makes_ops(run: CheckRun) -> bool:
    return "dxil-op-lower" in run.tool or run.tool.startswith("llc")


def _to_spirv(
    analysis: Analysis, chain: Chain, lowering: Lowering, tests: list[TestUse]
) -> Iterator[Operation]:
    selected, by_dxc = selected_by(lowering), spirv_names(chain.name)
    names = [name for name in by_dxc if name in selected or lowering.way is Way.RUNTIME_TABLE]
    if not names and analysis.source.place("spv-selector").is_in_sight:
        names = list(filter(is_distinctive, selected)) or selected

    def is_named_by(run: CheckRun) -> bool:
        if _names_any(run, [*names, *by_dxc]):
            return True
        if any(is_in_a_regex(run, name[-_TELLING_LETTERS:]) for name in names):
            return True
        # OpenCL has other extended instructions.
        if "OpExtInst" in run.expected and _OPENCL_TRIPLE.search(run.tool):
            return True
        return any(foreign_instructions(analysis, chain, run))

    if names:
        yield Operation(
            StepId.SPV_TEST,
            Target.SPIRV,
            ir_name(lowering.intrinsic),
            names,
            tests,
            partial(selector_runs, analysis),
            is_named_by,
            is_touched_by=lambda run: _names_any(run, selected),
        )


def _names_any(run: CheckRun, names: Iterable[str]) -> bool:
    return not set(names).isdisjoint(names_expected(run))
