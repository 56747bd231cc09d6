"""Decides C conditions of which only some parts are known."""

import re
from collections.abc import Callable

from hlsl_check.source.file import MAX_NESTING, end_of_brackets

# None means that it could be either.
Truth = bool | None

# A longer one could be either.
MAX_CONDITION_LENGTH = 5000

_OPERATOR_OR_BRACKET = re.compile(r"\|\||&&|[()]")


def decide(condition: str, decide_atom: Callable[[str], Truth], depth: int = 0) -> Truth:
    condition = condition.strip()
    if depth > MAX_NESTING or len(condition) > MAX_CONDITION_LENGTH:
        return None
    for operator, deciding in (("||", True), ("&&", False)):
        operands = _split(condition, operator)
        if len(operands) > 1:
            truths = [decide(operand, decide_atom, depth + 1) for operand in operands]
            return deciding if deciding in truths else None if None in truths else not deciding
    if condition.startswith("!"):
        truth = decide(condition[1:], decide_atom, depth + 1)
        return None if truth is None else not truth
    if condition.startswith("(") and end_of_brackets(condition, 0) == len(condition):
        return decide(condition[1:-1], decide_atom, depth + 1)
    return decide_atom(condition)


def _split(condition: str, operator: str) -> list[str]:
    if operator not in condition:
        return [condition]
    operands, start, depth = [], 0, 0
    for token in _OPERATOR_OR_BRACKET.finditer(condition):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 0 and token[0] == operator:
            operands.append(condition[start : token.start()])
            start = token.end()
    return [*operands, condition[start:]]
