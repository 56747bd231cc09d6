"""The calls in a piece of C++, with their arguments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.source.cpp import KEYWORDS, CppFile, Fragment
from hlsl_check.source.execution import CALL
from hlsl_check.source.limits import end_of_brackets

_LIST_TOKEN = re.compile(
    r"""
      (?<=\w) < [^<>();]*+ > (?= \s*+ [({:\w&*] )    # a template's commas separate nothing
    | \[ [^\[\]]*+ \]                                # nor do those of a lambda's captures
    | [,({]
    """,
    re.VERBOSE,
)


class Invocation(NamedTuple):
    """One call as it is written."""

    name: str
    # Whether it is called on another object, as in `Builder.CreateAdd()`.
    is_member: bool
    template_arguments: tuple[Fragment, ...]
    arguments: tuple[Fragment, ...]
    # From the name to the closing bracket.
    whole: Fragment


def invocations_in(fragment: Fragment) -> Iterator[Invocation]:
    """Outer calls come before those in their arguments. Raises UnreadableError."""
    file = fragment.file
    for call in CALL.finditer(file.code, fragment.start, fragment.end):
        if call["name"] in KEYWORDS:
            continue
        end = end_of_brackets(file.code, call.end() - 1)
        angle = file.code.find("<", call.end("name"), call.end())
        closing_angle = file.code.rfind(">", call.end("name"), call.end())
        yield Invocation(
            call["name"],
            bool(call["member"]),
            split_list(file, angle + 1, closing_angle) if angle >= 0 else (),
            split_list(file, call.end(), end - 1),
            Fragment(file, call.start("name"), end),
        )


def split_list(file: CppFile, start: int, end: int) -> tuple[Fragment, ...]:
    """The items between two brackets, without the space and comments around them."""
    items, offset = [], start
    while token := _LIST_TOKEN.search(file.code, offset, end):
        offset = token.end()
        if token[0] == ",":
            items.append(trimmed(file, start, token.start()))
            start = offset
        elif token[0] in "({":
            offset = end_of_brackets(file.code, token.start())
    items.append(trimmed(file, start, end))
    return tuple(item for item in items if item.start < item.end)


def count_of_items(code: str) -> int:
    return len(split_list(CppFile("", code), 0, len(code)))


def trimmed(file: CppFile, start: int, end: int) -> Fragment:
    """That stretch, without the space and comments around it."""
    code = file.code[start:end]
    start += len(code) - len(code.lstrip())
    return Fragment(file, start, start + len(code.strip()))
