"""The functions and lambdas that a call may enter, with their parameters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from hlsl_check.source.arguments import split_list, trimmed
from hlsl_check.source.cpp import CppFile, Definition, Fragment
from hlsl_check.source.limits import end_of_brackets
from hlsl_check.source.statements import Statement, read_statement

_PARAMETER = re.compile(r"(?<!\w)(?P<name>\w++)\s*+(?:=(?P<default>.*+))?\Z", re.DOTALL)
_TEMPLATE = re.compile(r"template\s*+<([^<>;{}]*+)>[^;{}]*+\Z")
_REFERENCE = re.compile(r"(?!const\b)[^&]*+&")
_ASSIGNED = re.compile(r"(?:[;{})]|\belse\b)\s*+(\w++)\s*+[|&+-]?=(?!=)")
# How far above a function's name its `template` may stand.
_TEMPLATE_REACH = 200


@dataclass(frozen=True, eq=False)
class Helper:
    # From its name, or a lambda's body, to its end.
    whole: Fragment
    body: Statement
    parameters: Sequence[Fragment]
    template_parameters: Sequence[Fragment] = ()
    is_lambda: bool = False

    def bound(
        self, template_arguments: Sequence[Fragment], arguments: Sequence[Fragment]
    ) -> Iterator[tuple[str, Fragment | None]]:
        """Each parameter's name, with its argument or the default that its definition gives."""
        lists = (self.template_parameters, template_arguments), (self.parameters, arguments)
        for parameters, given in lists:
            for position, (file, start, end) in enumerate(parameters):
                if found := _PARAMETER.search(file.code, start, end):
                    default = trimmed(file, *found.span("default")) if found["default"] else None
                    yield found["name"], given[position] if position < len(given) else default

    def outer_names_assigned(self, arguments: Sequence[Fragment]) -> set[str]:
        """The caller's variables that it may change, through a reference or a capture."""
        names = set(self._assigned) if self.is_lambda else set()
        for parameter, argument in zip(self.parameters, arguments, strict=False):
            found = _REFERENCE.match(parameter.code) and _PARAMETER.search(parameter.code)
            if found and found["name"] in self._assigned:
                names.add(argument.code)
        return names

    @cached_property
    def _assigned(self) -> list[str]:
        return _ASSIGNED.findall(self.whole.code)


def helper_for(file: CppFile, name: str, argument_count: int) -> Helper | None:
    """None if the file does not show all of it, or we cannot tell which overload is meant."""
    read = file.read_with(_helpers_so_far)
    if name not in read:
        overloads = zip(file.definitions_named(name), file.function_bodies(name), strict=False)
        read[name] = [_read(file, *overload) for overload in overloads]
    fitting = [each for each in read[name] if len(each.parameters) == argument_count]
    fitting = fitting or [each for each in read[name] if len(each.parameters) > argument_count]
    if len(fitting) == 1 and file.shows(fitting[0].whole.start, fitting[0].whole.end):
        return fitting[0]
    return None


def lambda_helper(parameters: Sequence[Fragment], body: Fragment) -> Helper:
    block = read_statement(body.file.bounded_code, body.start)
    assert block, "it starts with a brace"
    return Helper(body, block, parameters, is_lambda=True)


def _read(file: CppFile, definition: Definition, body: Statement) -> Helper:
    opening = file.code.index("(", definition.start)
    parameters = split_list(file, opening + 1, end_of_brackets(file.code, opening) - 1)
    template = _TEMPLATE.search(file.code, max(opening - _TEMPLATE_REACH, 0), opening)
    whole = Fragment(file, definition.start, body.end)
    return Helper(whole, body, parameters, split_list(file, *template.span(1)) if template else ())


def _helpers_so_far(_: object) -> dict[str, list[Helper]]:
    return {}
