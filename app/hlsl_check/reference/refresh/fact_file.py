"""The form of a fact file: JSON with one entry a line, which loads quickly and diffs well."""

import json
from collections.abc import Mapping
from typing import Any

Row = dict[str, Any]


def fact_file(**sections: object) -> str:
    body = ",\n".join(f'"{name}": {_section(value)}' for name, value in sections.items())
    return f"{{\n{body}\n}}\n"


def unless_empty(**fields: object) -> Row:
    return {name: value for name, value in fields.items() if value}


def _section(value: object) -> str:
    if isinstance(value, Mapping):
        lines = (f"  {json.dumps(key)}: {json.dumps(row)}" for key, row in value.items())
        return "{\n" + ",\n".join(lines) + "\n}"
    if isinstance(value, list):
        return "[\n" + ",\n".join(f"  {json.dumps(row)}" for row in value) + "\n]"
    return json.dumps(value)
