"""A function's checklist, as its issue gives it."""

from typing import NamedTuple

from hlsl_check.model import StepId


class Item(NamedTuple):
    # In the words, with code between backticks where it has them.
    text: str
    # Empty for an item that matches none of the twelve.
    steps: tuple[StepId, ...]
    is_struck_out: bool = False


class Checklist(NamedTuple):
    function: str
    # Empty for an issue in prose only.
    items: tuple[Item, ...] = ()
    # Those in the table of its DirectX section.
    opcodes: tuple[int, ...] = ()
    # The instruction or built-in that the SPIR-V section names.
    spirv_name: str | None = None
    url: str | None = None
