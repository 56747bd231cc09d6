"""What DXC emits for each function when it targets SPIR-V."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from hlsl_check.reference.facts import shipped_facts

SPIRV_FUNCTIONS_FILE = "spirv_functions.json"

# The key of an instruction that serves every type.
ANY_TYPE = "any"


class SpirvFunction(NamedTuple):
    # By `float`, `signed` and `unsigned`, or under `any`. `OpIsInf`, or `Fract` of GLSL.std.450.
    instructions: Mapping[str, str]
    built_in: str | None
    # What DXC emits instead under other options, extensions or versions.
    alternatives: tuple[str, ...]
    # By the operand's name in the grammar: {"Execution": "Subgroup", "Direction": 1}
    constants: Mapping[str, str | int]


@cache
def spirv_functions() -> Mapping[str, SpirvFunction]:
    """By name. It lacks the functions for which DXC emits a formula, or nothing."""
    rows = shipped_facts(SPIRV_FUNCTIONS_FILE)["functions"]
    return {row["name"]: spirv_function_from_row(row) for row in rows}


def spirv_function_from_row(row: Mapping[str, Any]) -> SpirvFunction:
    return SpirvFunction(
        instructions=row.get("instructions", {}),
        built_in=row.get("built_in"),
        alternatives=tuple(row.get("alternatives", ())),
        constants=row.get("constants", {}),
    )


def is_only_32_bits(instruction: str) -> bool:
    """Whether Vulkan refuses it for components of any other width."""
    return instruction in shipped_facts(SPIRV_FUNCTIONS_FILE)["only_32_bits"]
