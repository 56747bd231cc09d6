"""Joins DXC's SPIR-V emitter, its tests and `method_lowering.toml` into a row for each method."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hlsl_check.errors import InputError
from hlsl_check.reference.refresh.fact_file import Row, unless_empty
from hlsl_check.reference.refresh.method_corrections import (
    STATED_FILE,
    matching_keys,
    require_matches,
)
from hlsl_check.reference.refresh.spirv_emitter import Emitter
from hlsl_check.reference.refresh.spirv_functions import checked, grammar_entry
from hlsl_check.reference.refresh.spirv_tests import Checks
from hlsl_check.reference.refresh.upstream import Upstream

_KEYS = {"instructions": dict, "alternatives": list}


class Method(NamedTuple):
    type_name: str
    # As a shader calls it.
    name: str
    # With its type, and as gen_intrin_main.txt has it. This is what the patterns match.
    dxc_name: str
    # hctdb.py's, one for each overload. A subscript has none.
    declarations: list[Any]


def spirv_method_rows(
    dxc: Upstream, methods: Sequence[Method], written: Mapping[str, Any]
) -> list[Row]:
    """The last key that matches a method replaces what the emitter's cases name."""
    require_matches("method", written, [method.dxc_name for method in methods])
    stated = {key: checked(key, row, _KEYS, STATED_FILE) for key, row in written.items()}
    # One key serves many types, and DXC's tests do not try each.
    unproven = {key: set(_names(row)) for key, row in stated.items()}
    emitter, checks = Emitter(dxc), Checks(dxc)
    rows = []
    for method in methods:
        case = method.declarations[0].enum_name.removeprefix("IOP_") if method.declarations else ""
        keys = matching_keys(stated, method.dxc_name)
        row = stated[keys[-1]] if keys else emitter.row(case)
        owner = method.type_name.rpartition("::")[2]
        entries = {name: grammar_entry(name, STATED_FILE) for name in _names(row)}
        tested = {name for name in entries if checks.show(method.name, entries[name], {}, owner)}
        if keys:
            unproven[keys[-1]] -= tested.union(emitter.names(case))
        if entries:
            untested = unless_empty(untested=[name for name in entries if name not in tested])
            rows.append({"type": method.type_name, "name": method.name} | row | untested)
    for key, names in unproven.items():
        if names:
            raise InputError(
                f"DXC does not bear out what {STATED_FILE} says of {key}: {min(names)}"
            )
    return rows


def _names(row: Row) -> list[str]:
    return [*row.get("instructions", {}).values(), *row.get("alternatives", ())]
