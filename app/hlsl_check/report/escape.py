"""Keeps text from pull requests, issues and source files as text."""

import re
from itertools import groupby

# Controls, line separators, and the marks that reorder text on screen.
_UNPRINTABLE = re.compile("[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CODE_SPAN = re.compile(r"`([^`]+)`")
# Words that GitHub would turn into a mention, a reference, a link or an emoji.
_ACTIVE_WORD = re.compile(r"@\w|#\d|://|www\.|\bgh-\d|:[\w+-]{1,40}:|\b[0-9a-f]{7,40}\b", re.I)
# An underscore within a word starts no emphasis.
_MARKUP = re.compile(r"[\\`*\[\]~$]|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[-+#=]))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def printable(text: str) -> str:
    """One line that cannot move a terminal's cursor or change its state."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def prose(text: str) -> str:
    """One line of Markdown in which only the text's `code` spans keep their meaning."""
    pieces: list[tuple[bool, str]] = []
    for index, part in enumerate(_CODE_SPAN.split(printable(" ".join(text.split())))):
        if index % 2:
            pieces.append((True, part))
        else:
            words = filter(None, re.split("( )", part))
            pieces += ((bool(_ACTIVE_WORD.search(word)), word) for word in words)
    # Two spans that touch would run their backticks together, so they become one.
    rendered = []
    for is_code, group in groupby(pieces, key=lambda piece: piece[0]):
        joined = "".join(part for _, part in group)
        rendered.append(code(joined) if is_code else _plain(joined))
    return _BLOCK_START.sub(r"\g<0>\\", "".join(rendered))


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text).translate(_ENTITIES)


def code(text: str) -> str:
    """A code span, within which GitHub notifies nobody and links nothing."""
    text = printable(text)
    fence = "`" * (_longest_backtick_run(text) + 1)
    padding = " " if "`" in text or not text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_backtick_run(text) + 1)
    # An empty suggestion deletes its lines; one with an empty line would leave that behind.
    return f"{fence}{language}\n{text}\n{fence}" if text else f"{fence}{language}\n{fence}"


def table_row(*cells: str) -> str:
    """A pipe ends a cell even within a code span, unless it is escaped."""
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _longest_backtick_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
