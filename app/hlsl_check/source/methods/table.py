"""The methods that a tree declares. Nothing is run until one is asked for."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from hlsl_check.source.cpp import CppFile
from hlsl_check.source.file import SourceFile, join_strings
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.methods.model import BuiltinCall, BuiltType, DeclaredOverload
from hlsl_check.source.place import Place, cannot_read

_BUILTIN = re.compile(r'"(__builtin_\w++)"')
_CLASS = re.compile(r"\b(?:class|struct)\s++(\w++)\s*+[:{]")


class MethodTable:
    def __init__(self, set_up: Place, builders: Place, headers: Sequence[CppFile]) -> None:
        self._set_up = set_up
        self._builders = builders
        self._headers = headers
        self._doubt: str | None = None

    @property
    def files(self) -> list[CppFile]:
        return [*self._set_up.files, *self._builders.files]

    @cached_property
    def types(self) -> dict[str, BuiltType]:
        # Most reviews never get here, and so do not import the evaluator.
        from hlsl_check.source.methods.builders import BuilderRun

        unbalanced = [file for file in self.files if not file.is_balanced]
        self._doubt = self._set_up.doubt or (self._builders.doubt if unbalanced else None)
        if self._doubt:
            return {}
        run = BuilderRun(self.files)
        try:
            run.run_all()
        except UnreadableError, RecursionError:
            run.doubt = cannot_read(self._set_up.home, "it is beyond us")
        if not run.types:
            run.doubt = run.doubt or f"We find no type in `{self._set_up.home}`."
        self._doubt = run.doubt
        return run.types

    @cached_property
    def overloads(self) -> dict[str, list[DeclaredOverload]]:
        """By `Type::Method`."""
        by_name = defaultdict(list)
        for built in self.types.values():
            for overload in built.overloads:
                by_name[f"{built.name}::{overload.name}"].append(overload)
        return dict(by_name)

    def doubt_about(self, type_name: str) -> str | None:
        """Why the type may have a method that we do not find."""
        built = self.types.get(type_name)
        if built is None:
            return self._doubt or self._classes_in_headers.get(type_name.rpartition("::")[2])
        if not built.is_completed:
            return f"We cannot find where `{type_name}` gets its members."
        return built.doubt

    def calling(self, builtins: Collection[str]) -> list[str]:
        """The names of the methods that call one of these."""
        if self.builtins_named.isdisjoint(builtins):
            return []
        return [
            name
            for name, overloads in self.overloads.items()
            if any(call.spelling in builtins for each in overloads for call in each.calls)
        ]

    @cached_property
    def builtins_named(self) -> set[str]:
        """In the files' strings, which is known without running the builders."""
        return {name for file in self.files for name in file.read_with(_builtins_named)}

    @cached_property
    def calls(self) -> dict[str, dict[BuiltinCall, str]]:
        """By builtin: each call of it, with the first method that makes it."""
        calls: dict[str, dict[BuiltinCall, str]] = defaultdict(dict)
        for name, overloads in self.overloads.items():
            for call in (call for each in overloads if each.is_certain for call in each.calls):
                calls[call.spelling].setdefault(call, name)
        return dict(calls)

    @cached_property
    def _classes_in_headers(self) -> dict[str, str]:
        return {
            name: f"`{file.path}` defines `{name}`, and we do not read the methods of a class."
            for file in self._headers
            for name in _CLASS.findall(file.code)
        }


def _builtins_named(file: SourceFile) -> set[str]:
    return set(_BUILTIN.findall(join_strings(file.text)))
