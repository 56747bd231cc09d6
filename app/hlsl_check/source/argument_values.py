"""Which of a builtin's arguments the values in its codegen case are made from."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.execution import calls_in
from hlsl_check.source.flow import Flow

_READ = re.compile(r"getArg\s*+\(\s*+(?P<index>[^()]*+)")
# A variable, or a read. What only gives its type, or its arguments, is not used as a value.
_VALUE = re.compile(
    rf"""
    (?: {_READ.pattern} \)? | (?<![\w.>]) (?<!::) (?P<name> [A-Za-z_]\w*+ ) (?! \s*+ (?:\(|::) ) )
    (?P<query> (?= \s*+ -> \s*+ get (?:Type|Arg)\b ) )?
    """,
    re.VERBOSE,
)
_DEFINITION = re.compile(r"(?!return\b)[\w\s:<>*&\[\]]++=(?!=)")
_ASSIGNED = re.compile(r"\b(\w++)(?:\[\d*+\])?(?:\s*+=(?!=)|\{)")
_PARAMETER = re.compile(r"\b(\w++)\s*+[,)=]")
_ONLY_FETCHES = re.compile(r"Emit(?:Scalar|Any)Expr|EmitLValue|(?:dyn_)?cast|get\w*")
_ALL_ARGUMENTS = re.compile(r"->\s*+(?:arguments|getArgs|arg_begin)\b")


class Read(NamedTuple):
    """An `E->getArg(1)`."""

    # None unless it is written as a number.
    argument: int | None
    where: Fragment


def reads_in(fragment: Fragment) -> Iterator[Read]:
    for found in _READ.finditer(fragment.file.code, fragment.start, fragment.end):
        yield Read(_index(found), Fragment(fragment.file, found.start(), found.end()))


def helpers_of(code: Sequence[Fragment]) -> Iterator[Fragment]:
    """The functions that the code of a case lies in, apart from the one that holds the case."""
    functions = {(each.file, each.file.definition_above(each.start)): None for each in code}
    for file, function in list(functions)[1:]:
        if function:
            yield Fragment(file, function.start, file.end_of(function))


class ArgumentValues:
    """Of the code that runs for a case. Its methods raise UnreadableError."""

    def __init__(self, code: Sequence[Fragment]) -> None:
        self.code = code
        self.flow = Flow(code)
        self._sources: dict[Fragment, frozenset[int | None]] = {}

    @cached_property
    def reads(self) -> list[Read]:
        return [read for fragment in self.code for read in reads_in(fragment)]

    def sources(self, expression: Fragment) -> frozenset[int | None]:
        """The arguments whose values may go into it. None is one whose index we cannot tell."""
        if expression not in self._sources:
            # A helper that calls itself leads back to here.
            self._sources[expression] = frozenset()
            self._sources[expression] = frozenset(self._find_sources(expression))
        return self._sources[expression]

    def may_use(self, argument: int) -> bool:
        """False if its value goes no further than into a variable."""
        # The last statement most often uses all of them.
        uses = (each for each in reversed(self.code) if not _only_holds_a_value(each))
        return any(self.sources(each) & {argument, None} for each in uses) or self._hands_on_all()

    def values(self, name: Fragment) -> list[Fragment]:
        """As `Flow.values`, but quick for the many names that are no variable of this code."""
        return self.flow.values(name) if name.code in self._variables else []

    @cached_property
    def _variables(self) -> set[str]:
        names = {name for each in self.code for name in _ASSIGNED.findall(each.code)}
        for file, start, _ in helpers_of(self.code):
            names.update(_PARAMETER.findall(file.code, start, file.code.index("{", start)))
        return names

    def _find_sources(self, expression: Fragment) -> Iterator[int | None]:
        file = expression.file
        for found in _VALUE.finditer(file.code, expression.start, expression.end):
            if found["query"] is not None:
                continue
            if found["name"] is None:
                yield _index(found)
            else:
                for value in self.values(Fragment(file, *found.span("name"))):
                    yield from self.sources(value)

    def _hands_on_all(self) -> bool:
        """Whether the call goes, as a whole, to code that we do not follow."""
        if any(_ALL_ARGUMENTS.search(each.code) for each in self.code):
            return True
        return any(
            call.is_member or not _is_followed(call.whole.file, call.name)
            for call in self.flow.invocations
            if any(each.code.lstrip("*&") in self._call_names for each in call.arguments)
        )

    @cached_property
    def _call_names(self) -> set[str]:
        """What the code calls the `CallExpr`."""
        text = "".join(each.code for each in self.code)
        return {"E", *re.findall(r"\b(\w++)(?:->|\.)get(?:Arg|NumArgs)\b", text)}


def _is_followed(file: CppFile, function: str) -> bool:
    """A diff may show only a part of it."""
    return file.defines(function) and file.shows(0, len(file.text))


def _index(read: re.Match[str]) -> int | None:
    digits = read["index"].strip().removesuffix("u")
    return int(digits) if digits.isdecimal() and len(digits) < 4 else None


def _only_holds_a_value(statement: Fragment) -> bool:
    code = statement.code
    definition = _DEFINITION.match(code)
    # We do not follow a value out of an element of an array, or through a pointer.
    if not definition or not re.search(r"\w[\s*&]++\w++\s*+=\Z", definition[0]):
        return False
    is_lambda = code[definition.end() :].lstrip().startswith("[")
    return not is_lambda and all(_ONLY_FETCHES.fullmatch(call.name) for call in calls_in(code))
