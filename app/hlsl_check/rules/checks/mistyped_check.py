"""A FileCheck directive is spelt exactly, and ends in a colon.

FileCheck takes `CHECK call`, `CHECK : call`, `CHECK NEXT:` and `check:` for remarks, so the test
passes whatever the line says. A remark that only starts with the same word is left alone.

Bad:

```llvm llvm/test/CodeGen/DirectX/sin.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
define float @sine(float %x) {
  ; CHECK: %y = call float @dx.op.unary.f32(i32 13, float %x)
  %y = call float @llvm.sin.f32(float %x)
  ; CHECK-NEXT ret float %y
  ret float %y
}
```

Good:

```llvm llvm/test/CodeGen/DirectX/sin.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
define float @sine(float %x) {
  ; CHECK: %y = call float @dx.op.unary.f32(i32 13, float %x)
  %y = call float @llvm.sin.f32(float %x)
  ; CHECK-NEXT: ret float %y
  ret float %y
}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.checks._ignored import changed_misspellings, mending, why_ignored
from hlsl_check.rules.checks._judged import judged_tests
from hlsl_check.rules.checks._unchecked import explained_lines
from hlsl_check.rules.context import Context, Problem

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for test in judged_tests(context):
        for written, alike in changed_misspellings(context, test, is_refused=False).items():
            sites = [test.site(written, each.span[0]) for each in alike]
            if any((site.path, site.line) in explained_lines(context) for site in sites):
                continue
            more = f" {len(alike)} lines have this mistake." if len(alike) > 1 else ""
            yield Problem(sites[0], why_ignored(alike[0]) + more, written, mending(test, alike))
