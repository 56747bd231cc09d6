"""Tells a slip in a selector's case from another route to the same result."""

import re
from collections.abc import Iterator

from hlsl_check.expected.spirv import functions_with, spirv_names, spirv_variants
from hlsl_check.reference.spirv_selector import selector_idioms
from hlsl_check.rules.back_end._selections import Lowered
from hlsl_check.rules.context import Context
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.callers import cases_leading_to
from hlsl_check.source.cpp import Case
from hlsl_check.source.target import Target
from hlsl_check.trace.instructions import Instruction, selected_by
from hlsl_check.trace.names import name_key

_FLOATS = frozenset({"half", "float", "double"})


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
    selected = lowered.selected
    if not selected.names.isdisjoint(right_names(lowered)) or _is_a_known_formula(lowered):
        return None
    found = _of_another_case(context, lowered)
    if lowered.variants and (selected.is_whole or _hands_over_a_strange_one(context, lowered)):
        found = _rival(lowered) or _only_instruction(lowered) or found
    # One that the grammar lacks may be newer than it.
    if found is None or found.entry is None or _is_meant_for_another(context, lowered, found):
        return None
    return None if _is_type_unfinished(context, lowered, found) else found


def parts_of(lowered: Lowered) -> list[str]:
    parts = selector_idioms().parts
    return [name for variant in lowered.variants for name in parts.get(variant.name, ())]


def _is_a_known_formula(lowered: Lowered) -> bool:
    formulas = selector_idioms().formulas
    routes = (route for variant in lowered.variants for route in formulas.get(variant.name, ()))
    return any(map(lowered.selected.names.issuperset, routes))


def _hands_over_a_strange_one(context: Context, lowered: Lowered) -> bool:
    """A diff may hide the helper, but show that it is passed an instruction of another function."""
    selection = lowered.selected.selection
    if context.source.place("spv-selector").is_in_sight or selection.helpers:
        return False
    own = {*spirv_names(lowered.chain.name), *parts_of(lowered)}
    return len(selection.builds) == 1 and lowered.selected.names.isdisjoint(own)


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
    plumbing, parts = selector_idioms().plumbing, parts_of(lowered)
    found = lowered.selected.instructions
    telling = [each for each in found if not re.fullmatch(plumbing, each.name)]
    return [each for each in telling if each.name not in parts] or telling


def _only_instruction(lowered: Lowered) -> Instruction | None:
    """Several instructions, or plain arithmetic, may be a formula."""
    idioms, telling = selector_idioms(), _telling(lowered)
    if direct := [each for each in telling if each.build.is_direct]:
        return direct[0]
    is_a_cast = re.fullmatch(idioms.plumbing, lowered.variants[0].name)
    if is_a_cast or len({each.name for each in telling}) != 1:
        return None
    return None if re.fullmatch(idioms.arithmetic, telling[0].name) else telling[0]


def _of_another_case(context: Context, lowered: Lowered) -> Instruction | None:
    """An instruction of code that is there for another intrinsic, and does the same for both."""
    may_fall_through = bool(lowered.variants and lowered.case.siblings)
    for each in reversed(_telling(lowered) or lowered.selected.instructions):
        owners = functions_with(each.name) if lowered.selected.selection.helpers else []
        for case in _alike_cases(lowered, each) if owners or may_fall_through else ():
            if may_fall_through and case.group is lowered.case.group:
                return each
            emitters = {one.subject.name for one in context.tracer.emitters_of(case.value)}
            is_generic = case.enum == "TargetOpcode" and bool(lowered.variants)
            if owners and (is_generic or not emitters.isdisjoint(owners)):
                return each
    return None


def _alike_cases(lowered: Lowered, instruction: Instruction) -> Iterator[Case]:
    """Those that are not the function's, lead to the instruction too, and build all the same."""
    own = {use.name for use in lowered.chain.routes[Target.SPIRV].intrinsics}
    for case in cases_leading_to(instruction.origin.file, [instruction.origin.start]):
        if case is not lowered.case and case.value not in own:
            other = selected_by(case, lowered.given)
            if other and other.names == lowered.selected.names:
                yield case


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
    declared = (read_overloads(context.source, each) for each in chain.front_end.declarations)
    overloads = [overload for each in declared if each for overload in each.overloads]
    elements = {each.element for overload in overloads for each in overload.parameters if each}
    return not any((element in _FLOATS) == wants_floats for element in elements)
