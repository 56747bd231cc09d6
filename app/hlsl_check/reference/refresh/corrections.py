"""`lowering.toml`: what a person has read in DXC's code, where its tables do not say it."""

import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hlsl_check.errors import InputError

CORRECTIONS_FILE = "lowering.toml"

_FUNCTION_KEYS = {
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
        require_type(name, correction, dict)
        require_known("key", correction, _FUNCTION_KEYS)
        for key, value in correction.items():
            require_type(f"{name}.{key}", value, _FUNCTION_KEYS[key])
        require_known("op", correction.get("own_ops", []) + correction.get("other_ops", []), ops)
    return corrections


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
