"""Tells the functions that may declare a type or a method from those that need not be run."""

import re
from collections.abc import Iterator, Sequence

from hlsl_check.source.cpp import CppFile
from hlsl_check.source.evaluation.helpers import Helper, helper_for
from hlsl_check.source.execution import calls_in
from hlsl_check.source.methods.idioms import idioms


class Effects:
    def __init__(self, files: Sequence[CppFile]) -> None:
        """The first file sets up the types."""
        self._files = files
        names = self._names = idioms().builders
        self._declaring = (names.type, names.method, names.bare_method, names.completion)
        self._known = dict.fromkeys(self._declaring, True)

    def has(self, function: str) -> bool:
        if function not in self._known:
            # A function that calls itself gains nothing by that.
            self._known[function] = False
            self._known[function] = self._find(function)
        return self._known[function]

    def builds_method(self, function: str) -> bool:
        """Whether it does so itself, and the method may be one that shaders call."""
        return self.has(function) and any(
            self._names.method in each for each in self._bodies(function)
        )

    def entries(self) -> Iterator[Helper]:
        """The functions that set up types, and that need no argument to do so."""
        file = self._files[0]
        callers = (
            file.definition_above(offset) for offset in file.mentions(self._names.completion)
        )
        pending = list(dict.fromkeys(each.name for each in callers if each))
        for name in pending:
            helper = helper_for(file, name, 0)
            if helper and not helper.parameters:
                yield helper
            else:
                above = (file.definition_above(offset) for offset in file.mentions(name))
                pending += {each.name for each in above if each} - set(pending)

    def _find(self, function: str) -> bool:
        if re.fullmatch(self._names.adds_no_method, function):
            return False
        if re.fullmatch(f"{self._names.adds_members}|{self._names.finish}", function):
            return True
        for body in self._bodies(function):
            if any(word in body for word in self._declaring):
                return True
            if any(self.has(call.name) for call in calls_in(body)):
                return True
        return False

    def _bodies(self, function: str) -> Iterator[str]:
        for file in self._files:
            for definition in file.definitions_named(function):
                yield file.code[definition.body_start : file.end_of(definition)]
