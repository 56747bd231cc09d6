"""Parses C++ expressions by recursive descent."""

import re

from hlsl_check.source.arguments import split_list, trimmed
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.evaluation.expressions import Expression, Form
from hlsl_check.source.limits import UnreadableError, end_of_brackets

MAX_EXPRESSION_LENGTH = 5000

_IN_ANGLES = r"(?: [^<>();|&?=]++ | <[^<>();|&?=]*+> )*+"
_TOKEN = re.compile(
    rf"""
    \s*+ ( (?P<word> (?: \w++ | ::\s*+ | (?<=\w) <{_IN_ANGLES}> (?=::) )++ | (?: \s*+ "[^"]*+" )++ )
           (?: < (?P<template> {_IN_ANGLES} ) > (?= \s*+ [({{] ) )?
         | (?P<sign> -> | \+\+ | -- | && | \|\| | (?: << | >> | [-+*/%|&^=!<>] ) =? | \S ) )
    """,
    re.VERBOSE,
)
# Both start after the opening bracket.
_CAST = re.compile(r"(?P<type>[\w\s:*&]++)\)(?=\s*+[\w(])")
_LAMBDA_HEAD = re.compile(
    r"[^\]]*+\]\s*+(?:\((?P<parameters>(?:[^()]++|\([^()]*+\))*+)\))?[^{;]*+(?=\{)"
)
# From those that bind least.
_OPERATORS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_STRENGTH = {sign: strength for strength, signs in enumerate(_OPERATORS) for sign in signs.split()}


def parse(fragment: Fragment) -> Expression:
    """Each is parsed once. Raises UnreadableError if it is too long, and RecursionError."""
    parsed = fragment.file.read_with(_parsed_so_far)
    if fragment not in parsed:
        parsed[fragment] = _parse(fragment)
    return parsed[fragment]


def _parsed_so_far(_: object) -> dict[Fragment, Expression]:
    return {}


def _parse(fragment: Fragment) -> Expression:
    code = fragment.code
    if code.isidentifier():
        return Expression(Form.WORD, fragment, code)
    if len(code) > MAX_EXPRESSION_LENGTH:
        raise UnreadableError(f"an expression has more than {MAX_EXPRESSION_LENGTH:,} characters")
    try:
        return _Parser(fragment).expression_before("")
    except UnreadableError:
        return Expression(Form.OTHER, fragment)


class _Parser:
    def __init__(self, fragment: Fragment) -> None:
        self._file, start, self._end = fragment
        self._code = self._file.code
        self._move_to(start)

    def _move_to(self, offset: int) -> None:
        self._offset = offset
        token = self._token = _TOKEN.match(self._code, offset, self._end)
        # Of the next token. The sign is None for a word, and empty at the end.
        self._sign, self._start = (token["sign"], token.start(1)) if token else ("", offset)

    def _next(self) -> re.Match[str]:
        if (token := self._token) is None:
            raise UnreadableError("an expression ends too soon")
        self._move_to(token.end())
        return token

    def _since(self, start: int) -> Fragment:
        return Fragment(self._file, start, self._offset)

    def _list(self) -> tuple[Fragment, ...]:
        """The items in the brackets that open next."""
        opening = self._start
        self._move_to(end_of_brackets(self._code, opening))
        return split_list(self._file, opening + 1, self._offset - 1)

    def expression_before(self, sign: str) -> Expression:
        expression = self._expression()
        if self._sign != sign:
            raise UnreadableError("an expression is beyond us")
        if sign:
            self._next()
        return expression

    def _expression(self) -> Expression:
        start, first = self._start, self._binary(0)
        if self._sign == "?":
            self._next()
            operands = first, self.expression_before(":"), self._expression()
            return Expression(Form.CHOICE, self._since(start), "", operands)
        if self._sign and self._sign.endswith("="):
            operator = self._sign[:-1]
            value = trimmed(self._file, self._start + len(self._sign), self._end)
            self._move_to(self._end)
            return Expression(Form.ASSIGNMENT, self._since(start), operator, (first,), (value,))
        return first

    def _binary(self, least_strength: int) -> Expression:
        start, left = self._start, self._prefixed()
        while (strength := _STRENGTH.get(self._sign, -1)) >= least_strength:
            sign, right = self._next()["sign"], self._binary(strength + 1)
            left = Expression(Form.BINARY, self._since(start), sign, (left, right))
        return left

    def _prefixed(self) -> Expression:
        start = self._start
        if self._sign in ("!", "~", "-", "+", "*", "&", "++", "--"):
            form, word = Form.PREFIX, self._next()["sign"]
        elif self._sign == "(" and (cast := _CAST.match(self._code, start + 1, self._end)):
            form, word = Form.CAST, cast["type"]
            self._move_to(cast.end())
        else:
            return self._suffixed()
        operand = self._prefixed()
        return Expression(form, self._since(start), word, (operand,))

    def _suffixed(self) -> Expression:
        start = self._start
        left = self._bracketed() if self._sign else self._named(start)
        while (sign := self._sign) in (".", "->", "(", "[", "++", "--"):
            if sign == "(":
                arguments = self._list()
                left = Expression(Form.CALL_OF_VALUE, self._since(start), "", (left,), arguments)
                continue
            self._next()
            if sign == "[":
                index = self.expression_before("]")
                left = Expression(Form.BINARY, self._since(start), "[]", (left, index))
            elif sign in ("++", "--"):
                left = Expression(Form.SUFFIX, self._since(start), sign, (left,))
            else:
                left = self._named(start, () if left.word == "this" else (left,))
        return left

    def _named(self, start: int, receiver: tuple[Expression, ...] = ()) -> Expression:
        """A word, a field or a call."""
        token = self._next()
        if not token["word"]:
            raise UnreadableError("a name is missing")
        word = "".join(token["word"].split())
        if self._sign in ("(", "{"):
            name, arguments = word.rpartition("::")[2], self._list()
            template = split_list(self._file, *token.span("template")) if token["template"] else ()
            return Expression(Form.CALL, self._since(start), name, receiver, arguments, template)
        if receiver:
            return Expression(Form.FIELD, self._since(start), word, receiver)
        if word[0].isdigit():
            return _number(self._since(start))
        return Expression(Form.OTHER if "<" in word else Form.WORD, self._since(start), word)

    def _bracketed(self) -> Expression:
        start, sign = self._start, self._sign
        if sign == "{":
            items = self._list()
            return Expression(Form.LIST, self._since(start), arguments=items)
        if sign == "(" and len(items := self._list()) == 1:
            return parse(items[0])
        if sign == "[" and (head := _LAMBDA_HEAD.match(self._code, start + 1, self._end)):
            items = split_list(self._file, *head.span("parameters")) if head["parameters"] else ()
            self._move_to(end_of_brackets(self._code, head.end()))
            body = self._since(head.end())
            return Expression(Form.LAMBDA, self._since(start), arguments=(*items, body))
        raise UnreadableError("an expression is beyond us")


def _number(written: Fragment) -> Expression:
    try:
        return Expression(Form.NUMBER, written, str(int(written.code.rstrip("uUlL")[:20], 0)))
    except ValueError:
        # Octal, or a float. Like a name that is no variable, it may have any value.
        return Expression(Form.WORD, written, written.code)
