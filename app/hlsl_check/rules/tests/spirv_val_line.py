"""A function's SPIR-V test hands the module to `spirv-val`.

FileCheck only sees the lines that it is asked about. The validator also finds a missing operand or
capability, and a type that the instruction does not take. A test that expects a failure needs no
such line, nor does one with a `TODO` or `FIXME` about it.

Bad:

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/isnan.ll
; RUN: llc -O0 -mtriple=spirv-unknown-vulkan %s -o - | FileCheck %s
define i1 @of_float(float %x) {
  ; CHECK: OpIsNan
  %is = call i1 @llvm.spv.isnan.f32(float %x)
  ret i1 %is
}
```

Good:

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/isnan.ll
; RUN: llc -O0 -mtriple=spirv-unknown-vulkan %s -o - | FileCheck %s
; RUN: %if spirv-tools %{ llc -O0 -mtriple=spirv-unknown-vulkan %s -filetype=obj -o - | spirv-val %}
define i1 @of_float(float %x) {
  ; CHECK: OpIsNan
  %is = call i1 @llvm.spv.isnan.f32(float %x)
  ret i1 %is
}
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.blame import first_losing
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import is_new, lowering_tests, whole_test
from hlsl_check.source.commands import Call, calls_in
from hlsl_check.source.lit import LitTest, RunLine
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain

SEVERITY = Severity.WARNING

_TOOL = "spirv-val"
_POSTPONED = re.compile(
    rf"\b(?:TODO|FIXME)\b(?:.{{0,200}}+\n){{0,3}}?.{{0,200}}?(?:{_TOOL}|validat)"
)


def check(context: Context) -> Iterator[Problem]:
    if context.change and not any("/test/CodeGen/SPIRV/" in path for path in context.change.files):
        return
    for chain in context.all_reached_chains:
        for test in _tests_for_shaders(context, chain):
            compiling = next(_compiling(test), None)
            if not compiling or _TOOL in test.commands or _POSTPONED.search(test.text):
                continue
            whole = whole_test(test)
            if cause := whole if is_new(context, test) else first_losing(context, [whole], _TOOL):
                run, call = compiling
                # The test of a method's intrinsic is every other method's too.
                whose = (
                    "its SPIR-V" if chain.subject.is_method else f"the SPIR-V for `{chain.name}`"
                )
                yield Problem(
                    test.site_of_run(run),
                    f"No RUN line of this test runs `{_TOOL}`, so nothing shows that {whose} "
                    f"is valid. Add `RUN: {_validating(call)}`.",
                    topic=_TOOL,
                    causes=(cause,),
                    functions=(chain.name,),
                )


def _tests_for_shaders(context: Context, chain: Chain) -> list[LitTest]:
    """Other languages' tests of a generic intrinsic are not ours to judge."""
    uses = lowering_tests(context, chain, Target.SPIRV)
    uses = uses or context.tests.named_back_end_tests(chain, Target.SPIRV)
    tests = (use.test for use in uses if "hlsl" in use.test.path or "vulkan" in use.test.commands)
    return [test for test in tests if context.source.can_see(test.path)]


def _compiling(test: LitTest) -> Iterator[tuple[RunLine, Call]]:
    for run in test.run_lines:
        calls = calls_in(run.command)
        yield from ((run, call) for call in calls if call.tool == "llc" and not call.must_fail)


def _validating(llc: Call) -> str:
    arguments = " ".join(each for each in llc.arguments if each != "-verify-machineinstrs")
    return f"%if spirv-tools %{{ llc {arguments} -filetype=obj | {_TOOL} %}}"
