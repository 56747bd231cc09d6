"""Finds an instruction that a selector's case builds on the way, and that has no business there."""

from typing import NamedTuple

from hlsl_check.expected.spirv import functions_with, spirv_names
from hlsl_check.reference.spirv_selector import selector_idioms
from hlsl_check.rules.back_end._selections import Lowered
from hlsl_check.rules.back_end._selector_faults import is_only_for
from hlsl_check.rules.back_end._wrong_instructions import parts_of, right_names
from hlsl_check.trace.instructions import Instruction


class Stray(NamedTuple):
    instruction: Instruction
    reason: str


def stray_instruction(lowered: Lowered) -> Stray | None:
    right = right_names(lowered)
    if stray := _of_the_other_sign(lowered, right):
        return stray
    return None if lowered.selected.names.isdisjoint(right) else _of_a_sibling(lowered, right)


def _of_the_other_sign(lowered: Lowered, right: set[str]) -> Stray | None:
    selected, pairs = lowered.selected, selector_idioms().signed_and_unsigned
    sign = lowered.named_type
    for signed, unsigned in pairs:
        if right & {signed, unsigned}:
            sign = "signed" if signed in right else "unsigned"
    if sign not in ("signed", "unsigned") or not selected.is_whole:
        return None
    for signed, unsigned in pairs:
        own, other = (signed, unsigned) if sign == "signed" else (unsigned, signed)
        for each in selected.instructions:
            if each.name == other and own not in selected.names:
                return Stray(each, f"but its operands are {sign}, which takes `{own}`")
    return None


def _of_a_sibling(lowered: Lowered, right: set[str]) -> Stray | None:
    """In code that serves several cases, a condition that we cannot decide may keep it apart."""
    allowed = {*spirv_names(lowered.chain.name), *right, *parts_of(lowered)}
    for each in lowered.selected.instructions:
        if each.name not in allowed and any(_are_akin(each.name, name) for name in right):
            owners = functions_with(each.name)
            if owners and is_only_for(each.origin, [lowered]):
                return Stray(each, f"which DXC emits for `{owners[0]}` and not for this function")
    return None


def _are_akin(first: str, second: str) -> bool:
    are_of_waves = first.startswith("OpGroupNonUniform") and second.startswith("OpGroupNonUniform")
    return are_of_waves or selector_idioms().are_of_one_family(first, second)
