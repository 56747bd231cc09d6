"""A test names the intrinsic, op or instruction that its function becomes, on each target.

A test whose checks stop at `call` or at a wildcard passes when the function becomes a sibling's
operation. Only positive checks count, under a prefix that a RUN line for the target uses, with its
variables filled in. It is only a warning if another test names the operation, or if the function
becomes a formula, of which a test may check any part.

Bad:

```hlsl clang/test/CodeGenHLSL/builtins/isnan.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -emit-llvm -o - %s | FileCheck %s
// CHECK: call i1 @{{.*}}(
bool test(float x) { return isnan(x); }
```

Good:

```hlsl clang/test/CodeGenHLSL/builtins/isnan.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -emit-llvm -o - %s | FileCheck %s
// CHECK: call i1 @llvm.dx.isnan.f32(
bool test(float x) { return isnan(x); }
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.checks._unchecked import unchecked_operations
from hlsl_check.rules.context import Context, Problem

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from unchecked_operations(context)
