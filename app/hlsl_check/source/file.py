"""A source file, with its comments and strings told apart from its code."""

import re
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from hlsl_check.model import Evidence

MAX_NESTING = 50
_BLOCK = 1024

_COMMENT = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_STRING = r'"(?:[^"\\\n]++|\\(?s:.))*+"?'
_CPP_NOISE = re.compile(rf"{_COMMENT}|{_STRING}|'(?:[^'\\\n]|\\.)'")
_TABLEGEN_NOISE = re.compile(rf"{_COMMENT}|{_STRING}|\[\{{(?s:.*?)(?:\}}\]|\Z)")
_CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*(if\w*|else|elif|endif)\b(.*)", re.MULTILINE)
_DISABLING = re.compile(r"#[ \t]*+if[ \t]++0")
_BRACKET = re.compile(r"[(){}]")


class UnreadableError(Exception):
    """Source that is half written, or beyond a limit. Steps that depend on it are unknown."""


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


class SourceFile:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text

    @cached_property
    def code(self) -> str:
        """The text, at the same offsets, with comments and the insides of strings blanked."""
        noise = _TABLEGEN_NOISE if self.path.endswith(".td") else _CPP_NOISE
        code = noise.sub(_blank_noise, self.text)
        return _blank_disabled(code) if self.may_disable_code else code

    @property
    def may_disable_code(self) -> bool:
        return bool(_DISABLING.search(self.text))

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

    def site(self, symbol: str, offset: int, extent: tuple[int, int] | None = None) -> Site:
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


def blank(text: str) -> str:
    if "\n" not in text:
        return " " * len(text)
    return "\n".join([" " * len(line) for line in text.split("\n")])


def _blank_noise(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] == "/" or len(text) < 2:
        return blank(text)
    return f'"{blank(text[1:-1])}"'


def _blank_disabled(code: str) -> str:
    """Blanks what `#if 0` turns off."""
    pieces, kept_from, disabled_from, depth = [], 0, 0, 0
    for directive in _CONDITIONAL.finditer(code):
        if depth == 0:
            if directive[1] == "if" and directive[2].strip() == "0":
                disabled_from, depth = directive.end(), 1
        elif directive[1].startswith("if"):
            depth += 1
        elif directive[1] == "endif" or depth == 1:
            depth -= 1
            if depth == 0:
                pieces += [
                    code[kept_from:disabled_from],
                    blank(code[disabled_from : directive.start()]),
                ]
                kept_from = directive.start()
    return "".join(pieces) + code[kept_from:]
