"""Takes instructions, built-ins, capabilities and a few enums from the SPIR-V grammar."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hlsl_check.reference.refresh.fact_file import Row, fact_file, unless_empty
from hlsl_check.reference.refresh.upstream import Upstream
from hlsl_check.reference.spirv import OPERAND_ENUMS, SPIRV_FILE

CORE_GRAMMAR = "include/spirv/unified1/spirv.core.grammar.json"
GLSL_GRAMMAR = "include/spirv/unified1/extinst.glsl.std.450.grammar.json"

_UNNAMED = {"IdResultType": "Result Type", "IdResult": "Result"}


def spirv_fact_files(root: Path) -> dict[str, str]:
    """The text of the file that comes from SPIRV-Headers, by its name."""
    headers = Upstream("SPIRV-Headers", root)
    core = _read_grammar(headers, CORE_GRAMMAR, _core_tables)
    glsl = _read_grammar(headers, GLSL_GRAMMAR, _instructions)
    return {SPIRV_FILE: fact_file(commit=headers.commit(), **core, glsl_instructions=glsl)}


def _read_grammar(headers: Upstream, path: str, extract: Callable[[Any], Any]) -> Any:
    try:
        return extract(json.loads(headers.read(path)))
    except (KeyError, TypeError, ValueError) as error:
        raise headers.not_understood(path, f"it is not a SPIR-V grammar ({error})") from None


def _core_tables(grammar: Any) -> dict[str, object]:
    kinds = {kind["kind"]: kind for kind in grammar["operand_kinds"]}
    return {
        "instructions": _instructions(grammar),
        "built_ins": _enumerants(kinds["BuiltIn"]),
        "capabilities": _enumerants(kinds["Capability"]),
        "enums": {name: _values(kinds[name]) for name in kinds if name in OPERAND_ENUMS.values()},
    }


def _instructions(grammar: Any) -> list[Row]:
    return [
        _row(entry["opname"], entry["opcode"], entry)
        | unless_empty(operands=[_operand(each) for each in entry.get("operands", ())])
        for entry in grammar["instructions"]
    ]


def _operand(operand: Any) -> str:
    name: str = operand.get("name") or _UNNAMED.get(operand["kind"], operand["kind"])
    # A list is named by its first few items.
    return f"{name.partition(',')[0]}{operand.get('quantifier', '')}"


def _values(kind: Any) -> dict[str, int]:
    """Flags are written as strings, in hexadecimal."""
    return {
        name: int(str(entry["value"]), 0)
        for entry in kind["enumerants"]
        for name in (entry["enumerant"], *entry.get("aliases", ()))
    }


def _enumerants(kind: Any) -> list[Row]:
    return [_row(entry["enumerant"], entry["value"], entry) for entry in kind["enumerants"]]


def _row(name: str, number: int, entry: Any) -> Row:
    # The grammar leaves out 1.0, and says "None" of what only an extension brings.
    version = entry.get("version", "1.0")
    return {"name": name, "number": number} | unless_empty(
        version=version != "None" and [int(part) for part in version.split(".")],
        capabilities=entry.get("capabilities"),
        extensions=entry.get("extensions"),
        aliases=entry.get("aliases"),
    )
