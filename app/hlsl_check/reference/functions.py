"""Every HLSL function, with what DXC makes of it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from hlsl_check.reference.facts import shipped_facts
from hlsl_check.reference.model import ConstantArgument, Function

FUNCTIONS_FILE = "functions.json"


@cache
def functions() -> Mapping[str, Function]:
    """The functions by name, in alphabetical order."""
    rows = shipped_facts(FUNCTIONS_FILE)["functions"]
    return {row["name"]: function_from_row(row["name"], row["category"], row) for row in rows}


@cache
def all_stages() -> Sequence[str]:
    """`library` is left out: it is how a stage is compiled, not one that a user would look for."""
    return sorted({stage for each in functions().values() for stage in each.stages} - {"library"})


def function_from_row(name: str, category: str, row: Mapping[str, Any]) -> Function:
    return Function(
        name=name,
        category=category,
        signatures=tuple(row["signatures"]),
        shader_model=tuple(row["shader_model"]),
        stages=tuple(row.get("stages", ())),
        opcodes=tuple(row["ops"].values()),
        own_opcodes=tuple(row["ops"][op] for op in row.get("own_ops", ())),
        constant_arguments=tuple(map(ConstantArgument._make, row.get("selectors", {}).items())),
        has_dxil=row["dxil"],
        has_spirv=row["spirv"],
        issue=row.get("issue"),
    )
