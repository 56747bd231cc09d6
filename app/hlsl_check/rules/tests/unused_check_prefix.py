"""Each FileCheck prefix in a test is used by one of its RUN lines.

FileCheck ignores a line whose prefix it was not given, so the test passes whatever that line says.
A misspelt suffix, such as `CHECK-NXT`, has the same effect.

Bad:

```llvm llvm/test/CodeGen/DirectX/sin.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
; CHECK-LABEL: @sine
define float @sine(float %x) {
  ; DXIL: call float @dx.op.unary.f32(i32 13, float %x)
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}
```

Good:

```llvm llvm/test/CodeGen/DirectX/sin.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s \\
; RUN:   | FileCheck %s --check-prefixes=CHECK,DXIL
; CHECK-LABEL: @sine
define float @sine(float %x) {
  ; DXIL: call float @dx.op.unary.f32(i32 13, float %x)
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}
```
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches

from hlsl_check.model import Severity
from hlsl_check.rules.blame import first_losing
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import is_all_seen, tests_in_scope, whole_test
from hlsl_check.source.file import Site
from hlsl_check.source.filecheck import SUFFIXES, check_lines, prefixes_in_use, prefixes_named
from hlsl_check.source.lit import LitTest
from hlsl_check.trace.wording import listed

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for test in tests_in_scope(context):
        # We do not expand lit's substitutions, and one may stand for FileCheck.
        if not test.run_lines or "DEFINE:" in test.text or not is_all_seen(context, test):
            continue
        for prefix, sites in _unused(test).items():
            option = (
                "FileCheck" if prefix == "CHECK" else rf"-check-prefix.*\b{re.escape(prefix)}\b"
            )
            dropped = first_losing(context, [whole_test(test)], option)
            lines = "this line is" if len(sites) == 1 else f"its {len(sites)} lines are"
            yield Problem(
                next(filter(context.is_changed, sites), sites[0]),
                f"No RUN line uses the prefix `{prefix}`, so {lines} never checked. "
                f"{_advice(prefix, sorted(prefixes_in_use(test)))}.",
                subject=prefix,
                causes=(dropped,) if dropped else (),
            )


def _advice(prefix: str, in_use: list[str]) -> str:
    if not in_use:
        return "Pipe the output to FileCheck"
    directives = [f"{each}-{suffix}" for each in in_use for suffix in SUFFIXES]
    # Sorted, `CHECK-LABEL-SPIRV` has the same parts as `CHECK-SPIRV-LABEL`.
    meant = [each for each in directives if sorted(each.split("-")) == sorted(prefix.split("-"))]
    if meant := meant or get_close_matches(prefix, directives, n=1, cutoff=0.9):
        return f"It looks like a misspelling of `{meant[0]}`"
    return f"The RUN lines use {listed(in_use)}"


def _unused(test: LitTest) -> dict[str, list[Site]]:
    # A RUN line that is turned off for now still explains its checks.
    explained = set(prefixes_named(test.text))
    sites = defaultdict(list)
    for line in check_lines(test):
        if not line.is_in_use and line.prefix not in explained:
            sites[line.prefix].append(line.site)
    return sites
