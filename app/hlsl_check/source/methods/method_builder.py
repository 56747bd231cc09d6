"""One overload of a method, while the calls of its builder describe it."""

import re
from collections.abc import Callable

from hlsl_check.source.cpp import Fragment
from hlsl_check.source.evaluation.expressions import Expression
from hlsl_check.source.evaluation.parser import parse
from hlsl_check.source.evaluation.values import Value
from hlsl_check.source.file import Site
from hlsl_check.source.methods.idioms import idioms
from hlsl_check.source.methods.model import (
    BuiltinCall,
    BuiltType,
    DeclaredOverload,
    DeclaredParameter,
    HlslType,
)
from hlsl_check.source.methods.values import Text, enumerator_of, number_of, only

type ValueOf = Callable[[Fragment], Value]

_PUBLIC_NAME = re.compile(r"[A-Za-z]\w*+|operator\W++")


def site_of(call: Expression, symbol: str = "") -> Site:
    """Of one call in a chain, without those before it."""
    file, start, end = call.whole
    offset = file.code.find(call.word, call.operands[0].whole.end if call.operands else start, end)
    offset = max(offset, start)
    return file.site(symbol or call.word, offset, (offset, end))


class MethodBuilder:
    def __init__(
        self,
        owner: BuiltType,
        name: Value,
        result: HlslType | None,
        constructor: Expression,
        path: tuple[Site, ...],
    ) -> None:
        self.owner = owner
        self.result = result
        self._name = only(name, Text)
        self._constructor = constructor
        self._path = path
        self._parameters: list[DeclaredParameter] | None = []
        self._calls: list[BuiltinCall] = []
        self._availability: Site | None = None
        self._is_certain = True

    def take(self, call: Expression, value_of: ValueOf, *, is_guess: bool) -> bool:
        """Notes what a call on the builder says. Returns whether it finishes the method."""
        names = idioms().builders
        if call.word in (names.parameter, names.builtin, names.finish) and is_guess:
            self._is_certain = False
        if call.word == names.parameter and len(call.arguments) >= 2:
            self._add_parameter(call, value_of)
        elif call.word == names.builtin and len(call.arguments) >= 2:
            self._add_call(call, value_of)
        elif call.word == names.finish:
            self._finish(call)
        elif re.fullmatch(names.adds_availability, call.word):
            self._availability = site_of(call)
        return call.word == names.finish

    def finish_without_parameters(self, call: Expression) -> None:
        self._parameters = None
        self._finish(call)

    def _add_parameter(self, call: Expression, value_of: ValueOf) -> None:
        name, its_type, *modifiers = map(value_of, call.arguments)
        text = only(name, Text)
        direction = enumerator_of(modifiers[0]).removeprefix("Keyword_") if modifiers else "in"
        self._is_certain &= bool(direction)
        assert self._parameters is not None
        self._parameters.append(
            DeclaredParameter(
                text.text if text else "", only(its_type, HlslType), direction, site_of(call)
            )
        )

    def _add_call(self, call: Expression, value_of: ValueOf) -> None:
        written, _result, *arguments = call.arguments
        spelling = only(value_of(written), Text)
        if spelling is None:
            self._is_certain = False
            return
        inner = (next(iter(parse(each).arguments), None) for each in arguments)
        numbers = tuple(number_of(value_of(each)) if each else None for each in inner)
        site = site_of(call, spelling.text)
        self._calls.append(BuiltinCall(spelling.text, tuple(arguments), numbers, site))

    def _finish(self, call: Expression) -> None:
        if self._name is None:
            self.owner.doubt = f"We cannot tell the name of a method of `{self.owner.name}`."
            return
        name, origin = self._name
        if not _PUBLIC_NAME.fullmatch(name):
            return
        site = self._site(name, call)
        # The name often comes from a table or from a caller.
        named_at = origin.file.site(origin.text.strip('"'), origin.start)
        is_named_there = named_at.path == site.path and named_at.line in site.lines
        self.owner.overloads.append(
            DeclaredOverload(
                name,
                site,
                self._path,
                None if is_named_there else named_at,
                self.result,
                None if self._parameters is None else tuple(self._parameters),
                tuple(self._calls),
                self._availability,
                self._is_certain,
            )
        )

    def _site(self, name: str, finish: Expression) -> Site:
        file, start, end = self._constructor.whole
        above = file.definition_above
        if finish.whole.file is file and above(finish.whole.start) == above(start):
            end = finish.whole.end
        offset = file.find_string(name, start, self._constructor.whole.end)
        if offset is None:
            return file.site(self._constructor.word, start, (start, end))
        return file.site(name, offset, (start, end))
