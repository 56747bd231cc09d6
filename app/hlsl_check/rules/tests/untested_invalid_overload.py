"""An op that refuses some types of its intrinsic has a DirectX test that expects the refusal.

The test pins down the op's list of overloads. The checklists ask for it, but it is owed only where
such a call can be written: not for an intrinsic of fixed types, or an op that takes every type.

Bad:

```diff llvm/test/CodeGen/DirectX/isnan_error.ll
-; RUN: not opt -S -dxil-op-lower
+; RUN: opt -S -dxil-op-lower
```

Good:

```llvm llvm/test/CodeGen/DirectX/isnan_error.ll
; RUN: not opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s 2>&1 | FileCheck %s
; CHECK: Cannot create IsNaN operation: Invalid overload type
define i1 @of_double(double %x) {
  %is = call i1 @llvm.dx.isnan.f64(double %x)
  ret i1 %is
}
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity, StepId
from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.rules.blame import first_introduced, first_losing
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import are_all_seen, chains_in_scope, lowering_tests
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.chain import Chain, IntrinsicUse
from hlsl_check.trace.wording import spelt

SEVERITY = Severity.NIT

# By DXC's letters, widest first.
_FLOATS = {"d": "double", "f": "float", "h": "half"}
_INTEGERS = {"l": "i64", "i": "i32", "w": "i16"}
_TYPES = {
    "llvm_anyfloat_ty": _FLOATS,
    "llvm_anyint_ty": _INTEGERS,
    "llvm_any_ty": _FLOATS | _INTEGERS,
}
_MUST_FAIL = r"(?m)(?:^|RUN:\s*)not\s"


def check(context: Context) -> Iterator[Problem]:
    for chain in chains_in_scope(context):
        for use in chain.routes[Target.DIRECTX].own:
            mappings = context.source.ops.mappings(use.name)
            if not (mappings and chain.facts and mappings[0].op.opcode in chain.facts.own_opcodes):
                continue
            op, selector = mappings[0]
            refused = _refused_type(use, op)
            tests = lowering_tests(context, chain, Target.DIRECTX) if refused else []
            # With no test at all, the step is open and says so.
            if not tests or _has_negative_test(context, chain):
                continue
            lost = first_losing(context, [each.site for each in tests], _MUST_FAIL)
            site = first_introduced(context, [selector.site]) or lost
            if site and are_all_seen(context, tests, [selector.site]):
                yield Problem(
                    site,
                    f"`{op.name}` has no `{refused}` overload, but no DirectX test expects "
                    f"`{spelt(use.name)}` to fail. Add one that runs `not opt` on such a call.",
                    topic=chain.name,
                    related=(tests[0].site,),
                )


def _has_negative_test(context: Context, chain: Chain) -> bool:
    """One is enough for the signed and the unsigned variant."""
    tests = context.source.suites[StepId.DX_TEST].usual
    calling = (each for use in chain.routes[Target.DIRECTX].own for each in tests.calling(use.name))
    return any(re.search(_MUST_FAIL, test.commands) for test, _ in calling)


def _refused_type(use: IntrinsicUse, op: OpRecord) -> str | None:
    """One that the intrinsic takes, and that DXC's op does not."""
    accepted = dxil_ops()[op.opcode].scalar_overloads
    if use.definition and use.definition.signature:
        results, parameters, _ = use.definition.signature
        types = next((_TYPES[t.name] for t in (*results, *parameters) if t.name in _TYPES), {})
    elif is_target_intrinsic(use.name):
        return None
    else:
        # A generic intrinsic takes every width of its kind.
        types = _INTEGERS if _FLOATS.keys().isdisjoint(accepted) else _FLOATS
    # The two may be overloaded on different operands, as for `asdouble`.
    if types.keys().isdisjoint(accepted):
        return None
    if _FLOATS.keys().isdisjoint(accepted):
        # HLSL has no such type, but it shows that an op on integers checks their width.
        types = types | {"8": "i8"}
    return next((name for letter, name in types.items() if letter not in accepted), None)
