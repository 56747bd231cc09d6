"""A codegen test expects only intrinsics that the functions it calls can emit.

A test that is copied from a sibling's keeps the sibling's intrinsic, and a copied RUN line keeps
`-DTARGET=dx`. Each RUN line is read with its own target, prefixes and variables. An intrinsic that
ordinary code, a resource or the optimizer may bring is left alone.

Bad:

```hlsl clang/test/CodeGenHLSL/builtins/isnan.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -emit-llvm -o - %s \\
// RUN:   | FileCheck %s -DTARGET=dx
// CHECK: call i1 @llvm.[[TARGET]].any.f32(
bool test(float x) { return isnan(x); }
```

Good:

```hlsl clang/test/CodeGenHLSL/builtins/isnan.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -emit-llvm -o - %s \\
// RUN:   | FileCheck %s -DTARGET=dx
// CHECK: call i1 @llvm.[[TARGET]].isnan.f32(
bool test(float x) { return isnan(x); }
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.checks._codegen import impossible_calls
from hlsl_check.rules.checks._judged import new_problems
from hlsl_check.rules.context import Context, Problem

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from new_problems(context, impossible_calls)
