"""A function is available from the shader model that brought its DXIL op.

With no availability, or one too early, clang accepts a shader that the back end or the validator
then rejects. One too late refuses valid shaders. It is only a nit if a wave function lacks its
6.0. Where DXC emulates the op in earlier models, as for `IsHelperLane`, either start is right.

Bad:

```tablegen clang/include/clang/Basic/HLSLIntrinsics.td
def hlsl_unpack_u8u32 : HLSLBuiltin<"unpack_u8u32", "__builtin_hlsl_unpack_u8u32"> {
  let Args = [UInt8PackedTy];
  let ReturnType = VectorType<UIntTy, 4>;
}
```

Good:

```tablegen clang/include/clang/Basic/HLSLIntrinsics.td
def hlsl_unpack_u8u32 : HLSLBuiltin<"unpack_u8u32", "__builtin_hlsl_unpack_u8u32"> {
  let Args = [UInt8PackedTy];
  let ReturnType = VectorType<UIntTy, 4>;
  let Availability = SM6_6;
}
```
"""

from collections.abc import Iterator

from hlsl_check.expected.declaration import FIRST_SHADER_MODEL, emulated_op, owed_availability
from hlsl_check.expected.ops import own_ops
from hlsl_check.model import Severity
from hlsl_check.reference.model import Function, ShaderModel
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._declarations import Fault, merged, touched_declarations
from hlsl_check.source.overloads.model import (
    FIRST_WITH_16_BIT,
    Overload,
    OverloadSet,
    Part,
    dotted,
)
from hlsl_check.source.overloads.types import TYPES_16

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    faults = []
    for facts, declared, allowed, shows_attributes in touched_declarations(context):
        if facts and shows_attributes:
            found = (_fault(facts, declared, each) for each in allowed)
            faults += list(filter(None, found))[:1]
    yield from merged(context, faults)


def _fault(facts: Function, declared: OverloadSet, overload: Overload) -> Fault | None:
    owed, ops = owed_availability(facts), own_ops(facts)
    is_16_bit = bool(overload.elements & TYPES_16)
    version = overload.availability or (overload.availability_16 if is_16_bit else None)
    severity = None
    if ops and owed and (version is None or version < owed):
        if owed == FIRST_SHADER_MODEL:
            severity = Severity.NIT
        if owed == FIRST_SHADER_MODEL and (is_16_bit or overload.availability_16):
            # What is wrong with it is for `header-16-bit` to say.
            return None
    elif not version or version <= _latest(facts, overload):
        return None
    state = (
        f"is available from shader model {dotted(version)}" if version else "has no availability"
    )
    origin = f"its DXIL op `{ops[0].name}`" if ops and not emulated_op(facts) else "it"
    return Fault(
        declared,
        Part.AVAILABILITY,
        f"`{declared.call(overload)}` {state}, but DXC has {origin} from shader model "
        f"{dotted(facts.shader_model)}.",
        declared.with_availability(owed),
        severity,
        kind=severity or "",
    )


def _latest(facts: Function, overload: Overload) -> ShaderModel:
    """The latest version that the overload's types can explain."""
    types = overload.types
    is_long = any(each.has_free_size or max(map(int, (0, *each.sizes))) > 4 for each in types)
    # Atomics on 64 bits and on floats came later.
    is_atomic = facts.category == "Atomics"
    if is_long or is_atomic or not overload.is_concrete:
        return overload.availability_16 or facts.shader_model
    if emulated := emulated_op(facts):
        return emulated.shader_model
    if not overload.elements & TYPES_16:
        return facts.shader_model
    later = [version for op in own_ops(facts) for version in op.later_overloads.values()]
    return max(facts.shader_model, FIRST_WITH_16_BIT, *later)
