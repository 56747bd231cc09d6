"""Whose record it is, when a misspelt name may keep it out of every chain."""

import re

from hlsl_check.reference.functions import functions
from hlsl_check.reference.methods import methods
from hlsl_check.rules.context import Context
from hlsl_check.source.tablegen.records import Record
from hlsl_check.source.target import is_target_intrinsic

_STRING = re.compile(r'"(\w++)"')
_OPCODE = re.compile(r"<\s*+(\d{1,9})\s*+,")
_INTRINSIC = re.compile(r"\bint_(\w++)")


def owners_of(context: Context, place: str, record: Record, offset: int) -> tuple[str, ...]:
    """Those that the name at that offset concerns. The record may be no function's."""
    assert record.template
    file, start, end = record.template.file, record.template.start, record.template.end
    if place == "dxil-ops":
        return _of_op(context, file.code[start:end], offset - start)
    if place.endswith("intrinsics"):
        name = record.name.removeprefix("int_")
        return owners_of_intrinsic(context, name) if is_target_intrinsic(name) else ()
    strings = _STRING.findall(file.text, start, end)
    if place == "header-table":
        return tuple(strings[:1])
    spellings = {*strings, f"__builtin_spirv_{record.name}"}
    callers = [
        chain.name
        for chain in context.all_reached_chains
        if any(each.spelling in spellings for each in chain.front_end.own_builtins)
    ]
    hlsl = [each for each in strings if each.startswith("__builtin_hlsl_")]
    return tuple(callers or (name for each in hlsl for name in context.tracer.namesakes.of(each)))


def owners_of_intrinsic(context: Context, intrinsic: str) -> tuple[str, ...]:
    names = [each.name for each in context.analysis.op_identifier.functions_of(intrinsic)]
    return tuple(names or context.tracer.methods_using(intrinsic))


def _of_op(context: Context, code: str, offset: int) -> tuple[str, ...]:
    """Within a selector, those of its intrinsic alone."""
    field_start = code.rfind(";", 0, offset) + 1
    selector_start = max(field_start, code.rfind("IntrinSelect", 0, offset))
    for intrinsic in _INTRINSIC.findall(code, selector_start, offset):
        if names := owners_of_intrinsic(context, intrinsic):
            return names
    opcode = _OPCODE.search(code)
    sharers = [f.name for f in functions().values() if opcode and int(opcode[1]) in f.own_opcodes]
    declared = [name for name in sharers if name in context.source.declared_functions]
    return tuple(declared or sharers) or (_methods_with(context, int(opcode[1])) if opcode else ())


def _methods_with(context: Context, opcode: int) -> tuple[str, ...]:
    """The declared ones, if there are any."""
    sharers = [name for name, facts in methods().items() if opcode in facts.own_opcodes]
    return tuple([name for name in sharers if name in context.source.methods.overloads] or sharers)
