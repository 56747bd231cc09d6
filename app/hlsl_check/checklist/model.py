"""A function's checklist, as its issue gives it."""

from typing import NamedTuple

from hlsl_check.model import StepId


class Item(NamedTuple):
    # In the words, with code between backticks where it has them.
    text: str
    # Empty for an item that matches none of the twelve.
    steps: tuple[StepId, ...]
    # "If a clang builtin is needed, ..."
    is_conditional: bool = False
    is_struck_out: bool = False


class DxilRow(NamedTuple):
    opcode: int
    op_name: str
    shader_model: str
    # Empty means every stage.
    stages: tuple[str, ...]


class Checklist(NamedTuple):
    function: str
    # Empty for an issue in prose only.
    items: tuple[Item, ...] = ()
    dxil_rows: tuple[DxilRow, ...] = ()
    # The instruction or built-in that the SPIR-V section names.
    spirv_name: str | None = None
    # Whether that section says that SPIR-V has no support for the function.
    spirv_unsupported: bool = False
    url: str | None = None
