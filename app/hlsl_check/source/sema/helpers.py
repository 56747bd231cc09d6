"""The functions and lambdas that a case of Sema calls, ready to be run."""

import re
from functools import lru_cache
from typing import NamedTuple

from hlsl_check.source.arguments import split_list
from hlsl_check.source.cpp import CppFile
from hlsl_check.source.statements import Statement, read_statement

_NAME = re.compile(r"[\s*&>]\s*+(\w++)\s*+\Z")


class Parameter(NamedTuple):
    name: str
    # As C++; empty if it has none.
    default: str
    # Whether the helper can change the caller's variable.
    is_reference: bool


class Helper(NamedTuple):
    parameters: tuple[Parameter, ...]
    # The text that the body's offsets are in.
    code: str
    body: Statement

    def takes(self, count: int) -> bool:
        return sum(not each.default for each in self.parameters) <= count <= len(self.parameters)


def helpers_named(file: CppFile, name: str) -> list[Helper]:
    """Those that we see the whole of."""
    helpers = file.read_with(_helpers_read_so_far)
    if name not in helpers:
        helpers[name] = []
        for body in file.function_bodies(name):
            definition = file.definition_above(body.start)
            if definition and file.shows(definition.start, body.end):
                start = file.code.index("(", definition.start) + 1
                parameters = _parameters(file, start, file.code.rindex(")", start, body.start))
                helpers[name].append(Helper(parameters, file.code, body))
    return helpers[name]


@lru_cache(maxsize=256)
def read_lambda(parameters: str, body: str) -> Helper:
    statement = read_statement(body, 0)
    assert statement
    return Helper(_parameters(CppFile("", parameters), 0, len(parameters)), body, statement)


def _parameters(file: CppFile, start: int, end: int) -> tuple[Parameter, ...]:
    parameters = []
    for written in split_list(file, start, end):
        declaration, _, default = written.code.partition("=")
        name = _NAME.search(declaration)
        is_reference = "&" in declaration and "const" not in declaration
        parameters.append(Parameter(name[1] if name else "", default.strip(), is_reference))
    return tuple(parameters)


def _helpers_read_so_far(_: object) -> dict[str, list[Helper]]:
    return {}
