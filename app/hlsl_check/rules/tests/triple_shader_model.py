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
from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import chains_in_scope, lowering_tests
from hlsl_check.source.lit import LitTest
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain

SEVERITY = Severity.WARNING

_TRIPLE = re.compile(r"(?:dxilv1\.(?P<dxil>\d{1,2})-\w*-)?shadermodel6\.(?P<minor>\d{1,2})\b")
_EXPECTS_ERROR = re.compile(r"^not\s|\s-verify(?![\w-])")


def check(context: Context) -> Iterator[Problem]:
    for chain in chains_in_scope(context):
        op = _earliest_op(chain)
        if op is None or op.shader_model == (6, 0) or _is_emulated(context, chain, op):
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


def _earliest_op(chain: Chain) -> DxilOp | None:
    opcodes = chain.facts.opcodes if chain.facts and chain.facts.is_direct else ()
    ops = (dxil_ops()[opcode] for opcode in opcodes)
    return min(ops, key=lambda op: op.shader_model, default=None)


def _is_emulated(context: Context, chain: Chain, op: DxilOp) -> bool:
    expansion = context.source.place("dx-expansion")
    own = chain.routes[Target.DIRECTX].own
    is_by_dxc = chain.facts is not None and chain.facts.shader_model < op.shader_model
    return is_by_dxc or any(expansion.cases(use.name) for use in own)


def _triples(test: LitTest) -> Iterator[re.Match[str]]:
    """Of the runs that should pass."""
    for run in test.run_lines:
        if not _EXPECTS_ERROR.search(run.command) and (triple := _TRIPLE.search(run.command)):
            start = test.text.index(triple[0], test.offset_of(run.line))
            yield from _TRIPLE.finditer(test.text, start, start + len(triple[0]))
