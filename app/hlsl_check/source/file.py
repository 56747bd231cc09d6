"""A source file, with its comments and strings told apart from its code."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from hlsl_check.model import Edit, Evidence
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.preprocessor import Stretch, has_conditions, never_compiled

# From one offset up to another.
Span = tuple[int, int]

_BLOCK = 1024

_COMMENT = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_STRING = r'"(?:[^"\\\n]++|\\(?s:.))*+"?'
_CHARACTER = r"'(?:[^'\\\n]|\\.)'"
_CODE_BLOCK = r"\[\{(?s:.*?)(?:\}\]|\Z)"
_STRING_BREAK = re.compile(r'"[ \t]*+\n\s*+"')
_CPP_NOISE = re.compile(f"{_COMMENT}|{_STRING}|{_CHARACTER}")
_TABLEGEN_NOISE = re.compile(f"{_COMMENT}|{_STRING}|{_CODE_BLOCK}")


class Site(NamedTuple):
    """Where a symbol is defined or used."""

    path: str
    line: int
    symbol: str
    # The whole record, case or declaration around it.
    first_line: int
    last_line: int

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.path, self.line, self.symbol)

    @property
    def lines(self) -> range:
        return range(self.first_line, self.last_line + 1)


class SourceFile:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self._readings: dict[object, Any] = {}

    def read_with[T](self, reader: Callable[[SourceFile], T]) -> T:
        """Each reader runs once, though the base and the head of a change may share the file."""
        if reader not in self._readings:
            self._readings[reader] = reader(self)
        reading: T = self._readings[reader]
        return reading

    @cached_property
    def code(self) -> str:
        """The text, at the same offsets, with blanks for all that the compiler does not read.

        That is comments, the insides of strings, and what a condition such as `#if 0` turns off.
        """
        code = self._without_noise
        pieces, kept_from = [], 0
        for start, end, _ in self.turned_off:
            pieces += [code[kept_from:start], blank(code[start:end])]
            kept_from = end
        return "".join([*pieces, code[kept_from:]])

    @cached_property
    def turned_off(self) -> list[Stretch]:
        """What no build compiles."""
        code = self._without_noise
        try:
            return never_compiled(code, self.text) if has_conditions(code) else []
        except UnreadableError:
            return []

    @cached_property
    def _without_noise(self) -> str:
        noise = _TABLEGEN_NOISE if self.path.endswith(".td") else _CPP_NOISE
        return noise.sub(_blank_noise, self.text)

    @cached_property
    def is_balanced(self) -> bool:
        return all(self.code.count(left) == self.code.count(right) for left, right in ("{}", "()"))

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self.lines], initial=0))

    @cached_property
    def _block_lines(self) -> list[int]:
        """The line at the start of each block. That is far less work than finding every line."""
        starts = range(0, len(self.text) + 1, _BLOCK)
        return list(
            accumulate([self.text.count("\n", at, at + _BLOCK) for at in starts], initial=1)
        )

    def line_at(self, offset: int) -> int:
        block, rest = divmod(offset, _BLOCK)
        return self._block_lines[block] + self.text.count("\n", offset - rest, offset)

    def offset_of(self, line: int) -> int:
        return self._line_starts[line - 1]

    def code_on(self, line: int) -> str:
        return self.code[self.offset_of(line) : self.offset_of(line + 1)].strip()

    def edit(self, start: int, end: int, text: str) -> Edit:
        return Edit(self.path, start, end, text)

    def edit_lines(self, line: int, count: int, text: str) -> Edit:
        """Puts whole lines before that line, in place of `count` others."""
        start, end = (min(self.offset_of(each), len(self.text)) for each in (line, line + count))
        return self.edit(start, end, f"{text}\n")

    def site(self, symbol: str, offset: int, extent: Span | None = None) -> Site:
        line = self.line_at(offset)
        if extent is None:
            return Site(self.path, line, symbol, line, line)
        return Site(self.path, line, symbol, self.line_at(extent[0]), self.line_at(extent[1] - 1))

    def find_string(self, value: str, start: int = 0, end: int | None = None) -> int | None:
        """The offset of a string literal with this value, outside comments."""
        while (start := self.text.find(f'"{value}"', start, end)) >= 0:
            if self.code[start] == '"':
                return start
            start += 1
        return None


def join_strings(text: str) -> str:
    """Undoes the break that a formatter makes in a long string."""
    return _STRING_BREAK.sub("", text)


def blank(text: str) -> str:
    if "\n" not in text:
        return " " * len(text)
    return "\n".join([" " * len(line) for line in text.split("\n")])


def _blank_noise(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] == "/" or len(text) < 2:
        return blank(text)
    return f'"{blank(text[1:-1])}"'
