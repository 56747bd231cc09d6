"""`lowering.toml`: what a person has read in DXC's code, where its tables do not say it."""

import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hlsl_check.errors import InputError

CORRECTIONS_FILE = "lowering.toml"

FUNCTION_KEYS = {
    "own_ops": list,
    "other_ops": list,
    "selectors": dict,
    "shader_model": list,
    "stages": list,
    "dxil": bool,
}
_TOML_TYPE_NAMES = {list: "an array", dict: "a table", bool: "true or false", str: "a name"}


@dataclass(frozen=True, slots=True)
class Corrections:
    # By op name, then by overload letter.
    later_overloads: Mapping[str, Any]
    # By function name.
    functions: Mapping[str, Mapping[str, Any]]


def parse_corrections(text: str, ops: Collection[str], functions: Collection[str]) -> Corrections:
    """Refuses a name that DXC does not have, as its correction would be lost without a word."""
    tables = parse_toml(text)
    require_known("table", tables, ("later_overloads", "functions"))
    corrections = Corrections(tables.get("later_overloads", {}), tables.get("functions", {}))
    require_known("op", corrections.later_overloads, ops)
    require_known("function", corrections.functions, functions)
    for name, correction in corrections.functions.items():
        require_keys(name, correction, FUNCTION_KEYS)
        require_ops(correction, ops)
    return corrections


def require_keys(
    name: str, table: Any, types: Mapping[str, type], file: str = CORRECTIONS_FILE
) -> None:
    """Refuses a table with a key that `types` lacks, or with a value of another type."""
    require_type(name, table, dict, file)
    require_known("key", table, types, file)
    for key, value in table.items():
        require_type(f"{name}.{key}", value, types[key], file)


def require_ops(correction: Any, ops: Collection[str], file: str = CORRECTIONS_FILE) -> None:
    require_known("op", correction.get("own_ops", []) + correction.get("other_ops", []), ops, file)


def parse_toml(text: str, file: str = CORRECTIONS_FILE) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file} is not valid TOML: {error}") from None


def require_known(
    kind: str, names: Iterable[str], known: Collection[str], file: str = CORRECTIONS_FILE
) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{file} names an unknown {kind}: {name}")


def require_type(key: str, value: object, expected: type, file: str = CORRECTIONS_FILE) -> None:
    if not isinstance(value, expected):
        raise InputError(f"in {file}, {key} must be {_TOML_TYPE_NAMES[expected]}")
