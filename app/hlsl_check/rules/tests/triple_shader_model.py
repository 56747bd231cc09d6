"""A test that should pass has a triple with the shader model that the function's op needs.

Below it the op does not exist, so the test either fails or passes because a check is missing. Tests
that expect an error use a low triple on purpose, as do those of an emulation.

Bad:

```llvm llvm/test/CodeGen/DirectX/unpack_u8u32.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
; CHECK: @dx.op.unpack4x8.i32(i32 219,
define <4 x i32> @bytes(i32 %x) {
  %bytes = call <4 x i32> @llvm.dx.unpack.u8u32(i32 %x)
  ret <4 x i32> %bytes
}
```

Good:

```llvm llvm/test/CodeGen/DirectX/unpack_u8u32.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.6-library %s | FileCheck %s
; CHECK: @dx.op.unpack4x8.i32(i32 219,
define <4 x i32> @bytes(i32 %x) {
  %bytes = call <4 x i32> @llvm.dx.unpack.u8u32(i32 %x)
  ret <4 x i32> %bytes
}
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import chains_in_scope, lowering_tests
from hlsl_check.rules.tests._shader_models import TRIPLE, late_op
from hlsl_check.source.lit import LitTest
from hlsl_check.source.target import Target

SEVERITY = Severity.WARNING

_EXPECTS_ERROR = re.compile(r"^not\s|\s-verify(?![\w-])")


def check(context: Context) -> Iterator[Problem]:
    for chain in chains_in_scope(context):
        op = late_op(context, chain)
        if op is None:
            continue
        needed = op.shader_model[1]
        uses = context.tests.codegen_tests(chain) + lowering_tests(context, chain, Target.DIRECTX)
        # Shader models mean nothing to a builtin that is called from C.
        for test in dict.fromkeys(use.test for use in uses if not use.test.path.endswith(".c")):
            low = [triple for triple in _triples(test) if int(triple["minor"]) < needed]
            sites = [test.site(chain.name, triple.start()) for triple in low]
            if site := next(filter(context.is_changed, sites), None):
                yield Problem(
                    site,
                    f"This triple is for shader model 6.{low[sites.index(site)]['minor']}, but "
                    f"DXC has `{op.name}`, the op of `{chain.name}`, only from 6.{needed}.",
                    topic=chain.name,
                    edits=tuple(
                        test.edit(*triple.span(part), str(needed))
                        for triple in low
                        for part in ("dxil", "minor")
                        if triple[part]
                    ),
                )


def _triples(test: LitTest) -> Iterator[re.Match[str]]:
    """Of the runs that should pass."""
    for run in test.run_lines:
        if not _EXPECTS_ERROR.search(run.command) and (triple := TRIPLE.search(run.command)):
            start = test.text.index(triple[0], test.offset_of(run.line))
            yield from TRIPLE.finditer(test.text, start, start + len(triple[0]))
