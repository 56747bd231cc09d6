"""A new test with several functions ties its checks to each of them.

Without a label, FileCheck may match a check in a later function, and reports a failure far from its
cause. A check of the `define` line does as well. It is asked only of a test that has the same check
for two functions, as only then can one match in the wrong function.

Bad:

```hlsl clang/test/CodeGenHLSL/builtins/isnan-builtin.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -emit-llvm -o - %s | FileCheck %s
// CHECK: call i1 @llvm.dx.isnan.f32(
bool of_half(half x) { return isnan(x); }
// CHECK: call i1 @llvm.dx.isnan.f32(
bool of_float(float x) { return isnan(x); }
// CHECK: call <2 x i1> @llvm.dx.isnan.v2f32(
bool2 of_float2(float2 x) { return isnan(x); }
```

Good:

```hlsl clang/test/CodeGenHLSL/builtins/isnan-builtin.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -emit-llvm -o - %s | FileCheck %s
// CHECK-LABEL: of_half
// CHECK: call i1 @llvm.dx.isnan.f32(
bool of_half(half x) { return isnan(x); }
// CHECK-LABEL: of_float
// CHECK: call i1 @llvm.dx.isnan.f32(
bool of_float(float x) { return isnan(x); }
```
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.checks._added import edited_tests
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import is_new
from hlsl_check.source.check_runs import CheckRun, check_runs
from hlsl_check.source.filecheck import CheckLine, check_lines
from hlsl_check.source.lit_functions import functions_in

SEVERITY = Severity.NIT

_FEWEST_FUNCTIONS = 3
_ANCHOR = re.compile(r"\bdefine\b|Begin function|OpFunction")


def check(context: Context) -> Iterator[Problem]:
    for test in edited_tests(context):
        names = [each.name for each in functions_in(test)] if is_new(context, test) else []
        # A misspelt label has a finding of its own.
        has_skipped_label = any(not c.is_in_use and "LABEL" in c.word for c in check_lines(test))
        if len(names) < _FEWEST_FUNCTIONS or has_skipped_label:
            continue
        runs = (run for run in check_runs(test) if not _is_anchored(run, names))
        if line := next(filter(None, map(_repeated_check, runs)), None):
            yield Problem(
                line.site,
                f"Another function has this check too, and nothing ties the `{line.prefix}` lines "
                "to their functions, so it can match in the wrong one. Start the checks of each "
                f"with its name, as in `{line.prefix}-LABEL: {names[0]}`.",
                topic="label",
            )


def _is_anchored(run: CheckRun, functions: list[str]) -> bool:
    if run.must_fail or any(line.suffix == "LABEL" for line in run.lines):
        return True
    return bool(_ANCHOR.search(run.patterns)) or any(name in run.patterns for name in functions)


def _repeated_check(run: CheckRun) -> CheckLine | None:
    # What must follow another line is tied to that.
    free = [line for line in run.positive_lines if not line.suffix]
    ends = [function.lines.stop for function in functions_in(run.test)]
    owners = defaultdict(set)
    for line in free:
        owners[line.pattern.strip()].add(bisect_right(ends, line.site.line))
    return next((line for line in free if len(owners[line.pattern.strip()]) > 1), None)
