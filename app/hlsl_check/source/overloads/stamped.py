"""The overloads that macros stamp out, and those that the compatibility header writes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hlsl_check.source.file import SourceFile, blank
from hlsl_check.source.header import Declaration, read_header
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.macros import (
    Macro,
    Macros,
    MacroUse,
    expansion_of,
    read_macros,
    uses_in,
    without_directives,
)
from hlsl_check.source.overloads.model import OverloadSet
from hlsl_check.source.overloads.written import WrittenOverloads

_CALLED = re.compile(r"\b(\w++)\s*+\(")


class _Stamp(NamedTuple):
    file: SourceFile
    use: MacroUse


class StampedOverloads:
    """A macro is expanded only when a function that it may declare is asked for."""

    def __init__(self, headers: Sequence[SourceFile], compatibility: Sequence[SourceFile]) -> None:
        files = [*headers, *compatibility]
        defined = {name: each for f in files for name, each in f.read_with(_macros_in).items()}
        self._macros = _declaring(defined)
        self._stamps: dict[str, list[_Stamp]] = defaultdict(list)
        self._written: dict[str, list[tuple[SourceFile, Declaration]]] = defaultdict(list)
        self._is_unreadable = False
        # The headers whose written overloads are here too.
        self.paths: set[str] = set()
        for file in files:
            try:
                self._add(file, is_read_elsewhere=file in headers)
            except UnreadableError:
                self._is_unreadable = True

    def of(self, name: str) -> Iterator[OverloadSet | None]:
        """None stands for what we cannot read."""
        try:
            yield from (WrittenOverloads(*each) for each in self._written.get(name, ()))
            for stamp in self._stamps.get(name, ()):
                yield from self._expanded(stamp, name)
        except UnreadableError:
            yield None
        if self._is_unreadable:
            yield None

    def _add(self, file: SourceFile, is_read_elsewhere: bool) -> None:
        if is_read_elsewhere and not any(name in file.code for name in self._macros):
            return
        code, pieces, kept_from = file.code, [], 0
        for use in uses_in(without_directives(code), self._macros):
            for name in {*use.arguments, *self._names_called_by(use.name)}:
                self._stamps[name].append(_Stamp(file, use))
            pieces += [code[kept_from : use.start], blank(code[use.start : use.end])]
            kept_from = use.end
        # With no semicolon after it, a macro's use runs into the declaration below.
        for each in read_header(SourceFile(file.path, "".join([*pieces, code[kept_from:]]))):
            self._written[each.name].append((file, each))
        self.paths.add(file.path)

    def _names_called_by(self, macro: str) -> set[str]:
        """A macro may have a function's name in its body, or in that of another that it uses."""
        names = [macro]
        for name in names:
            if name in self._macros:
                names += set(_CALLED.findall(self._macros[name].body)).difference(names)
        return set(names)

    def _expanded(self, stamp: _Stamp, name: str) -> Iterator[OverloadSet]:
        """Each has the macro's use as its site."""
        site = stamp.file.site(name, stamp.use.start, (stamp.use.start, stamp.use.end))
        expansion = SourceFile(stamp.file.path, expansion_of(stamp.use, self._macros))
        for declaration in read_header(expansion):
            if declaration.name == name:
                yield WrittenOverloads(expansion, declaration._replace(site=site))


def _macros_in(file: SourceFile) -> dict[str, Macro]:
    return read_macros(file.code)


def _declaring(macros: Macros) -> Macros:
    """Those that make declarations. The others are attributes, which stay as they are."""
    found = {name: each for name, each in macros.items() if re.search("[;{]", each.body)}
    users = defaultdict(list)
    for name, macro in macros.items():
        for called in _CALLED.findall(macro.body):
            users[called].append(name)
    pending = list(found)
    for name in pending:
        pending += [user for user in users.pop(name, ()) if user not in found]
    return {name: macros[name] for name in pending}
