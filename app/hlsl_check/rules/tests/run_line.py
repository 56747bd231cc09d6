"""A test has a RUN line.

Lit reports a test without one as unresolved, which fails the suite. Most often the file is compiler
output that was committed by accident. In Clang's HLSL folders, lit does not even look at IR files.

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
from hlsl_check.source.lit import LitTest

SEVERITY = Severity.WARNING

_UNRESOLVED = (
    "This file has no `RUN:` line, so lit reports it as unresolved and the suite fails. "
    "Add one, or remove the file."
)
_STRAY = (
    "This IR file among Clang's tests has no `RUN:` line, so it tests nothing. "
    "If it is compiler output, remove it."
)


def check(context: Context) -> Iterator[Problem]:
    for test in tests_in_scope(context):
        if test.run_lines or not context.source.can_see(test.path):
            continue
        whole = whole_test(test)
        if site := whole if is_new(context, test) else first_losing(context, [whole], "RUN:"):
            yield Problem(site, _STRAY if _is_stray(test) else _UNRESOLVED, topic="RUN")


def _is_stray(test: LitTest) -> bool:
    return test.is_ir and test.path.startswith("clang/")
