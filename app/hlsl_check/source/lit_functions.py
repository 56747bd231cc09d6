"""The functions that a test defines. Most tests have one for each case."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.source.file import SourceFile
from hlsl_check.source.lit import LitTest

_IR_FUNCTION = re.compile(
    r'^define [^@\n]*+@"?(?P<name>[^("\n]++)[^\n]*+(?:\n(?!\}|define )[^\n]*+)*+\n\}', re.MULTILINE
)
_C_NAME = re.compile(r"\b(\w++)\s*+\([^()]*+\)[\s\w:]*+$")
_CALLEE = re.compile(r"(?<![\w.])([\w.]++)\s*+[(<]")
_BRACE_OR_END = re.compile(r"[{};]")
_LONGEST_SIGNATURE = 500


class TestFunction(NamedTuple):
    name: str
    lines: range


def functions_in(test: LitTest) -> list[TestFunction]:
    return test.read_with(_read_ir if test.is_ir else _read_c)


def callees_around(test: LitTest, line: int) -> set[str]:
    """The intrinsics that the IR function around the line calls. None outside a function."""
    lines = next((each.lines for each in functions_in(test) if line in each.lines), range(0))
    body = "\n".join(test.lines[number - 1].partition(";")[0] for number in lines)
    return {callee for callee in test.callees if f"@{callee}(" in body}


def stands_alone(test: LitTest, function: TestFunction) -> bool:
    """False for `main`, and for one that calls another function of the test or is called by one."""
    if function.name == "main":
        return False
    code = test.uncommented.split("\n")

    def calls(caller: TestFunction, callee: TestFunction) -> bool:
        return callee.name in _CALLEE.findall("\n".join(code[line - 1] for line in caller.lines))

    others = (each for each in functions_in(test) if each.name != function.name)
    return not any(calls(function, other) or calls(other, function) for other in others)


def _read_ir(test: SourceFile) -> list[TestFunction]:
    found = _IR_FUNCTION.finditer(test.text)
    return [_function(test, each["name"], *each.span()) for each in found]


def _read_c(test: SourceFile) -> list[TestFunction]:
    return list(_outermost_bodies(test))


def _outermost_bodies(test: SourceFile) -> Iterator[TestFunction]:
    depth, statement_start, name = 0, 0, None
    for mark in _BRACE_OR_END.finditer(test.code):
        if mark[0] == "{" and depth == 0:
            start = max(statement_start, mark.start() - _LONGEST_SIGNATURE)
            name = _C_NAME.search(test.code, start, mark.start())
        depth += {"{": 1, "}": -1, ";": 0}[mark[0]]
        if mark[0] == "}" and depth == 0 and name:
            yield _function(test, name[1], name.start(), mark.end())
        statement_start = mark.end()


def _function(test: SourceFile, name: str, start: int, end: int) -> TestFunction:
    return TestFunction(name, range(test.line_at(start), test.line_at(end - 1) + 1))
