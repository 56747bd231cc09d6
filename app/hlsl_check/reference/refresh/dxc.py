"""Builds the fact files that come from DXC."""

from pathlib import Path

from hlsl_check.errors import InputError
from hlsl_check.reference.dxil import OPS_FILE, op_from_row
from hlsl_check.reference.facts import read_facts
from hlsl_check.reference.functions import FUNCTIONS_FILE
from hlsl_check.reference.refresh.corrections import CORRECTIONS_FILE, parse_corrections
from hlsl_check.reference.refresh.fact_file import Row, fact_file
from hlsl_check.reference.refresh.functions import FunctionFacts
from hlsl_check.reference.refresh.hctdb import read_tables
from hlsl_check.reference.refresh.methods import method_fact_files
from hlsl_check.reference.refresh.ops import op_rows
from hlsl_check.reference.refresh.signatures import declaration_text, signature_row, type_sets
from hlsl_check.reference.refresh.spirv_functions import spirv_function_facts
from hlsl_check.reference.refresh.upstream import Upstream
from hlsl_check.reference.signatures import SIGNATURES_FILE
from hlsl_check.reference.spirv_functions import SPIRV_FUNCTIONS_FILE

# The fields of functions.json that a maintainer edits, and their values for a new function.
_EDITED_FIELDS = {"category": "Other", "issue": None}


def dxc_fact_files(root: Path, data_folder: Path) -> dict[str, str]:
    """The text of each file, by its name, keeping what was edited by hand in `data_folder`."""
    dxc = Upstream("DXC", root)
    tables = read_tables(dxc)
    commit = dxc.commit()
    ops = [op for op in tables.ops if not op.is_reserved]
    reserved = tuple(op.dxil_opid for op in tables.ops if op.is_reserved)
    corrections = parse_corrections(
        (data_folder / CORRECTIONS_FILE).read_text(encoding="utf-8-sig"),
        ops={op.name for op in ops},
        functions=tables.declarations,
    )
    rows = op_rows(dxc, ops, corrections.later_overloads)

    facts = FunctionFacts(dxc, [op_from_row(row) for row in rows])
    edits = _edited_fields(data_folder / FUNCTIONS_FILE)
    if lost := [name for name in edits if name not in tables.declarations]:
        raise InputError(
            f"this DXC has no {', '.join(lost)}: use a later one, or remove that from "
            f"{FUNCTIONS_FILE} first"
        )
    functions: list[Row] = [
        {"name": name}
        | edits.get(name, _EDITED_FIELDS)
        | facts.row(declarations, corrections.functions.get(name, {}), CORRECTIONS_FILE)
        | {"signatures": [declaration_text(each) for each in declarations]}
        for name, declarations in tables.declarations.items()
    ]

    declarations = [each for group in tables.declarations.values() for each in group]
    sets = type_sets(dxc, declarations)
    signatures = [signature_row(declaration, sets) for declaration in declarations]
    spirv_names = [row["name"] for row in functions if row["spirv"]]
    spirv = spirv_function_facts(dxc, spirv_names, data_folder)
    return {
        OPS_FILE: fact_file(commit=commit, reserved=reserved, ops=rows),
        FUNCTIONS_FILE: fact_file(commit=commit, functions=functions),
        SIGNATURES_FILE: fact_file(commit=commit, type_sets=sets, signatures=signatures),
        SPIRV_FUNCTIONS_FILE: fact_file(commit=commit, **spirv),
    } | method_fact_files(dxc, tables, facts, data_folder)


def _edited_fields(file: Path) -> dict[str, Row]:
    try:
        rows = read_facts(file)["functions"]
        return {row["name"]: {field: row[field] for field in _EDITED_FIELDS} for row in rows}
    except KeyError as error:
        raise InputError(f"{file} lacks a field, {error}") from None
