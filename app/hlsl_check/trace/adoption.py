"""Finds the intrinsics that are meant for a function, though no codegen emits them for it.

That is how a back-end-only change, or the first of several, looks.
"""

from collections import defaultdict
from collections.abc import Collection

from hlsl_check.reference.functions import functions
from hlsl_check.reference.model import Function
from hlsl_check.source.dxil import Selector
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.names import Namesakes


def unclaimed_intrinsics(
    source: LlvmSource, namesakes: Namesakes, claimed: Collection[str]
) -> dict[str, list[str]]:
    """By function. `claimed` are those that some function's codegen does emit."""
    selected = (
        label for file in source.place("spv-selector").files for label in file.cases_by_value
    )
    expanded = (
        label for file in source.place("dx-expansion").files for label in file.cases_by_value
    )
    mentioned = dict.fromkeys([*source.intrinsics, *source.ops_by_intrinsic, *selected, *expanded])
    by_function = defaultdict(list)
    for intrinsic in mentioned:
        if intrinsic in claimed:
            continue
        owners = namesakes.of(intrinsic) if is_target_intrinsic(intrinsic) else []
        twin = intrinsic.replace("spv_", "dx_", 1) if Target.SPIRV.owns(intrinsic) else intrinsic
        for function in owners or _owners_by_op(source, twin):
            by_function[function].append(intrinsic)
    return by_function


def _owners_by_op(source: LlvmSource, intrinsic: str) -> list[str]:
    return [
        function.name
        for op, selector in source.ops_by_intrinsic.get(intrinsic, ())
        for function in functions().values()
        if op.opcode in function.own_opcodes and _selects(selector, function)
    ]


def _selects(selector: Selector, function: Function) -> bool:
    """Whether the constants on a shared op are this function's."""
    if not function.selectors:
        return True
    return len(selector.constants) == len(function.selectors) and all(
        constant in expected.values.values()
        for constant, expected in zip(selector.constants, function.selectors, strict=True)
    )
