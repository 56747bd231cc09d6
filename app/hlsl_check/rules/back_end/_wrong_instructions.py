"""Tells a slip in a selector's case from another route to the same result."""

import re
from typing import NamedTuple

from hlsl_check.expected.spirv import functions_with, spirv_names, spirv_variants
from hlsl_check.reference.spirv_selector import selector_idioms
from hlsl_check.rules.back_end._selections import Lowered
from hlsl_check.rules.back_end._selector_faults import is_only_for
from hlsl_check.rules.context import Context
from hlsl_check.rules.overloads import overloads_of
from hlsl_check.source.callers import cases_leading_to
from hlsl_check.trace.instructions import Instruction, selected_by
from hlsl_check.trace.names import name_key

_FLOATS = frozenset({"half", "float", "double"})


class Stray(NamedTuple):
    instruction: Instruction
    reason: str


def right_names(lowered: Lowered) -> set[str]:
    """DXC's instruction for this kind of operand, and those that do as well."""
    function = lowered.chain.name
    own = {each.name for each in lowered.variants}
    equivalents = (each for name in own for each in selector_idioms().equivalents.get(name, ()))
    # What DXC emits under other options is only ever for floats, or for every type.
    is_integer = lowered.given.operand_type == "OpTypeInt"
    alternatives = set(spirv_names(function)) - {each.name for each in spirv_variants(function)}
    return {*own, *equivalents, *(() if is_integer else alternatives)}


def wrong_instruction(context: Context, lowered: Lowered) -> Instruction | None:
    """What the case certainly builds in the place of DXC's instruction."""
    if not lowered.variants or not lowered.selected.names.isdisjoint(right_names(lowered)):
        return None
    selected = lowered.selected
    # A diff may hide the helper, but it builds the one instruction that its case hands it.
    is_handed_over = len(selected.selection.builds) == 1 and not selected.selection.helpers
    if not selected.is_whole and not (is_handed_over and context.change):
        return None
    found = _rival(lowered) or _only_instruction(lowered) or _of_another_case(lowered)
    if found is None or _is_meant_for_another(context, lowered, found):
        return None
    return None if _is_type_unfinished(context, lowered, found) else found


def stray_instruction(lowered: Lowered) -> Stray | None:
    """One that the case builds beside the right one, and that has no business there."""
    selected, idioms = lowered.selected, selector_idioms()
    right = right_names(lowered)
    for signed, unsigned in idioms.signed_and_unsigned:
        if sign := lowered.named_type or _sign_of(right):
            own, other = (unsigned, signed) if sign == "unsigned" else (signed, unsigned)
            if sign != "float" and selected.is_whole and own not in selected.names:
                for each in selected.instructions:
                    if each.name == other:
                        return Stray(each, f"but its operands are {sign}, which takes `{own}`")
    if selected.names.isdisjoint(right):
        return None
    allowed = {*spirv_names(lowered.chain.name), *right, *_parts_of(lowered)}
    for each in selected.instructions:
        if each.name in allowed or not each.entry:
            continue
        is_akin = any(_are_akin(each.name, name) for name in right)
        if (
            is_akin
            and (owners := functions_with(each.name))
            and is_only_for(each.origin, [lowered])
        ):
            return Stray(each, f"which DXC emits for `{owners[0]}` and not for this function")
    return None


def _sign_of(names: set[str]) -> str | None:
    for signed, unsigned in selector_idioms().signed_and_unsigned:
        if names & {signed, unsigned}:
            return "signed" if signed in names else "unsigned"
    return None


def _are_akin(first: str, second: str) -> bool:
    are_of_waves = first.startswith("OpGroupNonUniform") and second.startswith("OpGroupNonUniform")
    return are_of_waves or selector_idioms().are_of_one_family(first, second)


def _parts_of(lowered: Lowered) -> list[str]:
    parts = selector_idioms().parts
    return [name for variant in lowered.variants for name in parts.get(variant.name, ())]


def _rival(lowered: Lowered) -> Instruction | None:
    idioms = selector_idioms()
    for each in lowered.selected.instructions:
        for variant in lowered.variants:
            pair = {each.name, variant.name}
            is_other_sign = any(pair == set(both) for both in idioms.signed_and_unsigned)
            if is_other_sign or idioms.are_of_one_family(each.name, variant.name):
                return each
    return None


def _telling(lowered: Lowered) -> list[Instruction]:
    """All but those that any lowering, or this function's, builds on the way."""
    plumbing, parts = selector_idioms().plumbing, _parts_of(lowered)
    found = lowered.selected.instructions
    telling = [each for each in found if not re.fullmatch(plumbing, each.name)]
    return [each for each in telling if each.name not in parts] or telling


def _only_instruction(lowered: Lowered) -> Instruction | None:
    """Several instructions, or plain arithmetic, may be a formula."""
    idioms, telling = selector_idioms(), _telling(lowered)
    is_a_cast = re.fullmatch(idioms.plumbing, lowered.variants[0].name)
    if is_a_cast or len({each.name for each in telling}) != 1:
        return None
    return None if re.fullmatch(idioms.arithmetic, telling[0].name) else telling[0]


def _of_another_case(lowered: Lowered) -> Instruction | None:
    """Another function's instruction, if the case builds just what that function's case does."""
    for each in reversed(_telling(lowered)):
        if not functions_with(each.name):
            continue
        own = {use.name for route in lowered.chain.routes.values() for use in route.intrinsics}
        for case in cases_leading_to(each.origin.file, [each.origin.start]):
            is_foreign = case is not lowered.case and case.value not in own
            other = selected_by(case, lowered.given) if is_foreign else None
            if other and other.names == lowered.selected.names:
                return each
    return None


def _is_meant_for_another(context: Context, lowered: Lowered, found: Instruction) -> bool:
    """Whether the case is right for its intrinsic, which the function should not have emitted."""
    intrinsic = lowered.use.name
    if lowered.use.lowering.generic_opcode or context.tracer.adoption.owners(intrinsic):
        return False
    emitters = {each.subject.name for each in context.tracer.emitters_of(intrinsic) if not each.via}
    is_named_after_it = name_key(intrinsic) == name_key(found.name.removeprefix("Op"))
    return is_named_after_it or not emitters.isdisjoint(functions_with(found.name))


def _is_type_unfinished(context: Context, lowered: Lowered, found: Instruction) -> bool:
    """Whether it has only the variant for integers or floats, and no overload needs the other."""
    chain, case = lowered.chain, lowered.case
    if lowered.named_type or found.name not in spirv_names(chain.name):
        return False
    untyped = selected_by(case, lowered.given._replace(operand_type=None))
    if untyped is None or untyped.names != lowered.selected.names:
        return False
    wants_floats = lowered.given.operand_type == "OpTypeFloat"
    found_types = (each.types for each in spirv_variants(chain.name) if each.name == found.name)
    if ("float" in next(found_types, ("float",))) == wants_floats:
        return False
    declared = (overloads_of(context, each) for each in chain.front_end.declarations)
    overloads = [overload for each in declared if each for overload in each.overloads]
    elements = {each.element for overload in overloads for each in overload.parameters if each}
    return not any((element in _FLOATS) == wants_floats for element in elements)
