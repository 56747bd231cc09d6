"""Wording for the rules on links that lead to a sibling."""

from collections.abc import Iterable

from hlsl_check.trace.meaning import how_it_differs
from hlsl_check.trace.wording import listed


def computes(symbol: str, sibling: str | None) -> str:
    """Completes "`llvm.cos`, which"."""
    return how_it_differs(symbol) or f"computes `{sibling}`"


def use_instead(replacements: Iterable[str], otherwise: str) -> str:
    right = listed(replacements, "or")
    return f" Use {right}." if right else f" {otherwise}"
