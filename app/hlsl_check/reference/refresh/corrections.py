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
_TOML_TYPE_NAMES = {list: "an array", dict: "a table", bool: "true or false"}


@dataclass(frozen=True, slots=True)
class Corrections:
    # By op name, then by overload letter.
    later_overloads: Mapping[str, Any]
    # By function name.
    functions: Mapping[str, Mapping[str, Any]]


def parse_corrections(text: str, ops: Collection[str], functions: Collection[str]) -> Corrections:
    """Refuses a name that DXC does not have, as its correction would be lost without a word."""
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{CORRECTIONS_FILE} is not valid TOML: {error}") from None
    require_known("table", tables, ("later_overloads", "functions"))
    corrections = Corrections(tables.get("later_overloads", {}), tables.get("functions", {}))
    require_known("op", corrections.later_overloads, ops)
    require_known("function", corrections.functions, functions)
    for name, correction in corrections.functions.items():
        _require_type(name, correction, dict)
        require_known("key", correction, _FUNCTION_KEYS)
        for key, value in correction.items():
            _require_type(f"{name}.{key}", value, _FUNCTION_KEYS[key])
        require_known("op", correction.get("own_ops", []) + correction.get("other_ops", []), ops)
    return corrections


def require_known(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{CORRECTIONS_FILE} names an unknown {kind}: {name}")


def _require_type(key: str, value: object, expected: type) -> None:
    if not isinstance(value, expected):
        raise InputError(f"in {CORRECTIONS_FILE}, {key} must be {_TOML_TYPE_NAMES[expected]}")
