"""A SPIR-V test expects the function's own instruction, with DXC's scope and group operation.

A test that is copied from a sibling's, or written from the compiler's output, repeats what it finds
there. An instruction that ordinary IR may become, or that another call in the test does, is left
alone. So is an operand that the test leaves open.

Bad:

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/firstbitlow.ll
; RUN: llc -O0 -mtriple=spirv-unknown-vulkan %s -o - | FileCheck %s
; CHECK: %[[#int:]] = OpTypeInt 32
; CHECK: OpExtInst %[[#int]] %[[#]] FindUMsb
define i32 @lowest(i32 %x) {
  %bit = call i32 @llvm.spv.firstbitlow.i32(i32 %x)
  ret i32 %bit
}
```

Good:

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/firstbitlow.ll
; RUN: llc -O0 -mtriple=spirv-unknown-vulkan %s -o - | FileCheck %s
; CHECK: %[[#int:]] = OpTypeInt 32
; CHECK: OpExtInst %[[#int]] %[[#]] FindILsb
define i32 @lowest(i32 %x) {
  %bit = call i32 @llvm.spv.firstbitlow.i32(i32 %x)
  ret i32 %bit
}
```
"""

from collections.abc import Iterator

from hlsl_check.analysis import Analysis
from hlsl_check.model import Severity
from hlsl_check.rules.checks._instructions import selector_runs
from hlsl_check.rules.checks._judged import new_problems
from hlsl_check.rules.checks._spirv_choice import (
    foreign_instructions,
    instructions_for_other_types,
)
from hlsl_check.rules.checks._spirv_constants import wrong_constants
from hlsl_check.rules.checks._wiring import lowering_tests
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.lit import LitTest
from hlsl_check.source.suites import names_of
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from new_problems(context, _problems)


def _problems(analysis: Analysis, chain: Chain) -> Iterator[Problem]:
    tests = [use.test for _, uses in lowering_tests(analysis, chain, Target.SPIRV) for use in uses]
    for test in dict.fromkeys(tests):
        runs = list(selector_runs(analysis, test))
        for run in runs:
            yield from foreign_instructions(analysis, chain, run)
            yield from instructions_for_other_types(chain, run)
        if runs and _is_alone(analysis, chain, test):
            yield from wrong_constants(chain, runs)


def _is_alone(analysis: Analysis, chain: Chain, test: LitTest) -> bool:
    """Another intrinsic may become the same instruction, with other constants."""
    own = {use.name for use in chain.routes[Target.SPIRV].own}
    callees = (callee for callee in test.callees if callee.startswith("llvm.spv."))
    return all(own.intersection(names_of(each, analysis.source.intrinsics)) for each in callees)
