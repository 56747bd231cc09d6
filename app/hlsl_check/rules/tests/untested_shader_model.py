"""An op that came after shader model 6.0 has a DirectX test that expects it to be refused earlier.

The test pins down the first version in `DXIL.td`, which no passing test can show. It is not owed
where the function is emulated below that version.

Bad:

```diff llvm/test/CodeGen/DirectX/unpack_u8u32_error.ll
-; RUN: not opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.5-library
+; RUN: not opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.6-library
```

Good:

```llvm llvm/test/CodeGen/DirectX/unpack_u8u32_error.ll
; RUN: not opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.5-library %s 2>&1 | FileCheck %s
; CHECK: Cannot create Unpack4x8 operation: No valid overloads for DXIL version 1.5
define <4 x i32> @bytes(i32 %x) {
  %bytes = call <4 x i32> @llvm.dx.unpack.u8u32(i32 %x)
  ret <4 x i32> %bytes
}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity, StepId
from hlsl_check.rules.blame import first_introduced, first_losing
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import are_all_seen, chains_in_scope, lowering_tests, whole_test
from hlsl_check.rules.tests._shader_models import TRIPLE, late_op
from hlsl_check.source.lit import LitTest
from hlsl_check.source.target import Target

SEVERITY = Severity.NIT


def check(context: Context) -> Iterator[Problem]:
    suite = context.source.suites[StepId.DX_TEST]
    for chain in chains_in_scope(context):
        op = late_op(context, chain)
        uses = lowering_tests(context, chain, Target.DIRECTX) if op else []
        # With no test at all, the step is open and says so.
        if not op or not uses:
            continue
        own, needed = chain.routes[Target.DIRECTX].own, op.shader_model[1]
        # The version is the op's, so the test of any function that shares it will do.
        records = [record for use in own for record in use.lowering.ops]
        names = {each.intrinsic for record in records for each in record.selectors}
        tests = [test for name in sorted(names) for test, _ in suite.usual.calling(name)]
        sites = [record.site for record in records]
        if any(_fails_below(test, needed) for test in tests):
            continue
        lost = first_losing(context, map(whole_test, tests), r"RUN: *not ")
        if (site := first_introduced(context, sites) or lost) and are_all_seen(
            context, uses, sites
        ):
            yield Problem(
                site,
                f"DXC has `{op.name}`, the op of `{chain.name}`, only from shader model "
                f"6.{needed}, but no DirectX test expects it to be refused below that. Add one "
                f"that runs `not opt` with `shadermodel6.{needed - 1}`.",
                topic=op.name,
                related=(uses[0].site,),
            )


def _fails_below(test: LitTest, minor: int) -> bool:
    failing = (run.command for run in test.run_lines if run.command.startswith("not "))
    # The triple may be in the module.
    triples = (TRIPLE.search(command) or TRIPLE.search(test.uncommented) for command in failing)
    return any(triple and int(triple["minor"]) < minor for triple in triples)
