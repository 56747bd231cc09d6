"""A DirectX test runs the passes that lower its function.

`opt` runs only the passes that it is given, in their order. An op needs `-dxil-op-lower`, an
expansion needs `-dxil-intrinsic-expansion` before that, and a vector must go through `-scalarizer`
before it can become an op. `llc` runs them all. A run that shows an earlier stage is fine, and so
is one that expects a vector to be refused.

Bad:

```llvm llvm/test/CodeGen/DirectX/sin.ll
; RUN: opt -S -scalarizer -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
define float @of_float(float %x) {
  ; CHECK: call float @dx.op.unary.f32(i32 13, float %x)
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}
```

Good:

```llvm llvm/test/CodeGen/DirectX/sin.ll
; RUN: opt -S -scalarizer -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
define float @of_float(float %x) {
  ; CHECK: call float @dx.op.unary.f32(i32 13, float %x)
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity, StepId
from hlsl_check.rules.blame import first_introduced
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.inherited import not_inherited
from hlsl_check.rules.sharing import reached_intrinsics
from hlsl_check.rules.tests._missing_pass import Lack, LoweringTest
from hlsl_check.rules.tests._passes import OP_LOWERING, adding_pass, lowering_brings_expansion
from hlsl_check.rules.tests._scope import are_all_seen, whole_test
from hlsl_check.source.target import Target

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from not_inherited(context, _all_problems)


def _all_problems(context: Context) -> Iterator[Problem]:
    # Where several functions are called, the one that the test is named after gets the comment.
    for tested in sorted(_lowering_tests(context), key=lambda each: not each.is_named):
        if lack := tested.first_lack():
            yield _problem(context, tested, lack)


def _lowering_tests(context: Context) -> Iterator[LoweringTest]:
    if context.change and not any("/DirectX/" in path for path in context.change.files):
        return
    suite = context.source.suites[StepId.DX_TEST]
    brings_expansion = lowering_brings_expansion(context.source)
    for chain, _, use in reached_intrinsics(context, Target.DIRECTX):
        definitions = [use.definition.site] if use.definition else use.lowering.sites
        if not use.lowering.is_finished or not are_all_seen(context, [], definitions):
            continue
        calling = (suite.usual_for_methods if chain.subject.is_method else suite.usual).calling(
            use.name
        )
        is_lowering_changed = any(map(context.is_changed, use.lowering.sites))
        for test in dict.fromkeys(test for test, _ in calling):
            is_wanted = is_lowering_changed or context.is_edited(test.path)
            if is_wanted and test.is_enabled and context.source.can_see(test.path):
                yield LoweringTest(chain, use, test, calling, brings_expansion)


def _problem(context: Context, tested: LoweringTest, lack: Lack) -> Problem:
    new_way = first_introduced(context, tested.use.lowering.sites) if context.change else None
    test, run = tested.test, lack.run
    is_late = lack.name in run.passes
    fault = f"runs `{lack.name}` only after `{OP_LOWERING}`" if is_late else f"lacks `{lack.name}`"
    return Problem(
        test.site_of_run(run.line),
        f"This RUN line {fault}, so the test does not lower `{tested.chain.name}`. {lack.reason}",
        topic="passes",
        edits=adding_pass(test, run, lack.name),
        severity=None if lack.is_certain else Severity.WARNING,
        related=tested.use.lowering.sites[:1],
        # A new call or check may need the pass too, and so may a new way of lowering.
        causes=(whole_test(test), *([new_way] if new_way else [])),
        functions=(tested.chain.name,),
    )
