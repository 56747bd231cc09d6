"""Decides conditions made of `||`, `&&`, `!` and brackets, when only some parts are known."""

import operator
import re
from collections.abc import Callable, Collection
from enum import Enum, auto

from hlsl_check.source.limits import MAX_NESTING, UnreadableError, end_of_brackets

# A longer one could be either.
MAX_CONDITION_LENGTH = 5000

_OPERATOR_OR_BRACKET = re.compile(r"\|\||&&|[()]")


class Truth(Enum):
    YES = auto()
    NO = auto()
    EITHER = auto()

    @classmethod
    def of(cls, holds: bool) -> Truth:
        return cls.YES if holds else cls.NO

    def negated(self) -> Truth:
        if self is Truth.EITHER:
            return self
        return Truth.of(self is Truth.NO)


CONSTANTS = {"true": Truth.YES, "1": Truth.YES, "false": Truth.NO, "0": Truth.NO}
COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def any_of(truths: Collection[Truth]) -> Truth:
    if Truth.YES in truths:
        return Truth.YES
    return Truth.EITHER if Truth.EITHER in truths else Truth.NO


def all_of(truths: Collection[Truth]) -> Truth:
    if Truth.NO in truths:
        return Truth.NO
    return Truth.EITHER if Truth.EITHER in truths else Truth.YES


def decide(condition: str, decide_part: Callable[[str], Truth], depth: int = 0) -> Truth:
    """`decide_part` is asked about each part that has no operator, such as `T.isDXIL()`."""

    def decide_inner(inner: str) -> Truth:
        return decide(inner, decide_part, depth + 1)

    condition = condition.strip()
    if depth > MAX_NESTING or len(condition) > MAX_CONDITION_LENGTH:
        return Truth.EITHER
    alternatives = _operands(condition, "||")
    if len(alternatives) > 1:
        return any_of([decide_inner(each) for each in alternatives])
    requirements = _operands(condition, "&&")
    if len(requirements) > 1:
        return all_of([decide_inner(each) for each in requirements])
    if condition.startswith("!"):
        return decide_inner(condition[1:]).negated()
    try:
        is_bracketed = condition.startswith("(") and end_of_brackets(condition, 0) == len(condition)
    except UnreadableError:
        return Truth.EITHER
    if is_bracketed:
        return decide_inner(condition[1:-1])
    return decide_part(condition)


def _operands(condition: str, operator: str) -> list[str]:
    """Splits at the operator, but not inside brackets."""
    if operator not in condition:
        return [condition]
    operands, start, depth = [], 0, 0
    for token in _OPERATOR_OR_BRACKET.finditer(condition):
        if token[0] == "(":
            depth += 1
        elif token[0] == ")":
            depth -= 1
        elif token[0] == operator and depth == 0:
            operands.append(condition[start : token.start()])
            start = token.end()
    return [*operands, condition[start:]]
