"""FileCheck accepts the test's check lines.

Whatever the compiler emits, FileCheck fails on:

- `-NOT` joined with `-DAG`, `-NEXT`, `-SAME` or `-EMPTY`; `CHECK_NEXT:`; a `-COUNT-` with no count;
- a check with no pattern, and a `-NEXT`, `-SAME` or `-EMPTY` that follows no other check;
- a variable that no line before it captures, and that the RUN line does not give with `-D`;
- a prefix that a RUN line names and no line has.

Bad:

```llvm llvm/test/CodeGen/DirectX/sin.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
define float @sine(float %x) {
  ; CHECK: call float @dx.op.unary.f32(i32 13, float %x)
  ; CHECK-DAG-NOT: @llvm.sin
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}
```

Good:

```llvm llvm/test/CodeGen/DirectX/sin.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
define float @sine(float %x) {
  ; CHECK: call float @dx.op.unary.f32(i32 13, float %x)
  ; CHECK-NOT: @llvm.sin
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.checks._ignored import changed_misspellings, mending
from hlsl_check.rules.checks._judged import judged_tests
from hlsl_check.rules.checks._refused import refusals
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.inherited import by_topic, new_faults
from hlsl_check.rules.tests._scope import whole_test
from hlsl_check.source.lit import LitTest

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    for test in judged_tests(context):
        if not test.is_enabled:
            continue
        for written, alike in changed_misspellings(context, test, is_refused=True).items():
            message = f"FileCheck refuses `{written}`, so the test fails. {_advice(written)}."
            site = test.site(written, alike[0].span[0])
            yield Problem(site, message, written, mending(test, alike))
        # A line that goes, or a RUN line, may be what brings the fault to another.
        for problem in _new_refusals(context, test):
            yield problem._replace(causes=(whole_test(test),))


def _advice(written: str) -> str:
    if "-COUNT-" in written:
        return "`-COUNT-` takes a number above 0, and then a colon"
    if underscore := re.search(r"_([A-Z]+):$", written):
        return f"A dash goes before `{underscore[1]}`"
    return "`-NOT` takes no other suffix"


def _new_refusals(context: Context, test: LitTest) -> list[Problem]:
    def find_at_base(base: Context) -> Iterator[Problem]:
        old_path = context.change.files[test.path].old_path if context.change else None
        for old in base.source.read_tests([old_path] if old_path else []):
            yield from refusals(old)

    return new_faults(context, refusals(test), (), find_at_base, by_topic)
