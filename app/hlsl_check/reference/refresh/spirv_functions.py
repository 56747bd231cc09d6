"""Joins DXC's SPIR-V emitter, its tests and `spirv_lowering.toml` into a row for each function."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from hlsl_check.errors import InputError
from hlsl_check.reference.refresh.corrections import (
    parse_toml,
    require_keys,
    require_known,
    require_type,
)
from hlsl_check.reference.refresh.fact_file import Row, unless_empty
from hlsl_check.reference.refresh.spirv_emitter import Emitter
from hlsl_check.reference.refresh.spirv_tests import Checks
from hlsl_check.reference.refresh.upstream import Upstream
from hlsl_check.reference.spirv import Entry, spirv_grammar
from hlsl_check.reference.spirv_functions import ANY_TYPE

STATED_FILE = "spirv_lowering.toml"

_KEYS = {"instructions": dict, "built_in": str, "alternatives": list, "constants": dict}
_TYPES = (ANY_TYPE, "float", "signed", "unsigned")


def spirv_function_facts(dxc: Upstream, names: Collection[str], data_folder: Path) -> Row:
    """The sections of the fact file, for the functions that DXC compiles to SPIR-V."""
    tables = parse_toml((data_folder / STATED_FILE).read_text(encoding="utf-8-sig"), STATED_FILE)
    require_known("table", tables, ("only_32_bits", "functions"), STATED_FILE)
    stated = tables.get("functions", {})
    require_known("function", stated, names, STATED_FILE)
    emitter, checks = Emitter(dxc), Checks(dxc)
    rows = [_row(name, checked(name, stated.get(name, {})), emitter, checks) for name in names]
    return {
        "only_32_bits": tuple(grammar_entry(name).name for name in tables.get("only_32_bits", ())),
        "functions": [row for row in rows if row],
    }


def checked(
    function: str, stated: Any, keys: Mapping[str, type] = _KEYS, file: str = STATED_FILE
) -> Row:
    """What is stated, with the instructions as a table by type."""
    require_type(function, stated, dict, file)
    row = dict(stated)
    if isinstance(row.get("instructions"), str):
        row["instructions"] = {ANY_TYPE: row["instructions"]}
    require_keys(function, row, keys, file)
    require_known("type", row.get("instructions", ()), _TYPES, file)
    return row


def _row(function: str, stated: Row, emitter: Emitter, checks: Checks) -> Row:
    is_replaced = "instructions" in stated or "built_in" in stated
    row = stated if is_replaced else emitter.row(function) | stated
    names = list(dict.fromkeys(row.get("instructions", {}).values()))
    names += [row["built_in"]] if "built_in" in row else []
    if not names:
        return {}
    if not stated and not all(map(spirv_grammar().entry, names)):
        raise InputError(f"DXC's {function} is newer than the SPIR-V grammar: refresh that first")
    constants = _constants(grammar_entry(names[0]), emitter.constants(function), stated)
    untested = [name for name in names if not checks.show(function, grammar_entry(name), constants)]
    untested += [
        name
        for name in row.get("alternatives", ())
        if not checks.show(function, grammar_entry(name), {})
    ]
    for name in untested:
        # The emitter is not read for a stated constant, so only a test can bear it out.
        if name not in emitter.names(function) or "constants" in stated:
            raise InputError(f"DXC does not bear out what {STATED_FILE} says of {function}: {name}")
    return {"name": function} | unless_empty(**row | {"constants": constants}, untested=untested)


def _constants(instruction: Entry, found: Row, stated: Row) -> Row:
    """In the order of the operands."""
    operands = [name.rstrip("?*") for name in instruction.operands]
    require_known("operand", stated.get("constants", ()), operands, STATED_FILE)
    constants = found | stated.get("constants", {})
    for operand, constant in constants.items():
        try:
            spirv_grammar().value_of(operand, constant)
        except KeyError, AttributeError:
            raise InputError(f"the SPIR-V grammar has no {operand} {constant}") from None
    return {operand: constants[operand] for operand in operands if operand in constants}


def grammar_entry(name: str, file: str = STATED_FILE) -> Entry:
    entry = spirv_grammar().entry(str(name))
    if entry is None:
        raise InputError(f"{file} names an unknown instruction or built-in: {name}")
    return entry
