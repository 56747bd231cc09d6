"""Finds a TableGen file's statements without parsing them, and goes on past broken ones."""

import re
from typing import NamedTuple

from hlsl_check.source.file import SourceFile
from hlsl_check.source.limits import MAX_NESTING

_NEXT = re.compile(r"(?:\s++|;|#[^\n]*+)*+(\w+|\S)?")
_DEFINITION = re.compile(r"(?:defm?|class|multiclass)\b")
_RECORD = re.compile(
    r"""
    (?: [^;{}]++ | \{ [^{};]*+ \} (?=\s*[,>\]]) )*+    # the head, whose arguments may hold bits
    (?: ; | \{ (?: [^{}]++ | \{[^{}]*+\} )*+ \} )      # no body, or one in braces
    """,
    re.VERBOSE,
)
_HEAD_ENDS = {
    "let": re.compile(r"[^;]*?\bin\b"),
    "foreach": re.compile(r"[^;]*?\bin\b"),
    "if": re.compile(r"[^;]*?\bthen\b"),
    "multiclass": re.compile(r"[^{;]*+(?=\{)"),
    "defset": re.compile(r"[^{;]*+(?=\{)"),
}
_SIMPLE = re.compile(r"[^;]*+;")
_INCLUDE = re.compile(r'\s*"[^"\n]*"')
_LEAF_ENDS = {
    **dict.fromkeys(("def", "defm", "class"), _RECORD),
    **dict.fromkeys(("defvar", "deftype", "assert", "dump"), _SIMPLE),
    "include": _INCLUDE,
}


class Node(NamedTuple):
    keyword: str
    start: int
    # Of the statement, or of its head if others are nested in it.
    end: int
    children: tuple[Node, ...] = ()
    otherwise: tuple[Node, ...] = ()


class Outline:
    def __init__(self, file: SourceFile) -> None:
        self._code = file.code
        self._offset = 0
        self._limit = 0
        self.is_damaged = False
        self.nodes: list[Node] = []
        while self._peek():
            self.nodes += self._statement(0)

    def _statement(self, depth: int) -> list[Node]:
        keyword = self._peek()
        start = self._offset
        self._offset += len(keyword)
        if self._limit < self._offset:
            self._limit = self._next_definition()
        pattern = _LEAF_ENDS.get(keyword) or _HEAD_ENDS.get(keyword)
        # No statement's head holds a definition, so one that is cut short ends at the next.
        extent = pattern.match(self._code, self._offset, self._limit) if pattern else None
        if extent is None or depth > MAX_NESTING:
            self.is_damaged = True
            self._offset = self._limit
            return []
        self._offset = extent.end()
        if keyword in _LEAF_ENDS:
            return [Node(keyword, start, extent.end())]
        children = self._block(depth + 1)
        if keyword == "if" and self._peek() == "else":
            self._offset += len("else")
            return [Node(keyword, start, extent.end(), children, self._block(depth + 1))]
        return [Node(keyword, start, extent.end(), children)]

    def _block(self, depth: int) -> tuple[Node, ...]:
        if self._peek() != "{":
            return tuple(self._statement(depth))
        self._offset += 1
        nodes: list[Node] = []
        while (token := self._peek()) not in ("}", ""):
            nodes += self._statement(depth)
        self.is_damaged |= not token
        self._offset += len(token)
        return tuple(nodes)

    def _peek(self) -> str:
        """Moves to the next token and returns it; an empty one at the end."""
        token = _NEXT.match(self._code, self._offset)
        if token is None or token[1] is None:
            self._offset = len(self._code)
            return ""
        self._offset = token.start(1)
        return token[1]

    def _next_definition(self) -> int:
        for keyword in _DEFINITION.finditer(self._code, self._offset):
            before = self._code[keyword.start() - 1]
            if not (before.isalnum() or before in "_$!"):
                return keyword.start()
        return len(self._code)
