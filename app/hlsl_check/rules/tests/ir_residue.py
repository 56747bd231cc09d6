"""An IR test has no leftovers of the compiler run that it was copied from.

A module id, a source file name, mangled names, and declarations and attribute groups that nothing
uses say nothing about the lowering, and make the test harder to read. An attribute group that is
never defined is harmless and common, so it is only mentioned along with those.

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
from collections import Counter
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import tests_in_scope, this_test
from hlsl_check.source.lit import LitTest

SEVERITY = Severity.NIT

# Only definitions: a declaration may need its mangled name to be recognised.
_RESIDUE = {
    "a module id": re.compile(r"^; ModuleID = ", re.MULTILINE),
    "a source file name": re.compile(r"^source_filename = ", re.MULTILINE),
    "the compiler's version": re.compile(r"^!llvm\.ident = ", re.MULTILINE),
    "a mangled name": re.compile(r'^define [^@\n]*+@(?:_Z[\dNL]|"\?)', re.MULTILINE),
}
_GROUP_USE = re.compile(r"^(?![ \t]*+attributes\b)[^;\n#]*\s#(\d+)\b", re.MULTILINE)
_GROUP = re.compile(r"^[ \t]*+attributes #(\d+)", re.MULTILINE)
_DECLARATION = re.compile(r"^declare [^@\n]*+(@[\w.]++)\(", re.MULTILINE)
_GLOBAL = re.compile(r"@[\w.]++")
_UNDEFINED_GROUP = "an attribute group that is never defined"


def check(context: Context) -> Iterator[Problem]:
    for test in tests_in_scope(context):
        is_whole = context.source.can_see(test.path)
        # Without a RUN line, the whole file is residue, and `run-line` says so.
        if not test.is_ir or (is_whole and not test.run_lines):
            continue
        residue = [*_compiler_output(test), *(_unmatched(test) if is_whole else ())]
        sites = (test.site(kind, offset) for offset, kind in sorted(residue))
        added = list(filter(context.is_changed, sites))
        if first := next((site for site in added if site.symbol != _UNDEFINED_GROUP), None):
            kinds = "; ".join(dict.fromkeys(site.symbol for site in added))
            message = f"There are leftovers that {this_test(context, test)} does not need: {kinds}."
            yield Problem(first, message, topic="residue")


def _compiler_output(test: LitTest) -> Iterator[tuple[int, str]]:
    for kind, pattern in _RESIDUE.items():
        yield from ((match.start(), kind) for match in pattern.finditer(test.text))


def _unmatched(test: LitTest) -> Iterator[tuple[int, str]]:
    """What is defined and never used, or the other way round."""
    groups, uses = list(_GROUP.finditer(test.text)), list(_GROUP_USE.finditer(test.text))
    defined, used = {group[1] for group in groups}, {use[1] for use in uses}
    yield from ((use.start(), _UNDEFINED_GROUP) for use in uses if use[1] not in defined)
    for group in groups:
        if group[1] not in used:
            yield group.start(), "an attribute group that nothing uses"
    # A check that names a declaration uses it too: the test may be that a pass removes it.
    mentions = Counter(_GLOBAL.findall(test.text))
    for declaration in _DECLARATION.finditer(test.text):
        if mentions[declaration[1]] == 1:
            yield declaration.start(), "a declaration that nothing calls"
