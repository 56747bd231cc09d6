"""Cuts the arms that are never taken out of a statement with `condition ? a : b` in it."""

import re
from collections.abc import Callable, Iterator

from hlsl_check.source.conditions import MAX_CONDITION_LENGTH, Truth
from hlsl_check.source.file import Span

_TOKEN = re.compile(
    r"""
      :: | [=!<>]=        # matched only so that their `:` and `=` are passed over
    | \b return \b | [?:,;=]
    | [(){}\[\]]
    """,
    re.VERBOSE,
)
_SEPARATORS = frozenset({"return", "?", ":", ",", ";", "="})
_OPENING = frozenset("({[")
_CLOSING = frozenset(")}]")


def parts_that_run(code: str, start: int, end: int, decide: Callable[[str], Truth]) -> list[Span]:
    if code.find("?", start, end) < 0 or end - start > MAX_CONDITION_LENGTH:
        return [(start, end)]
    parts = []
    for dead_start, dead_end in sorted(_dead_parts(code, start, end, decide)):
        if start < dead_start:
            parts.append((start, dead_start))
        start = max(start, dead_end)
    return [*parts, (start, end)]


def _dead_parts(code: str, start: int, end: int, decide: Callable[[str], Truth]) -> Iterator[Span]:
    """Of each `?:` whose condition is known: all but the arm that is taken."""
    for condition_start, question_mark in _conditions(code, start, end):
        truth = decide(code[condition_start:question_mark])
        if truth is Truth.EITHER:
            continue
        colon = _end_of_arm(code, question_mark + 1, end)
        last = _end_of_arm(code, colon + 1, end)
        taken = (question_mark + 1, colon) if truth is Truth.YES else (colon + 1, last)
        yield condition_start, taken[0]
        yield taken[1], last


def _conditions(code: str, start: int, end: int) -> Iterator[Span]:
    # For the statement and each open bracket: where its current operand starts.
    operand_starts = [start]
    for token in _TOKEN.finditer(code, start, end):
        if token[0] == "?":
            yield operand_starts[-1], token.start()
        if token[0] in _SEPARATORS:
            operand_starts[-1] = token.end()
        elif token[0] in _OPENING:
            operand_starts.append(token.end())
        elif token[0] in _CLOSING and len(operand_starts) > 1:
            operand_starts.pop()


def _end_of_arm(code: str, start: int, end: int) -> int:
    # Both an open bracket and an inner `?` have to be closed before the arm can end.
    depth = 0
    for token in _TOKEN.finditer(code, start, end):
        if token[0] in _OPENING or token[0] == "?":
            depth += 1
        elif token[0] in _CLOSING or token[0] == ":":
            depth -= 1
        if depth < 0 or (depth == 0 and token[0] in (",", ";")):
            return token.start()
    return end
