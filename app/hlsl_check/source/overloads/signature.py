"""The types in a written signature, for each element type that its `enable_if` lets through."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial

from hlsl_check.source.conditions import Truth, all_of, decide
from hlsl_check.source.overloads.patterns import Pattern, part_holds
from hlsl_check.source.overloads.types import ELEMENTS, Type, read_type

Signature = tuple[Type | None, tuple[Type | None, ...]]

_TEMPLATE_PARAMETER = re.compile(r"(\w++)(?:\s++(\w++))?\s*+(?:=[^,]*+)?(?:,|\Z)")
_ENABLE_IF = re.compile(r"(?:\b\w++::)*+\benable_if_t\s*+<")
_FIXED_VECTOR = re.compile(r"HLSL_FIXED_VECTOR<[^<>,]*+,\s*+(\w++)\s*+>")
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
def read_pattern(template: str, result: str, parameters: str) -> Pattern:
    declared = _TEMPLATE_PARAMETER.findall(template)
    generics = [name for kind, name in declared if kind in ("typename", "class")]
    sizes = _FIXED_VECTOR.findall(result + parameters)
    conditions = [f"{size} > 1 && {size} <= 4" for size in sizes]
    result, parameters = (_take_conditions(each, conditions) for each in (result, parameters))
    texts = [] if parameters.strip() in ("", "void") else _split(parameters)[0]
    return Pattern(
        read_type(result, generics),
        tuple(_read_parameter(text, generics) for text in texts),
        tuple(name for _, name in declared),
        tuple(dict.fromkeys(conditions)),
    )


@lru_cache(maxsize=1024)
def signatures_in(pattern: Pattern) -> list[Signature]:
    types = [pattern.result, *pattern.parameters]
    generics = {each.element for each in types if each and each.is_generic}
    elements: list[str] | None = []
    if len(generics) > 1:
        # How several type parameters go together, in a condition or in the result, is beyond rules.
        elements = None if pattern.conditions else []
        types[0] = None if types[0] and types[0].is_generic else types[0]
    elif generics and pattern.conditions:
        elements = _allowed_elements(pattern.conditions, *generics)
    if elements is None:
        types = [None if each and each.is_generic else each for each in types]
    instances = [
        [each._replace(element=element) if each and each.is_generic else each for each in types]
        for element in elements or ()
    ]
    return [(each[0], tuple(each[1:])) for each in instances or [types]]


def _take_conditions(text: str, conditions: list[str]) -> str:
    """Puts the type of each `enable_if_t` in its place, and adds its condition to the list."""
    while found := _ENABLE_IF.search(text):
        pieces, rest = _split(text[found.end() :])
        condition, inner = [*pieces, "void"][:2]
        conditions.append(condition)
        text = text[: found.start()] + inner.strip() + rest
    return text


def _read_parameter(text: str, generics: list[str]) -> Type | None:
    parameter = _PARAMETER.fullmatch(text.strip())
    if not parameter or not (found := read_type(parameter[2], generics)):
        return None
    return found._replace(direction=parameter[1] or "in")


def _allowed_elements(conditions: Sequence[str], generic: str) -> list[str] | None:
    """Empty if the conditions are not a list of types, and None if we cannot tell."""

    def allows(element: str) -> Truth:
        return all_of([decide(each, partial(_holds, generic, element)) for each in conditions])

    if allows("any other type") is Truth.YES:
        return []
    truths = {each: allows(each) for each in ELEMENTS}
    if Truth.EITHER in truths.values():
        return None
    return [each for each in ELEMENTS if truths[each] is Truth.YES] or None


def _holds(generic: str, element: str, part: str) -> Truth:
    if generic not in re.findall(r"\w+", part):
        return Truth.YES
    return part_holds(part, {generic: Type(element)})


def _split(text: str) -> tuple[list[str], str]:
    """At the commas outside brackets, up to a `>` that closes none; and what follows that.

    Within round brackets, `<` and `>` compare.
    """
    pieces, start, angles, rounds = [], 0, 0, 0
    for mark in _PUNCTUATION.finditer(text):
        rounds += (mark[0] == "(") - (mark[0] == ")")
        angles += 0 if rounds else (mark[0] == "<") - (mark[0] == ">")
        if angles < 0:
            return [*pieces, text[start : mark.start()]], text[mark.end() :]
        if mark[0] == "," and not angles and not rounds:
            pieces.append(text[start : mark.start()])
            start = mark.end()
    return [*pieces, text[start:]], ""
