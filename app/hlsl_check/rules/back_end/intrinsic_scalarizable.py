"""An intrinsic that takes vectors and maps to a DXIL op is scalarizable.

DXIL ops take scalars, so the scalarizer must split a vector call first, or lowering fails. It does
so for intrinsics with `IntrTriviallyScalarizable` or, in LLVM 20 to 22, for those listed in
`DirectXTargetTransformInfo.cpp`. Expanded intrinsics and reductions need neither.

That file also tells the scalarizer which operand stays a scalar, such as a lane index, and which
has the overloaded type if the result does not, as in `isnan`.

Bad:

```tablegen llvm/include/llvm/IR/IntrinsicsDirectX.td
def int_dx_wave_reduce_usum
    : DefaultAttrsIntrinsic<[llvm_anyint_ty], [LLVMMatchType<0>], [IntrConvergent, IntrNoMem]>;
```

Good:

```tablegen llvm/include/llvm/IR/IntrinsicsDirectX.td
def int_dx_wave_reduce_usum
    : DefaultAttrsIntrinsic<[llvm_anyint_ty], [LLVMMatchType<0>],
                            [IntrConvergent, IntrNoMem, IntrTriviallyScalarizable]>;
```
"""

from collections.abc import Iterator

from hlsl_check.expected.intrinsic import SCALARIZABLE, is_scalarizable
from hlsl_check.model import Severity
from hlsl_check.rules.back_end._intrinsics import owned_intrinsics
from hlsl_check.rules.back_end._lists import find_list, first_mention
from hlsl_check.rules.back_end._properties import adding, properties_of, properties_site
from hlsl_check.rules.back_end._scalarizer_operands import operand_problems
from hlsl_check.rules.blame import first_losing
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.sharing import Owned
from hlsl_check.source.builtins import Intrinsic
from hlsl_check.source.target import Target

SEVERITY = Severity.WARNING

_FOLLOWS_OVERLOAD = ("llvm_any", "LLVMMatchType", "LLVMScalarOrSameVectorWidth")


def check(context: Context) -> Iterator[Problem]:
    source = context.source
    listing = find_list(context, "dx-scalarizer", "isTargetIntrinsicTriviallyScalarizable")
    has_property = any(SCALARIZABLE in f.code for f in source.place("dx-intrinsics").files)
    for owned in owned_intrinsics(context, Target.DIRECTX):
        use, intrinsic = owned.use, owned.use.definition
        if not intrinsic or not source.ops.mappings(use.name):
            continue
        if (listing and not listing.lacks(use.name)) or SCALARIZABLE in properties_of(intrinsic):
            if _splits(owned, intrinsic):
                yield from operand_problems(context, owned, intrinsic)
            continue
        site = first_losing(context, [intrinsic.site], SCALARIZABLE)
        if site or has_property:
            site, advice = site or first_mention(context, use), f"Give it `{SCALARIZABLE}`."
        elif listing:
            site, advice = listing.blame(context, use), listing.advice(use.name)
        if not site or not _splits(owned, intrinsic):
            continue
        is_fixed_here = site.path == intrinsic.site.path and not listing
        yield Problem(
            properties_site(intrinsic) if is_fixed_here else site,
            f"`int_{use.name}` is not scalarizable, so a call of `{owned.chain.name}` on a vector "
            f"cannot be lowered to `{use.lowering.ops[0].name}`. {advice}",
            topic=use.name,
            edits=adding(intrinsic, SCALARIZABLE) if is_fixed_here else (),
            related=(listing.site if listing else intrinsic.site,),
            causes=(site,),
        )


def _splits(owned: Owned, intrinsic: Intrinsic) -> bool:
    """Whether both the function and the intrinsic work on each element of a vector."""
    results, parameters, _ = intrinsic.signature or ([], [], [])
    follows = [each.name.startswith(_FOLLOWS_OVERLOAD) for each in (*results, *parameters)]
    if not (results and all(follows[: len(results)]) and any(follows[len(results) :])):
        return False
    return owned.chain.facts is not None and is_scalarizable(owned.chain.facts)
