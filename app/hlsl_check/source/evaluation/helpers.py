"""The functions and lambdas that a call may enter, with their parameters."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hlsl_check.source.arguments import split_list, trimmed
from hlsl_check.source.cpp import CppFile, Definition, Fragment
from hlsl_check.source.limits import end_of_brackets
from hlsl_check.source.statements import Statement, read_statement

_NAME = re.compile(r"[\s*&>](\w++)\s*+\Z")
_TEMPLATE = re.compile(r"template\s*+<([^<>;{}]*+)>[^;{}]*+\Z")
# How far above a function's parameters its `template` may stand.
_TEMPLATE_REACH = 200


class Parameter(NamedTuple):
    # Empty if it has none.
    name: str
    default: Fragment | None
    # Whether the helper can change the caller's variable.
    is_reference: bool


class Helper:
    def __init__(
        self,
        whole: Fragment,
        body: Statement,
        parameters: Sequence[Parameter],
        template_parameters: Sequence[Parameter] = (),
    ) -> None:
        # From its name, or a lambda's body, to its end.
        self.whole = whole
        self.body = body
        self.parameters = parameters
        self.template_parameters = template_parameters
        self._required = sum(each.default is None for each in parameters)

    def takes(self, count: int) -> bool:
        return self._required <= count <= len(self.parameters)


class Lambda[Variables]:
    """With the variables that it sees."""

    def __init__(self, parts: Sequence[Fragment], variables: Variables) -> None:
        """`parts` are its parameters, then its body."""
        *parameters, body = parts
        read = body.file.read_with(_lambdas_so_far)
        if body not in read:
            block = read_statement(body.file.bounded_code, body.start)
            assert block, "it starts with a brace"
            read[body] = Helper(body, block, list(map(_parameter, parameters)))
        self.helper = read[body]
        self.variables = variables


def helper_for(file: CppFile, name: str, argument_count: int) -> Helper | None:
    """None if the file does not show all of it, or we cannot tell which overload is meant."""
    read = file.read_with(_helpers_so_far)
    if name not in read:
        overloads = zip(file.definitions_named(name), file.function_bodies(name), strict=False)
        read[name] = [_helper(file, *overload) for overload in overloads]
    fitting = [each for each in read[name] if each.takes(argument_count)]
    # A method has its defaults in its class.
    fitting = fitting or [each for each in read[name] if len(each.parameters) > argument_count]
    if len(fitting) == 1 and file.shows(fitting[0].whole.start, fitting[0].whole.end):
        return fitting[0]
    return None


def parameters_of(file: CppFile, function: Definition) -> list[Parameter]:
    opening = file.code.index("(", function.start)
    return _parameters(file, opening + 1, end_of_brackets(file.code, opening) - 1)


def declared_defaults(file: CppFile, name: str, count: int) -> list[Fragment | None]:
    """Those of a method with that many parameters, from a declaration that has any."""
    for offset in file.mentions(name):
        opening = offset + len(name)
        if file.code.startswith("(", opening):
            parameters = _parameters(file, opening + 1, end_of_brackets(file.code, opening) - 1)
            defaults = [each.default for each in parameters]
            if len(defaults) == count and any(defaults):
                return defaults
    return []


def bind(
    parameters: Sequence[Parameter], arguments: Sequence[Fragment]
) -> Iterator[tuple[Parameter, Fragment | None]]:
    """Each with its argument, or else its default."""
    for position, parameter in enumerate(parameters):
        yield parameter, arguments[position] if position < len(arguments) else parameter.default


def _helper(file: CppFile, function: Definition, body: Statement) -> Helper:
    opening = file.code.index("(", function.start)
    template = _TEMPLATE.search(file.code, max(opening - _TEMPLATE_REACH, 0), opening)
    template_parameters = _parameters(file, *template.span(1)) if template else ()
    whole = Fragment(file, function.start, body.end)
    return Helper(whole, body, parameters_of(file, function), template_parameters)


def _parameters(file: CppFile, start: int, end: int) -> list[Parameter]:
    return list(map(_parameter, split_list(file, start, end)))


def _parameter(written: Fragment) -> Parameter:
    declaration, sign, default = written.code.partition("=")
    name = _NAME.search(declaration)
    return Parameter(
        name[1] if name else "",
        trimmed(written.file, written.end - len(default), written.end) if sign else None,
        "&" in declaration and "const" not in declaration,
    )


def _helpers_so_far(_: object) -> dict[str, list[Helper]]:
    return {}


def _lambdas_so_far(_: object) -> dict[Fragment, Helper]:
    return {}
