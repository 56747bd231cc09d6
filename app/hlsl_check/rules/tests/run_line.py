"""A test has a RUN line.

A file without one tests nothing. Most often it is compiler output that was committed by accident.

Bad:

```llvm llvm/test/CodeGen/DirectX/sin_vec.ll
define float @sine(float %x) {
  ; CHECK: call float @dx.op.unary.f32(i32 13, float %x)
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}
```

Good:

```llvm llvm/test/CodeGen/DirectX/sin_vec.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
define float @sine(float %x) {
  ; CHECK: call float @dx.op.unary.f32(i32 13, float %x)
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.blame import first_losing
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import is_new, tests_in_scope, whole_test

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for test in tests_in_scope(context):
        if test.run_lines or not context.source.can_see(test.path):
            continue
        whole = whole_test(test)
        if site := whole if is_new(context, test) else first_losing(context, [whole], "RUN:"):
            yield Problem(
                site,
                "This file has no `RUN:` line, so it tests nothing. Add one, or remove the file.",
                topic="RUN",
            )
