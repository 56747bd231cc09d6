"""Finds the code that can run for a case, given what is known, and follows it into helpers."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from hlsl_check.source.conditions import CONSTANTS, Truth, decide
from hlsl_check.source.cpp import KEYWORDS, Case, CppFile, Fragment
from hlsl_check.source.file import Span
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.statements import Kind, Statement
from hlsl_check.source.ternaries import parts_that_run

# What is known, as enumerators by their enum: {"Triple": "dxil", "Builtin": "BI__builtin_x"}.
Known = Mapping[str, str]

# For one case, with its helpers, which every other case may lead to as well.
MAX_LIVE_STATEMENTS = 5000
MAX_HELPERS = 200

CALL = re.compile(
    r"""
    (?: \bthis\s*->\s* | (?P<member> \. | -> ) \s*+ )?
    \b (?P<name>\w++) \s*+
    (?: <[^<>();]*+> \s*+ )?    # template arguments
    \(
    """,
    re.VERBOSE,
)
_ASSERTION = re.compile(r"(?:static_)?assert\s*\(")
LEAVES = re.compile(r"(?:llvm::)?(?:return|continue|llvm_unreachable|report_?[fF]atal\w*)\b")
_BREAK = re.compile(r"break\s*;")
_FLAG = re.compile(r"(?:const\s++)?bool\s++(?P<name>\w++)\s*+=(?P<condition>[^;]*+)")
_HINT = re.compile(r"\bLLVM_(?:UN)?LIKELY\b")
_OPERATOR = re.compile(r"([=!]=)")
_ENUMERATOR = re.compile(r"(?:\w+::)*?(?P<enum>\w+)::(?P<value>\w+)")
# `isDXIL()`, `isSPIRVLogical()`, `isSPIROrSPIRV()`, or a variable such as `IsDXIL`.
_ARCHITECTURE_TEST = re.compile(r"\bis(?:SPIROr)?(DXIL|SPIRV)\w*(?:\(\))?$", re.IGNORECASE)


class Call(NamedTuple):
    name: str
    # Whether it is called on another object, as in `Builder.CreateAdd()`.
    is_member: bool


@lru_cache(maxsize=4096)
def calls_in(code: str) -> tuple[Call, ...]:
    found = CALL.findall(code)
    return tuple(Call(name, bool(member)) for member, name in found if name not in KEYWORDS)


def reachable_code(
    case: Case,
    known: Known | None = None,
    other_homes: Callable[[str], Sequence[CppFile]] = lambda _: (),
    assume: Callable[[str], Truth] = lambda _: Truth.EITHER,
) -> Iterator[Fragment]:
    """What can run for this case, and then for its helpers, leaving out assertions.

    `other_homes` names the other files in which a called function may be defined.
    `assume` is asked about each part of a condition that `known` does not decide.
    """
    walk = _Walk({**(known or {}), case.enum: case.value}, assume)
    pending: list[tuple[CppFile, Sequence[Statement]]] = [(case.file, case.statements)]
    followed: set[Call] = set()
    for file, statements in pending:
        fragments = [Fragment(file, *span) for span in walk.spans_in(file.code, statements)]
        yield from fragments
        for call in (call for fragment in fragments for call in calls_in(fragment.code)):
            if call in followed or len(pending) > MAX_HELPERS:
                continue
            followed.add(call)
            homes = [] if call.is_member else [file]
            for home in (*homes, *other_homes(call.name)):
                for body in home.function_bodies(call.name):
                    holds_the_case = home is case.file and body.start < case.offset < body.end
                    if not holds_the_case:
                        pending.append((home, [body]))


class _Exit(IntEnum):
    """How far control goes after a statement."""

    NEXT = 0
    BREAK = 1
    RETURN = 2


class _Walk:
    def __init__(self, known: Known, assume: Callable[[str], Truth]) -> None:
        self._assume = assume
        self._known = known
        self._room = MAX_LIVE_STATEMENTS
        self._code = ""
        self._spans: list[Span] = []
        self._end = 0
        # The variables that only give a condition a name, and what we know of each.
        self._flags: dict[str, Truth] = {}

    def spans_in(self, code: str, statements: Sequence[Statement]) -> list[Span]:
        """The simple statements that can run, and the conditions on the way."""
        self._code, self._spans, self._flags = code, [], {}
        self._end = statements[-1].end if statements else 0
        self._run(statements)
        return self._spans

    def _run(self, statements: Sequence[Statement]) -> _Exit:
        for statement in statements:
            exit_ = self._visit(statement)
            if exit_ is not _Exit.NEXT:
                return exit_
        return _Exit.NEXT

    def _visit(self, statement: Statement) -> _Exit:
        match statement.kind:
            case Kind.SIMPLE:
                return self._visit_simple(statement)
            case Kind.BLOCK:
                return self._run(statement.children)
            case Kind.IF:
                return self._visit_if(statement)
            case Kind.SWITCH:
                return self._visit_switch(statement.children[0].children)
            case Kind.LOOP:
                self._run(statement.children)
        return _Exit.NEXT

    def _keep(self, start: int, end: int) -> None:
        self._room -= 1
        if self._room < 0:
            raise UnreadableError(f"a case leads to more than {MAX_LIVE_STATEMENTS:,} statements")
        if not _ASSERTION.match(self._code, start):
            self._spans += parts_that_run(self._code, start, end, self._decide)

    def _visit_simple(self, statement: Statement) -> _Exit:
        self._keep(statement.start, statement.end)
        if flag := _FLAG.match(self._code, statement.start, statement.end):
            self._note_flag(flag["name"], flag["condition"], statement.end)
        if LEAVES.match(self._code, statement.start):
            return _Exit.RETURN
        return _Exit.BREAK if _BREAK.match(self._code, statement.start) else _Exit.NEXT

    def _note_flag(self, name: str, condition: str, end: int) -> None:
        # One that starts as a constant is there to be changed, perhaps through a reference.
        is_fixed = condition.strip() not in CONSTANTS and not re.search(
            rf"\b{name}\s*+[|&^]?=(?!=)", self._code[end : self._end]
        )
        self._flags[name] = self._decide(condition) if is_fixed else Truth.EITHER

    def _visit_if(self, statement: Statement) -> _Exit:
        opening = self._code.index("(", statement.start)
        self._keep(opening, statement.head_end)
        then, otherwise = statement.children[:1], statement.children[1:]
        match self._decide(self._code[opening + 1 : statement.head_end - 1]):
            case Truth.YES:
                return self._run(then)
            case Truth.NO:
                return self._run(otherwise)
        # What follows can run unless both branches leave.
        return min(self._run(then), self._run(otherwise))

    def _visit_switch(self, body: Sequence[Statement]) -> _Exit:
        labels = {index: child for index, child in enumerate(body) if child.kind is Kind.LABEL}
        if not any(label.enum in self._known for label in labels.values()):
            for start, end in zip([0, *labels], [*labels, len(body)], strict=True):
                self._run(body[start:end])
            return _Exit.NEXT
        matching = [
            index
            for index, label in labels.items()
            if label.enum and self._known.get(label.enum) == label.value
        ]
        taken = matching or [index for index, label in labels.items() if label.is_default]
        if taken and self._run(body[taken[0] :]) is _Exit.RETURN:
            return _Exit.RETURN
        return _Exit.NEXT

    def _decide(self, condition: str) -> Truth:
        return decide(_HINT.sub("", condition), self._decide_part)

    def _decide_part(self, written: str) -> Truth:
        part = "".join(written.split())
        if self._flags.get(part, Truth.EITHER) is not Truth.EITHER:
            return self._flags[part]
        match _OPERATOR.split(part):
            case [left, sign, right]:
                equal = self._are_equal(left, right)
                if equal is not Truth.EITHER:
                    return equal if sign == "==" else equal.negated()
                return self._assume(part)
        if "Triple" in self._known and (test := _ARCHITECTURE_TEST.search(part)):
            return Truth.of(test[1].lower() == self._known["Triple"])
        return CONSTANTS.get(part) or self._assume(part)

    def _are_equal(self, left: str, right: str) -> Truth:
        """Takes an enumerator of a known enum to be compared with the value that is known."""
        for side in (right, left):
            enumerator = _ENUMERATOR.fullmatch(side)
            if enumerator and enumerator["enum"] in self._known:
                return Truth.of(self._known[enumerator["enum"]] == enumerator["value"])
        return Truth.EITHER
