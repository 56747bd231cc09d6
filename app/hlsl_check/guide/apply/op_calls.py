"""The calls of a DirectX intrinsic that its op takes: one for each overload."""

from typing import NamedTuple

from hlsl_check.expected.ir_types import OVERLOAD_LETTERS, op_instances
from hlsl_check.guide.apply.draft import Draft
from hlsl_check.guide.variants import OwedIntrinsic
from hlsl_check.reference.dxil_names import overload_letters
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.source.intrinsic_types import IrType, TypePattern, first_misfit, read_patterns
from hlsl_check.source.target import is_target_intrinsic


class OpCall(NamedTuple):
    # DXC's letter for the overload; `v` if the op has none.
    letter: str
    results: list[IrType]
    # Without the op's constants.
    operands: list[IrType]


def op_calls(draft: Draft, owed: OwedIntrinsic) -> list[OpCall]:
    """Only those that both the function and the intrinsic's record allow."""
    op, constants = owed.variant
    letters, patterns = overload_letters(op) or "v", patterns_of(draft, owed)
    signature = signatures_of(draft.function.name)[0]
    parts = (signature.result, *signature.parameters)
    elements = {element for part in parts for element in part.element_types}
    if owed.variant.is_unsigned:
        elements = {each for each in elements if each.startswith("uint")}
    calls = []
    for letter, (results, operands, _) in zip(letters, op_instances(op), strict=True):
        operands = tuple(each for at, each in enumerate(operands) if at not in constants)
        types = (*results, *operands)
        is_taken = len(letters) == 1 or letter in map(OVERLOAD_LETTERS.get, elements)
        if patterns is None or len(patterns) != len(types) or None in types or not is_taken:
            continue
        if first_misfit(patterns, types) is None:
            calls.append(OpCall(letter, [*filter(None, results)], [*filter(None, operands)]))
    return calls


def patterns_of(draft: Draft, owed: OwedIntrinsic) -> tuple[TypePattern, ...] | None:
    """Of its results, then of its operands. None if we cannot read them."""
    if not is_target_intrinsic(owed.name):
        # We read no generic record. Those that map to an op have one type throughout.
        op = owed.variant.op
        alike = [TypePattern("LLVMMatchType", 0)] * len(op.arguments)
        return (TypePattern("llvm_any_ty"), *alike)
    intrinsic = draft.source.intrinsics.get(owed.name)
    if intrinsic is None or intrinsic.signature is None:
        return None
    results, operands, _ = intrinsic.signature
    return read_patterns([*results, *operands])
