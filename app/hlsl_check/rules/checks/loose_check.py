"""A new SPIR-V check of a function's instruction says something about its operands.

With a wildcard for the type and for every operand, the check passes when they are swapped or of
the wrong type. A wildcard for the result's own id is usual, and so is one for some operands. It is
asked only if no check of the instruction in the test uses a captured id.

Bad:

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/isnan.ll
; RUN: llc -O0 -mtriple=spirv-unknown-vulkan %s -o - | FileCheck %s
define i1 @test(float %x) {
  ; CHECK: %[[#]] = OpIsNan %[[#]] %[[#]]
  %is = call i1 @llvm.spv.isnan.f32(float %x)
  ret i1 %is
}
```

Good:

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/isnan.ll
; RUN: llc -O0 -mtriple=spirv-unknown-vulkan %s -o - | FileCheck %s
; CHECK: %[[#bool:]] = OpTypeBool
define i1 @test(float %x) {
  ; CHECK: %[[#x:]] = OpFunctionParameter
  ; CHECK: %[[#]] = OpIsNan %[[#bool]] %[[#x]]
  %is = call i1 @llvm.spv.isnan.f32(float %x)
  ret i1 %is
}
```
"""

import re
from collections.abc import Iterator

from hlsl_check.expected.spirv import spirv_variants
from hlsl_check.model import Severity
from hlsl_check.rules.checks._added import added, edited_tests
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.check_runs import WILDCARD, check_runs
from hlsl_check.source.filecheck import CheckLine
from hlsl_check.source.lit import LitTest

SEVERITY = Severity.NIT

_USES_A_CAPTURE = re.compile(r"\[\[#?\w++\]\]")


def check(context: Context) -> Iterator[Problem]:
    for test in edited_tests(context):
        named = context.tests.functions_named_by([test.path], context.reached_chains)
        for subject in named if test.is_ir and "/SPIRV/" in test.path else ():
            lines = _checks_of(test, [each.name for each in spirv_variants(subject.name)])
            if any(_USES_A_CAPTURE.search(line.pattern) for line in lines):
                continue
            if loose := [line for line in added(context, lines) if WILDCARD.search(line.pattern)]:
                yield Problem(
                    loose[0].site,
                    f"The checks of `{subject}` have only wildcards for the type and the operands, "
                    "so they pass with the wrong ones. Capture the types and the parameters, as in "
                    "`%[[#x:]] = OpFunctionParameter`, and use them here.",
                    topic="operands",
                )


def _checks_of(test: LitTest, instructions: list[str]) -> list[CheckLine]:
    lines = dict.fromkeys(line for run in check_runs(test) for line in run.positive_lines)
    # That of a built-in is a decoration, and has no operands to speak of.
    calls = (line for line in lines if "OpDecorate" not in line.pattern)
    return [line for line in calls if not set(instructions).isdisjoint(line.pattern.split())]
