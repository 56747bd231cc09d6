"""Imports point one way, so that the review stays free of GitHub, database and web code."""

import ast
import sys
from pathlib import Path

import pytest

import hlsl_check

ROOT = Path(hlsl_check.__file__).parent
ORDER = [
    *("__init__", "errors", "data", "encoding", "plurals", "prose", "model", "git"),
    *("reference", "source", "expected", "trace", "checklist", "coverage", "analysis"),
    *("change", "comparison", "rules", "config", "config_salvage", "progress", "selection"),
    *("review", "guide", "report", "history"),
    *("github", "store", "dashboard", "server", "cli", "__main__"),
]
OUTER_PARTS = {"cli", "dashboard", "github", "server", "store"}
PURE_LIBRARIES = {"unidiff"}
NETWORK_AND_DATABASE = {"http", "socket", "sqlite3", "ssl"}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imports_by_part():
    """For each top-level module or package of ours: the parts and libraries that it imports."""
    parts = {}
    for path in ROOT.rglob("*.py"):
        ours, libraries = parts.setdefault(
            path.relative_to(ROOT).parts[0].removesuffix(".py"), (set(), set())
        )
        for first, *rest in (name.split(".") for name in imports_of(path)):
            ours.update(rest[:1]) if first == "hlsl_check" else libraries.add(first)
    return parts


PARTS = imports_by_part()


@pytest.mark.parametrize("part", sorted(PARTS.keys() - OUTER_PARTS - {"__main__"}))
def test_the_review_imports_nothing_from_outside(part):
    ours, libraries = PARTS[part]
    assert not ours & OUTER_PARTS
    assert libraries - sys.stdlib_module_names <= PURE_LIBRARIES
    assert not libraries & NETWORK_AND_DATABASE


def test_every_part_has_its_place_in_the_order():
    assert sorted(ORDER) == sorted(PARTS)


@pytest.mark.parametrize("part", ORDER)
def test_a_part_imports_only_those_before_it(part):
    assert PARTS[part][0] <= set(ORDER[: ORDER.index(part) + 1])
