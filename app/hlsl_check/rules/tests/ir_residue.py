"""An IR test has no leftovers of the compiler run that it was copied from.

A module id, a source file name, mangled names and attribute groups that are never defined say
nothing about the lowering, and make the test harder to read.

Bad:

```llvm llvm/test/CodeGen/DirectX/sin.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
source_filename = "sin.hlsl"
define float @_Z4sinef(float %x) #0 {
  ; CHECK: call float @dx.op.unary.f32(i32 13, float %x)
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}
```

Good:

```llvm llvm/test/CodeGen/DirectX/sin.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
define float @sine(float %x) {
  ; CHECK: call float @dx.op.unary.f32(i32 13, float %x)
  %y = call float @llvm.sin.f32(float %x)
  ret float %y
}
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import tests_in_scope
from hlsl_check.source.lit import LitTest

SEVERITY = Severity.NIT

# Only definitions: a declaration may need its mangled name to be recognised.
_RESIDUE = {
    "a module id": re.compile(r"^; ModuleID = ", re.MULTILINE),
    "a source file name": re.compile(r"^source_filename = ", re.MULTILINE),
    "the compiler's version": re.compile(r"^!llvm\.ident = ", re.MULTILINE),
    "a mangled name": re.compile(r'^define [^@\n]*+@(?:_Z[\dNL]|"\?)', re.MULTILINE),
}
_GROUP_USE = re.compile(r"^[^;\n#]*\s#(\d+)\b", re.MULTILINE)
_GROUP = re.compile(r"^[ \t]*+attributes #(\d+)", re.MULTILINE)


def check(context: Context) -> Iterator[Problem]:
    for test in tests_in_scope(context):
        # Without a RUN line, the whole file is residue, and `run-line` says so.
        if not test.is_ir or (context.source.can_see(test.path) and not test.run_lines):
            continue
        sites = (test.site(kind, offset) for offset, kind in sorted(_residue(context, test)))
        if added := list(filter(context.is_changed, sites)):
            kinds = "; ".join(dict.fromkeys(site.symbol for site in added))
            message = (
                f"This test keeps leftovers of compiler output that it does not need: {kinds}."
            )
            yield Problem(added[0], message, topic="residue")


def _residue(context: Context, test: LitTest) -> Iterator[tuple[int, str]]:
    for kind, pattern in _RESIDUE.items():
        yield from ((match.start(), kind) for match in pattern.finditer(test.text))
    if context.source.can_see(test.path):
        defined = set(_GROUP.findall(test.text))
        for use in _GROUP_USE.finditer(test.text):
            if use[1] not in defined:
                yield use.start(), "an attribute group that is never defined"
