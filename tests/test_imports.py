"""Imports point one way, so that the review stays free of GitHub, database and web code."""

import ast
import sys
from pathlib import Path

import pytest

import hlsl_check

ROOT = Path(hlsl_check.__file__).parent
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


@pytest.mark.parametrize(
    ("part", "forbidden"),
    [
        ("source", {"checklist", "report", "review", "rules", "trace"}),
        ("trace", {"change", "checklist", "report", "review", "rules"}),
        ("github", {"cli", "server", "store"}),
        ("store", {"cli", "github", "server"}),
        ("server", {"cli"}),
    ],
)
def test_a_part_does_not_import_what_is_built_on_it(part, forbidden):
    assert not PARTS[part][0] & forbidden
