"""A new function's two back ends are tested with the same types.

A type that one back end's test has and the other's lacks was most often forgotten. Only types that
the function is declared for count, and only when both tests are new. A `TODO` or `FIXME` in the
test is taken for the reason.

Bad:

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/isnan-16bit.ll
; RUN: llc -O0 -mtriple=spirv-unknown-vulkan %s -o - | FileCheck %s
define i1 @of_half(half %x) {
  ; CHECK: OpIsNan
  %is = call i1 @llvm.spv.isnan.f16(half %x)
  ret i1 %is
}
```

```llvm llvm/test/CodeGen/DirectX/isnan-vec.ll
; RUN: opt -S -scalarizer -dxil-op-lower -mtriple=dxil-pc-shadermodel6.9-library %s | FileCheck %s
define <2 x i1> @of_float2(<2 x float> %x) {
  ; CHECK-COUNT-2: call i1 @dx.op.isSpecialFloat.f32(i32 8,
  %is = call <2 x i1> @llvm.dx.isnan.v2f32(<2 x float> %x)
  ret <2 x i1> %is
}
```

Good:

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/isnan-vec.ll
; RUN: llc -O0 -mtriple=spirv-unknown-vulkan %s -o - | FileCheck %s
define <2 x i1> @of_float2(<2 x float> %x) {
  ; CHECK: OpIsNan
  %is = call <2 x i1> @llvm.spv.isnan.v2f32(<2 x float> %x)
  ret <2 x i1> %is
}
```

```llvm llvm/test/CodeGen/DirectX/isnan-vec.ll
; RUN: opt -S -scalarizer -dxil-op-lower -mtriple=dxil-pc-shadermodel6.9-library %s | FileCheck %s
define <2 x i1> @of_float2(<2 x float> %x) {
  ; CHECK-COUNT-2: call i1 @dx.op.isSpecialFloat.f32(i32 8,
  %is = call <2 x i1> @llvm.dx.isnan.v2f32(<2 x float> %x)
  ret <2 x i1> %is
}
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._declared import declared_types
from hlsl_check.trace.tested_types import called_types
from hlsl_check.rules.tests._scope import are_all_seen, chains_in_scope, is_new, lowering_tests
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.tests import TestUse
from hlsl_check.trace.wording import listed

SEVERITY = Severity.NIT

_IR_NAMES = {
    "int16_t": "i16",
    "uint16_t": "i16",
    "int": "i32",
    "uint": "i32",
    "int64_t": "i64",
    "uint64_t": "i64",
    "half": "half",
    "float": "float",
    "double": "double",
}
_EXCUSE = re.compile("TODO|FIXME")


def check(context: Context) -> Iterator[Problem]:
    for chain in chains_in_scope(context):
        # What a generic intrinsic becomes is tested along with other languages.
        if not all(any(use.definition for use in route.own) for route in chain.routes.values()):
            continue
        uses = {target: lowering_tests(context, chain, target) for target in Target}
        new = {target: [u for u in uses[target] if _is_new_pass(context, u)] for target in Target}
        for target in Target if all(new.values()) else ():
            if lacking := _lacking(context, chain, uses[target], new[target.other]):
                yield Problem(
                    new[target][0].site,
                    f"The {target.other.label} test of `{chain.name}` covers {listed(lacking)}, "
                    f"but no {target.label} test does. Add the missing calls, or say why not.",
                    topic=chain.name,
                    related=(new[target.other][0].site,),
                )


def _is_new_pass(context: Context, use: TestUse) -> bool:
    return is_new(context, use.test) and not use.test.expects_failure


def _lacking(
    context: Context, chain: Chain, uses: list[TestUse], others: list[TestUse]
) -> list[str]:
    declarations = [each.site for each in chain.front_end.declarations]
    if any(_EXCUSE.search(use.test.text) for use in uses):
        return []
    if not are_all_seen(context, uses, declarations):
        return []
    here, there = ({t.element for t in called_types(context.source, each)} for each in (uses, others))
    declared = {_IR_NAMES.get(each.element) for each in declared_types(context, chain)}
    return sorted(element for element in there - here if element in declared)
