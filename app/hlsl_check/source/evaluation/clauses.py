"""Parses a simple statement, or the head of an `if`, a `switch` or a `for`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hlsl_check.source.arguments import split_list, trimmed
from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.evaluation.expressions import Expression, Form
from hlsl_check.source.evaluation.parser import parse
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.statements import Kind, Statement

# Expressions, or the variables of a declaration, that commas separate.
type Clause = tuple[Expression, ...]

_JUMP = re.compile(r"(?:return|break|continue)\b")
_IDLE = ("using ", "static_assert", "[[fallthrough", "[[clang::fallthrough")
_DECLARED_TYPE = re.compile(
    r"""
    \s*+ (?: (?: const | constexpr | static | \[\[\w++\]\] ) \s++ )*+
    (?: auto [\s&]*+ (?= \[ )
      | (?: (?: (?: unsigned | signed | long | short | int | char ) \b \s*+ )++
          | (?: \w++ (?: < (?: [^<>;=]++ | <[^<>;=]*+> )*+ > )? (?: :: )? )++ (?= [\s*&] ) )
        (?! \s*+ && \s | \s++ [*&] \s | && )    # not an operator
        (?: [\s*&] | const\b )*+
        (?= \w++ \s*+ (?: [=,(\[{] | :(?!:) | \Z ) ) )
    """,
    re.VERBOSE,
)
_DECLARATOR = re.compile(
    r"[\s*&]*+(?P<unpacks>\[\s*+)?(?P<name>\w*+)(?:\[(?P<length>\w++)\])?"
    r"(?:\[[^\]]*+\]|[^=:({])*+(?P<sign>.?)"
)


class Parsed(NamedTuple):
    # `return`, `break`, `continue`, or empty.
    jump: str = ""
    # What runs first. In `if (int N = f(); N > 1)` that is the declaration.
    steps: Clause = ()
    # What it returns, or what an `if` or a `switch` looks at.
    subject: Expression | None = None
    # The clauses of a `for`.
    head: Sequence[Clause] = ()


def parse_statement(file: CppFile, statement: Statement) -> Parsed:
    """Raises as `parse` does."""
    start, end = statement.start, statement.end - 1
    if statement.kind is Kind.LOOP:
        is_for = file.code.startswith("for", start)
        return Parsed(head=list(_head(file, statement)) if is_for else ())
    if statement.kind is not Kind.SIMPLE:
        if steps := sum(_head(file, statement), ()):
            return Parsed("", steps[:-1], steps[-1])
        raise UnreadableError("a condition is missing")
    if jump := _JUMP.match(file.code, start):
        result = trimmed(file, jump.end(), end)
        return Parsed(jump[0], (), parse(result) if result.code else None)
    return Parsed("", () if file.code.startswith(_IDLE, start) else _clause(file, start, end))


def _head(file: CppFile, statement: Statement) -> Iterator[Clause]:
    start = file.code.index("(", statement.start) + 1
    head = file.code[start : statement.head_end - 1]
    # The semicolons in a lambda separate no clauses.
    for text in [head] if "{" in head else head.split(";"):
        yield _clause(file, start, start + len(text))
        start += len(text) + 1


def _clause(file: CppFile, start: int, end: int) -> Clause:
    if declared := _DECLARED_TYPE.match(file.code, start, end):
        declarators = split_list(file, declared.end(), end)
        return tuple(each for declarator in declarators for each in _declared(declarator))
    return tuple(map(parse, split_list(file, start, end)))


def _declared(declarator: Fragment) -> Iterator[Expression]:
    file, start, end = declarator
    found = _DECLARATOR.match(file.code, start, end)
    assert found, "all its parts are optional"
    if found["sign"] in ("=", ":"):
        form = Form.DECLARATION if found["sign"] == "=" else Form.EACH
        form = Form.UNPACKING if found["unpacks"] else form
        yield Expression(form, declarator, found["name"], (), (trimmed(file, found.end(), end),))
        return
    if found["sign"]:
        # A constructor is one more function that we cannot read.
        yield parse(declarator)
    length = (parse(Fragment(file, *found.span("length"))),) if found["length"] else ()
    yield Expression(Form.DECLARATION, declarator, found["name"], () if found["sign"] else length)
