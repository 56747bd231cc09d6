"""Parses TableGen values, and the heads and bodies of records."""

import re
from collections.abc import Callable
from typing import NamedTuple

from hlsl_check.source.file import SourceFile
from hlsl_check.source.limits import MAX_NESTING, UnreadableError

# Runs over blanked code, where a code block looks like a string.
_TOKEN = re.compile(r'"[^"]*"|\.\.\.|[!$]?\w+|\S')
_INTEGER = re.compile(r"0x[0-9a-fA-F]{1,16}|0b[01]{1,64}|[0-9]{1,20}")
_ESCAPE = re.compile(r"\\(.)")
# Most values end in one of these, which spares trying each suffix.
_VALUE_ENDS = frozenset(",;>])")
_CONSTANTS = {"true": 1, "false": 0, "?": None}


class Expression(NamedTuple):
    """`kind` is literal, name, list, instance, operator, paste, range, field, index or named."""

    kind: str
    value: str | int | None
    children: tuple[Expression, ...]
    start: int
    end: int


class Assignment(NamedTuple):
    """A `let`, a field, a template argument or a `defvar`; the offsets span all of it."""

    name: str
    expression: Expression | None
    start: int
    end: int


class Definition(NamedTuple):
    """What follows the name of a record, class or multiclass."""

    parameters: tuple[Assignment, ...]
    parents: tuple[Expression, ...]
    fields: tuple[Assignment, ...]
    variables: tuple[Assignment, ...]


class Parser:
    def __init__(self, file: SourceFile, start: int, end: int) -> None:
        self._file = file
        self._tokens = _TOKEN.finditer(file.code, start, end)
        self._depth = 0
        # The next token and its extent. After the last, it is empty.
        self._peek, self._offset, self._peek_end = "", start, start
        # Where the last token taken ends.
        self.end = start
        self._advance()

    def definition(self) -> Definition:
        parameters = self._until(">", self.declaration) if self.accept("<") else []
        parents = self.separated(self._primary) if self.accept(":") else []
        fields: list[Assignment] = []
        variables: list[Assignment] = []
        if self.accept("{"):
            while not self.accept("}"):
                start = self._offset
                if self.accept("assert") or self.accept("dump"):
                    self.separated(self.expression)
                    self.expect(";")
                    continue
                group = variables if self.accept("defvar") else fields
                is_untyped = group is variables or self.accept("let")
                assignment = self.assignment() if is_untyped else self.declaration()
                self.expect(";")
                group.append(assignment._replace(start=start, end=self.end))
        elif self._peek:
            self.expect(";")
        return Definition(tuple(parameters), tuple(parents), tuple(fields), tuple(variables))

    def assignment(self) -> Assignment:
        start, name = self._offset, self._take()
        if self.accept("{"):
            self._until("}", self.expression)
        value = self.expression() if self.accept("=") else None
        return Assignment(name, value, start, self.end)

    def declaration(self) -> Assignment:
        self.accept("field")
        self._type()
        return self.assignment()

    def expression(self, allow_bits: bool = True) -> Expression:
        """In a record's name, `allow_bits` is False, as a brace opens its body."""
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise UnreadableError(f"values nest more than {MAX_NESTING} deep")
        start, value = self._offset, self._primary()
        while self._peek not in _VALUE_ENDS:
            if self.accept("."):
                value = self._node("field", self._take(), [value], start)
            elif self.accept("["):
                value = self._node(
                    "index", None, [value, *self._until("]", self.expression)], start
                )
            elif self.accept("...") or self.accept("-"):
                value = self._node("range", None, [value, self.expression()], start)
            elif self.accept("#") and self._peek not in (":", ";", "{", ""):
                value = self._node("paste", None, [value, self.expression(allow_bits)], start)
            elif allow_bits and self.accept("{"):
                value = self._node(
                    "index", None, [value, *self._until("}", self.expression)], start
                )
            else:
                break
        self._depth -= 1
        return value

    def separated[T](self, parse: Callable[[], T]) -> list[T]:
        items = [parse()]
        while self.accept(","):
            items.append(parse())
        return items

    def accept(self, text: str) -> bool:
        if accepted := self._peek == text:
            self._advance()
        return accepted

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise UnreadableError(f"`{text}` is missing on line {self._file.line_at(self.end)}")

    def _primary(self) -> Expression:
        start, token = self._offset, self._take()
        if token[0] == '"':
            parts = [self._string(start)]
            while self._peek.startswith('"'):
                part_start = self._offset
                self._take()
                parts.append(self._string(part_start))
            return self._node("literal", "".join(parts), [], start)
        if token in _CONSTANTS:
            return self._node("literal", _CONSTANTS[token], [], start)
        if token in ("-", "+") and _INTEGER.fullmatch(self._peek):
            return self._node("literal", _integer(token + self._take()), [], start)
        if _INTEGER.fullmatch(token):
            return self._node("literal", _integer(token), [], start)
        if token in ("[", "{"):
            items = self._until("]" if token == "[" else "}", self.expression)
            if token == "[" and self.accept("<"):
                self._until(">", self._type)
            return self._node("list", None, items, start)
        if token == "(":
            self._skip_dag()
            return self._node("literal", None, [], start)
        if token[0] == "!":
            return self._operator(token[1:], start)
        if not (token[0].isalnum() or token[0] == "_"):
            raise UnreadableError(f"a value is missing on line {self._file.line_at(start)}")
        if self.accept("<"):
            return self._node("instance", token, self._until(">", self._argument), start)
        return self._node("name", token, [], start)

    def _operator(self, name: str, start: int) -> Expression:
        operands = []
        if self.accept("<"):
            operands.append(self._node("literal", self._until(">", self._type)[0], [], start))
        self.expect("(")
        while not self.accept(")"):
            operands.append(self.expression())
            if self._peek != ")" and not self.accept(":"):
                self.expect(",")
        return self._node("operator", name, operands, start)

    def _argument(self) -> Expression:
        value = self.expression()
        if self.accept("="):
            return self._node("named", value.value, [self.expression()], value.start)
        return value

    def _type(self) -> str:
        name, depth = self._take(), 0
        while depth or self._peek == "<":
            token = self._take()
            depth += (token == "<") - (token == ">")
        return name

    def _skip_dag(self) -> None:
        depth = 1
        while depth:
            token = self._take()
            depth += (token == "(") - (token == ")")

    def _string(self, start: int) -> str:
        text = self._file.text[start : self.end]
        if text.startswith("[{"):
            return text[2:-2]
        return _ESCAPE.sub(
            lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], escape[1]), text[1:-1]
        )

    def _until[T](self, closing: str, parse: Callable[[], T]) -> list[T]:
        items = []
        while not self.accept(closing):
            items.append(parse())
            if self._peek != closing:
                self.expect(",")
        return items

    def _node(
        self, kind: str, value: str | int | None, children: list[Expression], start: int
    ) -> Expression:
        return Expression(kind, value, tuple(children), start, self.end)

    def _take(self) -> str:
        token = self._peek
        if not token:
            raise UnreadableError(f"line {self._file.line_at(self.end)} is not finished")
        self._advance()
        return token

    def _advance(self) -> None:
        self.end = self._peek_end
        token = next(self._tokens, None)
        self._peek = token[0] if token else ""
        self._offset, self._peek_end = token.span() if token else (self.end, self.end)


def _integer(text: str) -> int:
    return int(text, 0 if "x" in text or "b" in text else 10)
