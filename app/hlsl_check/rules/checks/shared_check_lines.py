"""A codegen test has one check for both targets where they differ only in `dx` and `spv`.

A FileCheck variable for the target halves such a test, and keeps the two targets from drifting
apart. It is asked only where a change adds at least four such pairs, and they are most of its
checks for one target. Checks that really differ, as for a convergence token, are no pair.

Bad:

```hlsl clang/test/CodeGenHLSL/builtins/isnan.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -emit-llvm -o - %s \\
// RUN:   | FileCheck %s --check-prefix=DX
// RUN: %clang_cc1 -triple spirv-unknown-vulkan-library -emit-llvm -o - %s \\
// RUN:   | FileCheck %s --check-prefix=SPV
// DX: @llvm.dx.isnan.f32(
// SPV: @llvm.spv.isnan.f32(
// DX: @llvm.dx.isnan.v2f32(
// SPV: @llvm.spv.isnan.v2f32(
// DX: @llvm.dx.isnan.v3f32(
// SPV: @llvm.spv.isnan.v3f32(
// DX: @llvm.dx.isnan.v4f32(
// SPV: @llvm.spv.isnan.v4f32(
void test(float4 v) { isnan(v.x); isnan(v.xy); isnan(v.xyz); isnan(v); }
```

Good:

```hlsl clang/test/CodeGenHLSL/builtins/isnan.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -emit-llvm -o - %s \\
// RUN:   | FileCheck %s -DTARGET=dx
// RUN: %clang_cc1 -triple spirv-unknown-vulkan-library -emit-llvm -o - %s \\
// RUN:   | FileCheck %s -DTARGET=spv
// CHECK: @llvm.[[TARGET]].isnan.f32(
// CHECK: @llvm.[[TARGET]].isnan.v2f32(
// CHECK: @llvm.[[TARGET]].isnan.v3f32(
// CHECK: @llvm.[[TARGET]].isnan.v4f32(
void test(float4 v) { isnan(v.x); isnan(v.xy); isnan(v.xyz); isnan(v); }
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.checks._added import added, edited_tests
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.check_runs import CheckRun, check_runs
from hlsl_check.source.filecheck import CheckLine
from hlsl_check.source.target import Target

SEVERITY = Severity.NIT

_FEWEST_PAIRS = 4
_TARGET = re.compile(r"(?<=[.%])(?:dx|spv)(?=\.)|\bspir_func\b")


def check(context: Context) -> Iterator[Problem]:
    for test in edited_tests(context):
        runs = [] if test.is_ir else check_runs(test)
        directx = added(context, _calls_only_for(Target.DIRECTX, runs))
        twins = {_neutral(line) for line in added(context, _calls_only_for(Target.SPIRV, runs))}
        paired = [line for line in directx if _neutral(line) in twins]
        if len(paired) >= _FEWEST_PAIRS and 2 * len(paired) > len(directx):
            yield Problem(
                paired[0].site,
                f"{len(paired)} checks for DirectX have a twin for SPIR-V that differs only in the "
                "target. One line can serve both: write `@llvm.[[TARGET]].`, and pass "
                "`-DTARGET=dx` and `-DTARGET=spv` to FileCheck.",
                topic="targets",
            )


def _calls_only_for(target: Target, runs: list[CheckRun]) -> list[CheckLine]:
    others = {prefix for run in runs if run.target is target.other for prefix in run.prefixes}
    lines = dict.fromkeys(line for run in runs if run.target is target for line in run.lines)
    calls = (line for line in lines if f"llvm.{target}." in line.pattern)
    return [line for line in calls if line.prefix not in others and "declare" not in line.pattern]


def _neutral(line: CheckLine) -> tuple[str, ...]:
    return tuple(_TARGET.sub("", line.pattern).split())
