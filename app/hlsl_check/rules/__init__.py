"""The rules: one module each, in folders by subject.

A module's name is its rule's id. It has a docstring, a `SEVERITY` and a `check` function.
A folder may name the `FOLDERS` of LLVM that its rules judge; other changes do not even load them.
Nor are those that are `ONLY_FOR_METHODS` loaded if no method is in reach.
"""

import os
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from hlsl_check.model import Severity


class Rule(NamedTuple):
    id: str
    # The folder that holds it.
    group: str

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.group}.{self.id.replace('-', '_')}")

    def may_judge(self, paths: Iterable[str]) -> bool:
        folders = getattr(self._group_module, "FOLDERS", "")
        return any(path.startswith(folders) for path in paths)

    @property
    def is_only_for_methods(self) -> bool:
        return getattr(self._group_module, "ONLY_FOR_METHODS", False)

    @property
    def _group_module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.group}")

    @property
    def severity(self) -> Severity:
        """The most severe that its findings are, unless the config says otherwise."""
        return Severity(self.module.SEVERITY)

    @property
    def explanation(self) -> str:
        """Markdown: a summary line, the reason, then a bad and a good example."""
        return (self.module.__doc__ or "").strip()

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]


@cache
def all_rules() -> dict[str, Rule]:
    """By id. Modules whose names start with `_` are helpers."""
    rules = [
        Rule(name.removesuffix(".py").replace("_", "-"), group.name)
        for group in os.scandir(os.path.dirname(__file__))
        if group.is_dir()
        for name in os.listdir(group)
        if name.endswith(".py") and not name.startswith("_")
    ]
    return {rule.id: rule for rule in sorted(rules, key=lambda rule: (rule.group, rule.id))}
