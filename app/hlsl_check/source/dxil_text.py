"""Writes the fields of `DXIL.td` records."""

import textwrap
from collections.abc import Iterable, Mapping

_WIDTH = 80


def list_text(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def wrapped_list(items: Iterable[str], column: int) -> str:
    """A list that starts in this column, with room for the brackets that close around it."""
    indent = " " * column
    text = textwrap.fill(
        list_text(items),
        _WIDTH - len(">];"),
        initial_indent=indent,
        subsequent_indent=f"{indent} ",
        break_long_words=False,
    )
    return text.lstrip()


def entries_text(field: str, by_version: Mapping[str, Iterable[str]]) -> str:
    """`[Stages<DXIL1_0, [pixel]>]` for the field `stages`."""
    return list_text(
        f"{field.capitalize()}<{version}, {list_text(names)}>"
        for version, names in by_version.items()
    )


def field_text(field: str, value: str) -> str:
    """The `let`, without the indent of its first line, wrapped at LLVM's column limit."""
    if len(line := f"let {field} = {value};") + 2 <= _WIDTH:
        return line
    if not value.startswith("["):
        return f"let {field} =\n      {value};"
    indent = " " * 4
    items = textwrap.fill(value[1:-1], _WIDTH, initial_indent=indent, subsequent_indent=indent)
    return f"let {field} = [\n{items}\n  ];"
