"""A function that emits a SPIR-V intrinsic has a codegen test with a SPIR-V RUN line.

Clang takes another path for SPIR-V there, and only such a line runs it. A function that emits the
same IR for both targets needs none.

Bad:

```hlsl clang/test/CodeGenHLSL/builtins/isnan.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -emit-llvm -o - %s | FileCheck %s
// CHECK: call i1 @llvm.dx.isnan.f32(
bool test(float x) { return isnan(x); }
```

Good:

```hlsl clang/test/CodeGenHLSL/builtins/isnan.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -emit-llvm -o - %s | FileCheck %s
// RUN: %clang_cc1 -triple spirv-unknown-vulkan-library -emit-llvm -o - %s | FileCheck %s
// CHECK: call i1 @llvm.{{dx|spv}}.isnan.f32(
bool test(float x) { return isnan(x); }
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.blame import first_introduced, first_losing
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import are_all_seen, chains_in_scope
from hlsl_check.source.target import Target
from hlsl_check.trace.wording import file_name, spelt

SEVERITY = Severity.WARNING

# A triple, or the driver's option.
_SPIRV = re.compile(r"(?<![\w/.])spirv")


def check(context: Context) -> Iterator[Problem]:
    for chain in chains_in_scope(context):
        shared = {use.name for use in chain.routes[Target.DIRECTX].intrinsics}
        # A DirectX-only change may have to declare a SPIR-V intrinsic that nothing selects.
        own = [
            use
            for use in chain.routes[Target.SPIRV].own
            if use.is_emitted and use.name not in shared and use.lowering.is_finished
        ]
        uses = context.tests.codegen_tests(chain) if own else []
        if not uses or any(_SPIRV.search(use.test.commands) for use in uses):
            continue
        if not are_all_seen(context, uses, [each.site for each in chain.front_end.declarations]):
            continue
        runs = [use.site._replace(line=use.test.run_lines[0].line) for use in uses]
        path = [site for use in own for site in use.lowering.sites]
        site = first_introduced(context, runs + path) or first_losing(context, runs, _SPIRV.pattern)
        if site:
            yield Problem(
                site,
                f"`{chain.name}` emits `{spelt(own[0].name)}` for SPIR-V, but no RUN line of "
                f"`{file_name(runs[0].path)}` has a SPIR-V triple. Add one, such as "
                "`-triple spirv-unknown-vulkan-library`.",
                topic=chain.name,
                related=(path[0] if site.path == runs[0].path else runs[0],),
            )
