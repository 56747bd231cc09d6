"""Compares two lists of lines."""

from collections import Counter
from difflib import SequenceMatcher

# difflib can take cubic time, so it only gets pieces whose lengths multiply to at most this.
MAX_COMPARISONS = 250_000


def mark_differences(old: list[str], new: list[str]) -> list[str]:
    """All the lines of both sides, each behind ` `, `+` or `-`."""
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    middle = _mark_middle(old[head : len(old) - tail], new[head : len(new) - tail])
    return _marked(" ", old[:head]) + middle + _marked(" ", old[len(old) - tail :])


def _mark_middle(old: list[str], new: list[str]) -> list[str]:
    if len(old) * len(new) <= MAX_COMPARISONS:
        return _mark_with_difflib(old, new)
    anchor = _central_anchor(old, new)
    if anchor is None:
        return _marked("-", old) + _marked("+", new)
    in_old, in_new = anchor
    above = mark_differences(old[:in_old], new[:in_new])
    return above + mark_differences(old[in_old:], new[in_new:])


def _central_anchor(old: list[str], new: list[str]) -> tuple[int, int] | None:
    """Where a line near the middle, which each side has just once, is on both sides."""
    old_counts, new_counts = Counter(old), Counter(new)
    in_new = {line: index for index, line in enumerate(new) if new_counts[line] == 1}
    anchors = [
        (index, in_new[line])
        for index, line in enumerate(old)
        if old_counts[line] == 1 and line in in_new
    ]
    third = len(anchors) // 3
    # A line with a typical shift is unlikely to be one that was moved.
    by_shift = sorted(anchors[third : len(anchors) - third], key=lambda pair: pair[1] - pair[0])
    return by_shift[len(by_shift) // 2] if by_shift else None


def _mark_with_difflib(old: list[str], new: list[str]) -> list[str]:
    lines = []
    for kind, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes():
        if kind == "equal":
            lines += _marked(" ", old[old_from:old_to])
        else:
            lines += _marked("-", old[old_from:old_to]) + _marked("+", new[new_from:new_to])
    return lines


def _common_length(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(old), len(new)))


def _marked(marker: str, lines: list[str]) -> list[str]:
    return [marker + line for line in lines]
