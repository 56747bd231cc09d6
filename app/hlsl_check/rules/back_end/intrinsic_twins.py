"""The DirectX and SPIR-V intrinsics of one name have the same memory and convergence properties.

Clang emits one or the other for the same call. If they differ, the optimizer treats the same shader
differently on the two targets, and one of the two is wrong.

Bad:

```tablegen llvm/include/llvm/IR/IntrinsicsDirectX.td
def int_dx_is_helper_lane : DefaultAttrsIntrinsic<[llvm_i1_ty], [], [IntrReadMem]>;
```

```tablegen llvm/include/llvm/IR/IntrinsicsSPIRV.td
def int_spv_is_helper_lane : DefaultAttrsIntrinsic<[llvm_i1_ty], [], []>;
```

Good:

```tablegen llvm/include/llvm/IR/IntrinsicsDirectX.td
def int_dx_is_helper_lane : DefaultAttrsIntrinsic<[llvm_i1_ty], [], [IntrReadMem]>;
```

```tablegen llvm/include/llvm/IR/IntrinsicsSPIRV.td
def int_spv_is_helper_lane : DefaultAttrsIntrinsic<[llvm_i1_ty], [], [IntrReadMem]>;
```
"""

from collections.abc import Iterator

from hlsl_check.expected.intrinsic import CONVERGENT
from hlsl_check.model import Severity
from hlsl_check.reference.methods import needs_derivatives
from hlsl_check.rules.back_end._intrinsics import changed_definitions, is_well_formed
from hlsl_check.rules.back_end._properties import (
    memory_properties,
    properties_of,
    properties_site,
    wrong_properties,
)
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.sharing import Owned
from hlsl_check.source.builtins import Intrinsic
from hlsl_check.trace.wording import listed

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for owned, intrinsic in changed_definitions(context):
        operation = intrinsic.name.partition("_")[2]
        twin = context.source.intrinsics.get(f"{owned.target.other}_{operation}")
        if not (twin and is_well_formed(context, owned.target.other, twin)):
            continue
        ours, theirs = _behaviour(intrinsic), _behaviour(twin)
        if ours == theirs or _one_is_known_wrong(owned, intrinsic, twin):
            continue
        # Of two changed twins, the one that says less gets the comment.
        if context.is_changed(twin.site) and (len(ours), ours) > (len(theirs), theirs):
            continue
        yield Problem(
            properties_site(intrinsic),
            f"`{intrinsic.record.name}` has {_described(ours)}, but `{twin.record.name}` has "
            f"{_described(theirs)}. Both stand for `{owned.chain.name}`, so they should agree.",
            topic=operation,
            related=(twin.site,),
        )


def _behaviour(intrinsic: Intrinsic) -> list[str]:
    convergence = [name for name in properties_of(intrinsic) if name == CONVERGENT]
    return convergence + memory_properties(intrinsic)


def _one_is_known_wrong(owned: Owned, intrinsic: Intrinsic, twin: Intrinsic) -> bool:
    """Then `intrinsic-properties` says which, or the rule on derivatives."""
    is_convergent = all(CONVERGENT in properties_of(each) for each in (intrinsic, twin))
    if owned.chain.subject.is_method and not is_convergent and needs_derivatives(owned.chain.name):
        return True
    other = owned._replace(target=owned.target.other)
    return any(wrong_properties(owned, intrinsic)) or any(wrong_properties(other, twin))


def _described(properties: list[str]) -> str:
    return listed(properties) or "no memory or convergence property"
