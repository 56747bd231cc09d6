"""The types in a written signature, for each element type that its `enable_if` lets through."""

import re
from functools import lru_cache, partial

from hlsl_check.source.conditions import Truth, decide
from hlsl_check.source.overloads.types import ELEMENTS, Type, read_type

Signature = tuple[Type | None, tuple[Type | None, ...]]

_TYPE_PARAMETER = re.compile(r"\b(?:typename|class)\b\s*(\w*)")
_ENABLE_IF = re.compile(r"(?:\w+::)*enable_if_t\s*<(.*)>", re.DOTALL)
_IS_SAME = re.compile(r"(?:\w+::)*is_same<\s*(\w+),\s*(\w+)\s*>::value")
_PARAMETER = re.compile(
    r"""
    (?:const\s+)? (?: (in|out|inout) \s+ )? (?:const\s+)?
    ( [\w:]++ (?: \s* <.*> )? )    # the type
    \s*+ (?!int\b) \w*+            # the name, which is not the end of `unsigned int`
    """,
    re.DOTALL | re.VERBOSE,
)
_PUNCTUATION = re.compile(r"[<>(),]")


# Many functions have the same list of overloads.
@lru_cache(maxsize=1024)
def read_signatures(template: str, result: str, parameters: str) -> list[Signature]:
    generics = _TYPE_PARAMETER.findall(template)
    # How several type parameters go together, in a condition or in the result, is beyond us.
    sole = generics if len(generics) == 1 else []
    elements: list[str] = []
    if enable_if := _ENABLE_IF.fullmatch(result):
        condition, result = [*_split(enable_if[1]), "void"][:2]
        allowed = _allowed_elements(condition, sole[0]) if sole else None
        generics, elements = ([], []) if allowed is None else (generics, allowed)
    texts = [] if parameters.strip() in ("", "void") else _split(parameters)
    result_type = read_type(result, generics if sole else [])
    types = [result_type, *(_read_parameter(text, generics) for text in texts)]
    instances = [
        [each._replace(element=element) if each and each.is_generic else each for each in types]
        for element in elements
    ]
    return [(each[0], tuple(each[1:])) for each in instances or [types]]


def _read_parameter(text: str, generics: list[str]) -> Type | None:
    parameter = _PARAMETER.fullmatch(text.strip())
    if not parameter or not (found := read_type(parameter[2], generics)):
        return None
    return found._replace(direction=parameter[1] or "in")


def _allowed_elements(condition: str, generic: str) -> list[str] | None:
    """Empty if the condition is not a list of types, and None if we cannot tell."""
    if decide(condition, partial(_holds, generic, "any other type")) is Truth.YES:
        return []
    truths = {each: decide(condition, partial(_holds, generic, each)) for each in ELEMENTS}
    if Truth.EITHER in truths.values():
        return None
    return [each for each in ELEMENTS if truths[each] is Truth.YES] or None


def _holds(generic: str, element: str, part: str) -> Truth:
    if same := _IS_SAME.fullmatch(part):
        other = read_type(same[2] if same[1] == generic else same[1])
        return Truth.of(other == Type(element)) if other else Truth.EITHER
    if "is_arithmetic" in part or generic not in re.findall(r"\w+", part):
        return Truth.YES
    return Truth.EITHER


def _split(text: str) -> list[str]:
    """At the commas outside brackets. Within round ones, `<` and `>` compare."""
    pieces, start, angles, rounds = [], 0, 0, 0
    for mark in _PUNCTUATION.finditer(text):
        rounds += (mark[0] == "(") - (mark[0] == ")")
        angles += 0 if rounds else (mark[0] == "<") - (mark[0] == ">")
        if mark[0] == "," and not angles and not rounds:
            pieces.append(text[start : mark.start()])
            start = mark.end()
    return [*pieces, text[start:]]
