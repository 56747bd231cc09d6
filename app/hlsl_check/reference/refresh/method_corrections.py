"""`method_lowering.toml`, whose keys are patterns for the names of types or of methods."""

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from hlsl_check.reference.refresh.corrections import parse_toml, require_keys, require_known

STATED_FILE = "method_lowering.toml"

_TABLES = ("categories", "namespaces", "methods", "spirv")


def read_stated(data_folder: Path) -> dict[str, dict[str, Any]]:
    tables = parse_toml((data_folder / STATED_FILE).read_text(encoding="utf-8-sig"), STATED_FILE)
    require_keys("its top level", tables, dict.fromkeys(_TABLES, dict), STATED_FILE)
    return {name: tables.get(name, {}) for name in _TABLES}


def matching_keys(table: Iterable[str], name: str) -> list[str]:
    """A key is one or more patterns, with spaces between them."""
    return [key for key in table if any(fnmatchcase(name, each) for each in key.split())]


def require_matches(kind: str, table: Iterable[str], names: Collection[str]) -> None:
    """Refuses a pattern that matches nothing, as its facts would be lost without a word."""
    patterns = [pattern for key in table for pattern in key.split()]
    matching = {pattern for name in names for pattern in matching_keys(patterns, name)}
    require_known(kind, patterns, matching, STATED_FILE)
