"""What the scalarizer must be told about the operands of an intrinsic that it splits."""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.source.builtins import Intrinsic
from hlsl_check.source.intrinsic_types import read_patterns

SCALAR_HOOK = "isTargetIntrinsicWithScalarOpAtArg"


class OperandNeed(NamedTuple):
    # The function of `DirectXTTIImpl` that must be true for one of these operands.
    hook: str
    operands: list[int]
    # Completes "Operand 1 of the intrinsic".
    reason: str


def operand_needs(intrinsic: Intrinsic) -> Iterator[OperandNeed]:
    results, parameters = map(read_patterns, (intrinsic.signature or ([], [], []))[:2])
    if not (results and parameters):
        return
    if scalars := [at for at, each in enumerate(parameters) if each.is_fixed_scalar]:
        yield OperandNeed(SCALAR_HOOK, scalars, "stays a scalar")
    # By default it overloads the scalar call on the result's type, which may be an operand's too.
    overloaded = [at for at, each in enumerate(parameters) if each.is_overloaded]
    if overloaded and not (results[0].is_same_as_overload and len(overloaded) == 1):
        reason = "has an overloaded type that is not its result's"
        alike = [at for at, each in enumerate(parameters) if each.is_same_as_overload]
        yield OperandNeed("isTargetIntrinsicWithOverloadTypeAtArg", overloaded + alike, reason)
