"""The methods that a lit test calls, each by the type of the object that it is called on."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from hlsl_check.reference.methods import SUBSCRIPT, method_types
from hlsl_check.source.arguments import count_of_items
from hlsl_check.source.file import SourceFile
from hlsl_check.source.limits import UnreadableError, end_of_brackets
from hlsl_check.source.lit import LitTest
from hlsl_check.source.lit_variants import variants_of

_TEMPLATE_ARGUMENTS = r"(?: \s*+ < (?: [^<>;{}]++ | <[^<>;{}]*+> )*+ > )?"
_INDEX = r"\[ (?: [^\[\];]++ | \[[^\[\];]*+\] )*+ \]"
# `RWBuffer<int> Out[4]`, whatever the type is.
_DECLARATION = re.compile(
    rf"""
    \b (?! (?: typedef | using | return | else | const | static | export | in | out | inout ) \b )
    (?P<type> [A-Za-z_]\w*+ ) {_TEMPLATE_ARGUMENTS} [\s&]*+ (?P<name> [A-Za-z_]\w*+ )
    (?P<dimensions> (?: \s*+ {_INDEX} )*+ )
    (?: \s*+ = \s*+ (?P<value> \w++ ) \s*+ ; )?
    """,
    re.VERBOSE,
)
_TYPE = rf"(?: \w++ :: )*+ (?P<type> \w++ ) {_TEMPLATE_ARGUMENTS} \s*+"
_ALIASES = (
    re.compile(rf"typedef \s++ {_TYPE} (?P<alias> \w++ ) \s*+ ;", re.VERBOSE),
    re.compile(rf"using \s++ (?P<alias> \w++ ) \s*+ = \s*+ {_TYPE} ;", re.VERBOSE),
)
# What follows the object's name: `[2].Load<int>(`. The object may be what a function returns.
_USE = re.compile(
    rf"""
    (?: \s*+ \( [^();]*+ \) )?
    (?P<indices> (?: \s*+ {_INDEX} )*+ )
    (?: \s*+ \. \s*+ (?: template \s++ )? (?P<method> \w++ ) {_TEMPLATE_ARGUMENTS} \s*+ (?=\() )?
    """,
    re.VERBOSE,
)
_ONE_INDEX = re.compile(_INDEX, re.VERBOSE)
_WORD = re.compile(r"\w++")


class MethodCall(NamedTuple):
    line: int
    argument_count: int
    # What shows it on that line: `Load`, or the `Out` of `Out[0]`.
    word: str


class _Object(NamedTuple):
    # Where its name stands in its declaration.
    offset: int
    # None if it is no built-in type.
    type_name: str | None
    # Of an array of resources.
    dimensions: int


def method_calls(test: LitTest) -> dict[str, list[MethodCall]]:
    """By `Type::Method`, over all the macros that its RUN lines define."""
    return test.read_with(_calls)


def _calls(test: SourceFile) -> dict[str, list[MethodCall]]:
    assert isinstance(test, LitTest)
    calls: dict[str, dict[MethodCall, None]] = defaultdict(dict)
    if test.path.endswith(".hlsl") and any(word in test.text for word in _telling_words()):
        try:
            for code in variants_of(test):
                for name, call in _calls_in(code):
                    calls[name][call] = None
        except UnreadableError:
            return {}
    return {name: list(found) for name, found in calls.items()}


def _calls_in(code: str) -> Iterator[tuple[str, MethodCall]]:
    objects = _objects_in(code)
    line_at = SourceFile("", code).line_at
    for word in _WORD.finditer(code) if objects else ():
        declared = objects.get(word[0], ())
        # The declaration above is the one in scope, unless a function in between hides the name.
        index = bisect(declared, word.start(), key=lambda each: each.offset)
        if index == 0:
            continue
        offset, type_name, dimensions = declared[index - 1]
        use = _USE.match(code, word.end())
        if not (use and type_name) or offset == word.start():
            continue
        if len(_ONE_INDEX.findall(use["indices"])) > dimensions:
            yield f"{type_name}::{SUBSCRIPT}", MethodCall(line_at(word.start()), 1, word[0])
        elif use["method"]:
            count = count_of_items(code[use.end() + 1 : end_of_brackets(code, use.end()) - 1])
            call = MethodCall(line_at(use.start("method")), count, use["method"])
            yield f"{type_name}::{call.word}", call


def _objects_in(code: str) -> dict[str, list[_Object]]:
    """All declarations of the names that somewhere have a built-in type, in their order."""
    types = dict(method_types())
    aliases = (found for pattern in _ALIASES for found in pattern.finditer(code))
    for found in sorted(aliases, key=re.Match.start):
        if found["type"] in types:
            types[found["alias"]] = types[found["type"]]
    objects: dict[str, list[_Object]] = defaultdict(list)
    for found in _DECLARATION.finditer(code):
        name, type_name = found["name"], types.get(found["type"])
        if found["type"] == "auto" and found["value"] in objects:
            type_name = objects[found["value"]][-1].type_name
        if name not in types and (type_name or name in objects):
            dimensions = len(_ONE_INDEX.findall(found["dimensions"]))
            objects[name].append(_Object(found.start("name"), type_name, dimensions))
    return objects


@cache
def _telling_words() -> list[str]:
    """Each type's name holds one of these, as `RWBuffer` holds `Buffer`."""
    names = method_types()
    return [name for name in names if not any(other in name for other in names if other != name)]
