"""Writes the fields of `DXIL.td` records."""

import textwrap
from collections.abc import Iterable

_WIDTH = 80


def list_text(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def entry_text(field: str, version: str, names: Iterable[str]) -> str:
    """`Stages<DXIL1_0, [pixel]>` for the field `stages`."""
    return f"{field.capitalize()}<{version}, {list_text(names)}>"


def field_text(field: str, value: str) -> str:
    """The `let`, without the indent of its first line, wrapped at LLVM's column limit."""
    if len(line := f"let {field} = {value};") + 2 <= _WIDTH:
        return line
    indent = " " * 4
    items = textwrap.fill(value[1:-1], _WIDTH, initial_indent=indent, subsequent_indent=indent)
    return f"let {field} = [\n{items}\n  ];"
