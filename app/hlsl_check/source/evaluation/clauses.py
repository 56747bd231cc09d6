"""Parses a simple statement, or the head of an `if`, a `switch` or a `for`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.source.arguments import split_list, trimmed
from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.evaluation.expressions import Expression, Form
from hlsl_check.source.evaluation.parser import parse
from hlsl_check.source.statements import Kind, Statement

# Expressions, or the variables of a declaration, that commas separate.
type Clause = tuple[Expression, ...]

_KEYWORD = re.compile(r"(?:return|break|continue|using|static_assert|\[\[\s*+fallthrough)\b")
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
    r"[\s*&]*+(?P<unpacks>\[\s*+)?(?P<name>\w*+)(?:\[[^\]]*+\]|[^=:({])*+(?P<sign>.?)"
)


class Parsed(NamedTuple):
    # `return`, `break`, `continue`, or empty.
    jump: str = ""
    # A head may have several, between semicolons.
    clauses: tuple[Clause, ...] = ()


def parse_statement(file: CppFile, statement: Statement) -> Parsed:
    """Raises as `parse` does."""
    code, start = file.code, statement.start
    if statement.kind is Kind.SIMPLE:
        keyword, end = _KEYWORD.match(code, start), statement.end - 1
        if keyword is None:
            return Parsed("", (_clause(file, start, end),))
        if keyword[0] not in ("return", "break", "continue"):
            return Parsed()
        result = trimmed(file, keyword.end(), end)
        return Parsed(keyword[0], ((parse(result),),) if result.code else ())
    if statement.kind is Kind.LOOP and not code.startswith("for", start):
        return Parsed()
    start = code.index("(", start) + 1
    head, clauses = code[start : statement.head_end - 1], []
    # The semicolons in a lambda separate no clauses.
    for text in [head] if "{" in head else head.split(";"):
        clauses.append(_clause(file, start, start + len(text)))
        start += len(text) + 1
    return Parsed("", tuple(clauses))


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
    yield Expression(Form.DECLARATION, declarator, found["name"])
