"""Splits a C++ expression at its outermost operator. The parts are split when they are needed."""

import re
from enum import Enum, auto
from typing import NamedTuple

from hlsl_check.source.arguments import split_list, trimmed
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.limits import UnreadableError, end_of_brackets

# Each link of a chain of calls reads all that stands before it.
MAX_EXPRESSION_LENGTH = 5000

_OPENING = re.compile(r"[({]|\[[^\[\]]*+\]|(?<=\w)<[^<>();|&?=]*+>(?=\s*+[({:\w&*])")
_ASSIGNMENT = re.compile(r"(?<![=!<>])(?:[-+*/%|&^]|<<|>>)?=(?!=)")
_TERNARY = re.compile(r"\?|(?<!:):(?!:)")
# From the loosest to the tightest.
_BINARY = [
    re.compile(pattern)
    for pattern in (
        r"\|\|",
        r"&&",
        r"\|",
        r"\^|(?<=[\w)]) *+&",
        r"[=!]=",
        r"(?<![-<>])[<>]=?(?![<>])",
        r"<<|>>|[+/%]|(?<=[\w)])\s*+(?:\*|-(?!>))",
    )
]
_ANY_OPERATOR = re.compile(r"[=?|&^<+/%*]|-(?!>)|(?<!-)>")
_NAME = re.compile(r"[\w:]++")
_LAST_NAME = re.compile(
    r"(?:(?P<member>\.|->)\s*+)?(?<!\w)(?P<name>\w++)\s*+(?P<template><\s*+>)?\s*+\Z"
)
_CAST = re.compile(r"static_cast|unsigned|u?int(?:32_t|64_t)?|move|forward")


class Form(Enum):
    # `word` is a name, an enumerator or a number, and so is the one part.
    WORD = auto()
    # `word` is the operator. `?` has three parts, `!` one and the others two.
    OPERATION = auto()
    # The target and the value. `word` is `=`, or an operator such as `|=`.
    ASSIGNMENT = auto()
    # `word` is the function, and the parts are its arguments.
    CALL = auto()
    # `word` is the field of `receiver`.
    FIELD = auto()
    LIST = auto()
    # The parameters, then the body.
    LAMBDA = auto()
    OTHER = auto()


class Expression(NamedTuple):
    form: Form
    word: str = ""
    parts: tuple[Fragment, ...] = ()
    # What stands before the `.` or `->`.
    receiver: Fragment | None = None
    template_arguments: tuple[Fragment, ...] = ()


def split_expression(fragment: Fragment) -> Expression:
    """Brackets and casts around it are left out. Raises UnreadableError."""
    if _NAME.fullmatch(fragment.code):
        return Expression(Form.WORD, fragment.code, (fragment,))
    if len(fragment.code) > MAX_EXPRESSION_LENGTH:
        raise UnreadableError(f"an expression has more than {MAX_EXPRESSION_LENGTH:,} characters")
    outline = _outline(fragment.code)
    is_lambda = outline.startswith("[") and outline.endswith("}")
    has_operator = not is_lambda and _ANY_OPERATOR.search(outline)
    if has_operator and (operation := _operation(fragment, outline)):
        return operation
    if outline.startswith("!"):
        return Expression(Form.OPERATION, "!", (_part(fragment, 1),))
    if is_lambda:
        opening, body = outline.find("("), outline.rindex("{")
        parameters = _items(fragment, opening, outline.find(")")) if opening >= 0 else ()
        return Expression(Form.LAMBDA, parts=(*parameters, _part(fragment, body)))
    if outline.startswith("{"):
        return Expression(Form.LIST, parts=_items(fragment, 0, len(outline) - 1))
    if outline.startswith("("):
        # In brackets, or after a cast in the style of C.
        rest = _part(fragment, outline.index(")") + 1)
        if not rest.code or rest.code[0].isalpha():
            return split_expression(rest if rest.code else _part(fragment, 1, len(outline) - 1))
    return _call_or_field(fragment, outline)


def _outline(code: str) -> str:
    """The code, at the same offsets, with blanks for all that is in brackets."""
    pieces, offset = [], 0
    while found := _OPENING.search(code, offset):
        end = end_of_brackets(code, found.start()) if found[0] in "({" else found.end()
        pieces += [code[offset : found.start() + 1], " " * (end - found.start() - 2), code[end - 1]]
        offset = end
    return "".join([*pieces, code[offset:]])


def _operation(fragment: Fragment, outline: str) -> Expression | None:
    # A template's brackets compare nothing.
    outline = re.sub(r"< *+>", lambda brackets: "_" * len(brackets[0]), outline)
    question = outline.find("?")
    found = _ASSIGNMENT.search(outline, 0, question if question >= 0 else len(outline))
    form = Form.ASSIGNMENT if found else Form.OPERATION
    if not found and question >= 0:
        depth = 0
        for token in _TERNARY.finditer(outline):
            depth += 1 if token[0] == "?" else -1
            if depth == 0:
                spans = (0, question), (question + 1, token.start()), (token.end(), None)
                return Expression(form, "?", tuple(_part(fragment, *span) for span in spans))
    found = found or next(filter(None, (each.search(outline) for each in _BINARY)), None)
    if found is None:
        return None
    parts = _part(fragment, 0, found.start()), _part(fragment, found.end())
    return Expression(form, found[0].strip(), parts)


def _call_or_field(fragment: Fragment, outline: str) -> Expression:
    opening = outline.rfind("(") if outline.endswith(")") else len(outline)
    callee = _LAST_NAME.search(outline, 0, opening)
    if callee is None:
        return Expression(Form.OTHER)
    receiver = _part(fragment, 0, callee.start()) if callee["member"] else None
    if opening == len(outline):
        return Expression(Form.FIELD if receiver else Form.OTHER, callee["name"], (), receiver)
    arguments = _items(fragment, opening, len(outline) - 1)
    if len(arguments) == 1 and _CAST.fullmatch(callee["name"]):
        return split_expression(arguments[0])
    start, end = callee.span("template")
    template = _items(fragment, start, end - 1) if callee["template"] else ()
    is_own = receiver is None or receiver.code == "this"
    return Expression(Form.CALL, callee["name"], arguments, None if is_own else receiver, template)


def _part(fragment: Fragment, start: int, end: int | None = None) -> Fragment:
    file_end = fragment.end if end is None else fragment.start + end
    return trimmed(fragment.file, fragment.start + start, file_end)


def _items(fragment: Fragment, opening: int, closing: int) -> tuple[Fragment, ...]:
    return split_list(fragment.file, fragment.start + opening + 1, fragment.start + closing)
