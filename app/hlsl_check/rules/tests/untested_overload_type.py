"""Each element type that a function is declared for appears in its codegen tests.

Types often take different paths: signed and unsigned integers have different intrinsics, and 16-bit
and 64-bit types have their own lowerings. A type that no test names has never been compiled.

Bad:

```hlsl clang/test/CodeGenHLSL/builtins/sin.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -emit-llvm -o - %s | FileCheck %s
// CHECK: @llvm.sin.f32(
float of_float(float x) { return sin(x); }
```

Good:

```hlsl clang/test/CodeGenHLSL/builtins/sin.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -fnative-half-type \\
// RUN:   -emit-llvm -o - %s | FileCheck %s
// CHECK: @llvm.sin.f32(
float of_float(float x) { return sin(x); }
// CHECK: @llvm.sin.v2f16(
half2 of_half2(half2 x) { return sin(x); }
```
"""

import re
from collections.abc import Iterator

from hlsl_check.expected.signatures import allowed_overloads
from hlsl_check.model import Severity
from hlsl_check.rules.blame import first_losing
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.overloads import read_overloads
from hlsl_check.rules.tests._scope import are_all_seen, chains_in_scope
from hlsl_check.source.file import Site
from hlsl_check.source.lit import LitTest
from hlsl_check.source.overloads.model import Part
from hlsl_check.source.overloads.types import read_type
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.wording import listed

SEVERITY = Severity.NIT

_WORD = re.compile(r"\w+")
_MACRO_VALUE = re.compile(r"-D\s*+\w++=(\w+)")


def check(context: Context) -> Iterator[Problem]:
    for chain in chains_in_scope(context):
        declarations = [each.site for each in chain.front_end.declarations]
        uses = context.tests.codegen_tests(chain) if declarations else []
        uses = [use for use in uses if use.test.path.endswith(".hlsl")]
        # With no test at all, the step is open and says so.
        if not uses or not are_all_seen(context, uses, declarations):
            continue
        tested = {element for use in uses for element in _elements_named(use.test)}
        blamed: dict[str, Site] = {}
        for element, sites in _varying_elements(context, chain).items():
            if element in tested:
                continue
            lost = first_losing(context, [use.site for use in uses], rf"\b{element}")
            if site := next(filter(context.is_changed, sites), lost):
                blamed[element] = site
        if blamed:
            yield Problem(
                next(iter(blamed.values())),
                f"`{chain.name}` is declared for {listed(blamed)}, which no codegen test uses. "
                "Add a call for each type.",
                topic=chain.name,
                related=(uses[0].site,),
            )


def _varying_elements(context: Context, chain: Chain) -> dict[str, list[Site]]:
    """Without those that all overloads take: a test may pass a literal for an index."""
    sites: dict[str, list[Site]] = {}
    taken: list[set[str]] = []
    for declaration in chain.front_end.declarations:
        if overloads := read_overloads(context.source, declaration):
            for overload in allowed_overloads(chain.facts, overloads):
                taken.append({t.element for t in overload.parameters if t and not t.is_generic})
                for element in sorted(taken[-1]):
                    sites.setdefault(element, overloads.sites(Part.PARAMETERS))
    return {name: each for name, each in sites.items() if not all(name in t for t in taken)}


def _elements_named(test: LitTest) -> set[str]:
    macros = _MACRO_VALUE.findall(test.commands)
    words = {*_WORD.findall(test.uncommented.replace("unsigned", "uint")), *macros}
    return {each.element for each in map(read_type, words) if each}
