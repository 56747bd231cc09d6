"""Colours for a terminal. Each only repeats what the text says."""

from collections.abc import Callable

from hlsl_check.model import Severity, State

# From a style's name and some text to the text in that style.
Paint = Callable[[str, str], str]

_RED, _GREEN, _YELLOW, _CYAN, _BOLD, _FAINT = "31", "32", "33", "36", "1", "2"
_CODES = {
    "bold": _BOLD,
    "faint": _FAINT,
    "added": _GREEN,
    "removed": _RED,
    Severity.ERROR: f"{_BOLD};{_RED}",
    Severity.WARNING: f"{_BOLD};{_YELLOW}",
    Severity.NIT: _CYAN,
    State.DONE: _GREEN,
    State.PARTIAL: _YELLOW,
    State.MISSING: _RED,
    State.WRONG: f"{_BOLD};{_RED}",
    State.NOT_NEEDED: _FAINT,
    State.WAIVED: _CYAN,
    State.UNKNOWN: _FAINT,
}


def ansi_colour(style: str, text: str) -> str:
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m"


def no_colour(style: str, text: str) -> str:
    return text
