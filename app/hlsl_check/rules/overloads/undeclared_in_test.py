"""A new test of matrices or long vectors calls overloads that are declared.

Such a call often compiles without one. Clang picks the scalar overload, and then either cuts the
argument down to its first element or, if the builtin checks its own types, passes it on whole. So
the test can pass though the declaration was forgotten.

Bad:

```hlsl clang/test/CodeGenHLSL/builtins/sin_mat.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -O1 -emit-llvm -o - %s | FileCheck %s
// CHECK: @llvm.sin.v6f32(
float2x3 of_matrix(float2x3 x) { return sin(x); }
```

Good:

```hlsl clang/test/CodeGenHLSL/builtins/sin_vec.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -O1 -emit-llvm -o - %s | FileCheck %s
// CHECK: @llvm.sin.v3f32(
float3 of_vector(float3 x) { return sin(x); }
```
"""

from collections.abc import Iterator

from hlsl_check.comparison.overloads import LATER_SHAPES
from hlsl_check.coverage.wording import cells_text
from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.trace.wording import file_name

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for chain in context.chains:
        # A function that is not declared at all has its header step open.
        if not chain.front_end.declarations:
            continue
        coverage = context.analysis.coverage(chain.subject)
        calls = {
            cell: site._replace(first_line=site.line, last_line=site.line)
            for cell, site in coverage.tested.items()
            if cell.shape in LATER_SHAPES and cell in coverage.declared
            if not (coverage.is_declared(cell) or coverage.declared[cell].doubt)
        }
        if cells := [cell for cell, site in calls.items() if context.is_changed(site)]:
            cells.sort(key=coverage.cells.index)
            declaration = chain.front_end.declarations[0].site
            yield Problem(
                calls[cells[0]],
                f"This test calls `{chain.name}` on {cells_text(cells)}, but it has no such "
                f"overload, so clang takes another. Declare it in `{file_name(declaration.path)}`.",
                topic=chain.name,
                related=(declaration,),
                functions=(chain.name,),
            )
