"""Parses the expressions and declarations that Sema's checks are written in."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from hlsl_check.source.limits import MAX_NESTING, UnreadableError, end_of_brackets

_TEMPLATE_ARGUMENTS = r"< (?: [^<>;=]++ | <[^<>;=]*+> )*+ >"
_DECLARED_TYPE = re.compile(
    rf"""
    \s*+ (?: (?: const | constexpr | static ) \s++ )*+
    (?: (?: (?: unsigned | long | short | int ) \b \s*+ )++
      | (?: \w++ (?: {_TEMPLATE_ARGUMENTS} )? (?: :: )? )++ (?= [\s*&] ) )
    (?! \s*+ && | \s++ [*&] \s )    # not an operator
    (?: [\s*&] | const\b )*+
    (?= \w++ \s*+ (?: [=;,(\[{{] | \Z ) )
    """,
    re.VERBOSE,
)
_TOKEN = re.compile(
    r"""
    \s*+ (?: (?P<number> \d++ ) [uUlL]*+ \b
           | (?P<name> (?: \w++ :: )*+ \w++ ) (?: < (?P<template> [\w\s:*,]++ ) > (?=\() )?
           | (?P<sign> -> | \+\+ | -- | && | \|\| | << | [-+*|&=!<>]= | " [^"]*+ " | \S ) )
    """,
    re.VERBOSE,
)
_LAMBDA_HEAD = re.compile(r"[^\]]*+\]\s*+(?:\((?P<parameters>[^()]*+)\))?[^{;]*+(?=\{)")
# From those that bind least.
_OPERATORS = ("||", "&&", "|", "&", "== !=", "< > <= >=", "<<", "+ -", "* / %")
_STRENGTH = {sign: strength for strength, signs in enumerate(_OPERATORS) for sign in signs.split()}


class Form(Enum):
    NUMBER = auto()
    NAME = auto()
    FIELD = auto()
    CALL = auto()
    # Its first operand is the object.
    METHOD = auto()
    # Its first operand is the function, as in `Checks[I](Type)`.
    CALL_OF_VALUE = auto()
    PREFIX = auto()
    BINARY = auto()
    CHOICE = auto()
    LIST = auto()
    LAMBDA = auto()
    ASSIGNMENT = auto()
    DECLARATION = auto()


class Node(NamedTuple):
    form: Form
    # A name, a number, an operator, or a lambda's parameters.
    text: str
    operands: tuple[Node, ...] = ()
    # A call's template argument, or a lambda's body.
    detail: str = ""


_UNKNOWN = Node(Form.NAME, "")
_ONE = Node(Form.NUMBER, "1")


@lru_cache(maxsize=4096)
def parse(code: str) -> tuple[Node, ...]:
    """An expression, or each variable of a declaration. Raises UnreadableError."""
    declared = _DECLARED_TYPE.match(code)
    parser = _Parser(code, declared.end() if declared else 0)
    read = parser.declarator if declared else parser.expression
    nodes = [read()]
    while parser.takes(","):
        nodes.append(read())
    parser.expect("")
    return tuple(nodes)


class _Parser:
    def __init__(self, code: str, offset: int) -> None:
        self._code = code
        self._depth = 0
        self._move_to(offset)

    def _move_to(self, offset: int) -> None:
        self._token = _TOKEN.match(self._code, offset)
        self._sign = self._token["sign"] if self._token else ""

    def _next(self) -> re.Match[str]:
        if (token := self._token) is None:
            raise UnreadableError("an expression ends too soon")
        self._move_to(token.end())
        return token

    def takes(self, sign: str) -> bool:
        is_next = self._sign == sign
        if is_next and self._token:
            self._next()
        return is_next

    def expect(self, sign: str) -> None:
        if not self.takes(sign):
            raise UnreadableError("an expression is beyond us")

    def declarator(self) -> Node:
        name, value = self._next()[0].strip(), _UNKNOWN
        if self.takes("["):
            self._items("]")
        if self.takes("="):
            value = self.expression()
        elif self._sign in ("(", "{"):
            value = Node(Form.CALL, "", self._items(")" if self._next()["sign"] == "(" else "}"))
        return Node(Form.DECLARATION, name, (value,))

    def expression(self) -> Node:
        node = self._binary(0)
        if self.takes("?"):
            then = self.expression()
            self.expect(":")
            return Node(Form.CHOICE, "", (node, then, self.expression()))
        if self._sign in ("=", "+=", "-=", "*=", "|=", "&="):
            operator = self._next()["sign"][:-1]
            value = self.expression()
            return _assignment(
                node, Node(Form.BINARY, operator, (node, value)) if operator else value
            )
        return node

    def _binary(self, least_strength: int) -> Node:
        node = self._operand()
        while (strength := _STRENGTH.get(self._sign, -1)) >= least_strength:
            node = Node(Form.BINARY, self._next()["sign"], (node, self._binary(strength + 1)))
        return node

    def _operand(self) -> Node:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise UnreadableError(f"an expression nests more than {MAX_NESTING} deep")
        if self._sign in ("++", "--"):
            node = _step(self._next()["sign"], self._operand())
        elif self._sign in ("!", "-", "*", "&"):
            node = Node(Form.PREFIX, self._next()["sign"], (self._operand(),))
        else:
            node = self._with_suffixes(self._primary())
        self._depth -= 1
        return node

    def _with_suffixes(self, node: Node) -> Node:
        while self._sign in (".", "->", "(", "[", "++", "--"):
            sign = self._next()["sign"]
            if sign == "(":
                node = Node(Form.CALL_OF_VALUE, "", (node, *self._items(")")))
            elif sign == "[":
                node = Node(Form.BINARY, "[]", (node, *self._items("]")[:1]))
            elif sign in ("++", "--"):
                # It gives the value from before the step.
                node = Node(Form.BINARY, "-" if sign == "++" else "+", (_step(sign, node), _ONE))
            else:
                member = self._primary()
                form = Form.METHOD if member.form is Form.CALL else Form.FIELD
                node = member._replace(form=form, operands=(node, *member.operands))
        return node

    def _primary(self) -> Node:
        token = self._next()
        if token["number"]:
            return Node(Form.NUMBER, token["number"])
        if token["name"] and self.takes("("):
            return Node(Form.CALL, token["name"], self._items(")"), token["template"] or "")
        if token["name"]:
            return Node(Form.NAME, token["name"])
        if token["sign"] == "(":
            node = self.expression()
            self.expect(")")
            return node
        if token["sign"] == "{":
            return Node(Form.LIST, "", self._items("}"))
        if token["sign"] == "[" and (head := _LAMBDA_HEAD.match(self._code, token.end())):
            end = end_of_brackets(self._code, head.end())
            self._move_to(end)
            return Node(Form.LAMBDA, head["parameters"] or "", (), self._code[head.end() : end])
        if token["sign"].startswith('"'):
            return _UNKNOWN
        raise UnreadableError("an expression is beyond us")

    def _items(self, closing: str) -> tuple[Node, ...]:
        items = []
        while not self.takes(closing):
            items.append(self.expression())
            if self._sign != closing:
                self.expect(",")
        return tuple(items)


def _step(sign: str, variable: Node) -> Node:
    return _assignment(variable, Node(Form.BINARY, sign[0], (variable, _ONE)))


def _assignment(variable: Node, value: Node) -> Node:
    if variable.form is not Form.NAME:
        raise UnreadableError("it assigns to a part of a variable")
    return Node(Form.ASSIGNMENT, variable.text, (value,))
