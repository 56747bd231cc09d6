"""A test that expects a fatal error has one function that causes it.

The tool stops at the first `LLVM ERROR`, so it never reaches the other functions, and they only
look tested. Errors that are reported as diagnostics do not stop it, and `split-file` gives each
part a run of its own.

Bad:

```llvm llvm/test/CodeGen/SPIRV/opencl/ddx-error.ll
; RUN: not llc -O0 -mtriple=spirv64-unknown-unknown %s -o /dev/null 2>&1 | FileCheck %s
; CHECK: LLVM ERROR: {{.*}} is only supported in shaders
define half @of_half(half %x) {
  %d = call half @llvm.spv.ddx.f16(half %x)
  ret half %d
}
define float @of_float(float %x) {
  %d = call float @llvm.spv.ddx.f32(float %x)
  ret float %d
}
```

Good:

```llvm llvm/test/CodeGen/SPIRV/opencl/ddx-error.ll
; RUN: not llc -O0 -mtriple=spirv64-unknown-unknown %s -o /dev/null 2>&1 | FileCheck %s
; CHECK: LLVM ERROR: {{.*}} is only supported in shaders
define float @of_float(float %x) {
  %d = call float @llvm.spv.ddx.f32(float %x)
  ret float %d
}
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import tests_in_scope
from hlsl_check.source.commands import calls_in
from hlsl_check.source.filecheck import check_lines
from hlsl_check.source.lit import LitTest

SEVERITY = Severity.NIT

_FUNCTION = re.compile(r"^define .*+(?:\n(?!\}|define ).*+)*+", re.MULTILINE)


def check(context: Context) -> Iterator[Problem]:
    for test in tests_in_scope(context):
        if not (test.is_ir and context.source.can_see(test.path) and _ends_at_once(test)):
            continue
        # An entry point that only calls the function under test is needed.
        calling = [each for each in _FUNCTION.finditer(test.text) if "@llvm." in each[0]]
        sites = (test.site(test.stem, each.start()) for each in calling[1:])
        if site := next(filter(context.is_changed, sites), None):
            yield Problem(
                site,
                "The fatal error that this test expects ends the run, so only one of its "
                f"{len(calling)} functions is tested. Keep one, or give each a run of its own "
                "with `split-file`.",
                topic="fatal error",
            )


def _ends_at_once(test: LitTest) -> bool:
    if "LLVM ERROR" not in test.text or not test.expects_failure:
        return False
    # Any other tool may pick a part of the file for each run.
    tools = {call.tool for run in test.run_lines for call in calls_in(run.command)}
    checks = [line for line in check_lines(test) if line.is_in_use and line.suffix != "NOT"]
    # Some passes report each function, and only then give up.
    is_fatal = bool(checks) and "LLVM ERROR" in checks[0].pattern
    return is_fatal and tools <= {"llc", "opt", "FileCheck"}
