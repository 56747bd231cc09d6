"""Where reading source stops: at text that is half written, or nested too deep."""

import re

MAX_NESTING = 50

_BRACKET = re.compile(r"[(){}]")


class UnreadableError(Exception):
    """Source that is half written, or beyond a limit. Steps that depend on it are unknown."""


def end_of_brackets(code: str, opening: int) -> int:
    """The offset after the bracket that closes the one at `opening`."""
    depth = 0
    for bracket in _BRACKET.finditer(code, opening):
        depth += 1 if bracket[0] in "({" else -1
        if depth == 0:
            return bracket.end()
        if depth > MAX_NESTING:
            raise UnreadableError(f"brackets nest more than {MAX_NESTING} deep")
    raise UnreadableError("a bracket is never closed")
