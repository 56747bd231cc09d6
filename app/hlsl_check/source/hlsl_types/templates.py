"""The calls in a test's function templates, with the types that the test gives them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from hlsl_check.source.hlsl_types.reader import Reader, TypedCall, meanings_of, template_parameters
from hlsl_check.source.limits import end_of_brackets
from hlsl_check.source.overloads.types import Type, read_type

# In characters, for all the instances together.
_MAX_CODE = 100_000
_TEMPLATE = re.compile(
    r"""
    template \s*+ < (?P<names> [^<>]{0,200}+ ) > [^(){};]{0,200}? \b (?P<function> \w++ ) \s*+
    (?P<parameters> \( [^(){};]{0,500}+ \) ) \s*+ (?=\{)
    """,
    re.VERBOSE,
)
_DEFINITION = re.compile(r"\b(\w++)\s*+(?:<[^<>]{0,200}+>\s*+)?\([^(){};]{0,500}+\)\s*+\{")
_PARAMETER = re.compile(r"(?:[^(),<]++|<[^<>]*+>)++")
_AROUND_A_TYPE = re.compile(r"\b(?:const|in|out|inout)\b|\b\w++\s*+$")


def with_instances(code: str, calls: list[TypedCall]) -> list[TypedCall]:
    """`calls` were read without knowing any template's arguments. Raises UnreadableError."""
    if not (templates := _templates_in(code)):
        return calls
    added: list[TypedCall] = []
    seen, room = set[object](), _MAX_CODE
    # `added` grows as we go, for one template may call another.
    for call in chain(calls, added):
        if room > 0 and (template := templates.get(call.callee)):
            names = dict(_deduced(template, call))
            if (instance := (call.callee, *names.items())) not in seen:
                seen.add(instance)
                end = end_of_brackets(code, template.end())
                room -= end - template.start()
                unknown = dict.fromkeys(template_parameters(template["names"]))
                reader = Reader(code, unknown | meanings_of(names), added.append, in_test=True)
                reader.read(template.start("parameters"), end)
    replaced = {(call.callee, call.line) for call in added}
    return added + [
        call for call in calls if all(call.arguments) or (call.callee, call.line) not in replaced
    ]


def _templates_in(code: str) -> dict[str, re.Match[str]]:
    """Not those with overloads or specializations: which one a call takes is beyond us."""
    if "template" not in code:
        return {}
    counts = Counter(_DEFINITION.findall(code))
    found = _TEMPLATE.finditer(code)
    return {each["function"]: each for each in found if counts[each["function"]] == 1}


def _deduced(template: re.Match[str], call: TypedCall) -> Iterator[tuple[str, Type | int]]:
    names = template_parameters(template["names"])
    written = dict(zip(names, call.template_arguments, strict=False))
    yield from ((name, value) for name, value in written.items() if value is not None)
    free = set(names) - set(written)
    parameters = _PARAMETER.findall(template["parameters"])
    for parameter, argument in zip(parameters, call.arguments, strict=False):
        wanted = read_type(_AROUND_A_TYPE.sub("", parameter), names)
        if wanted and argument and len(wanted.sizes) in (0, len(argument.sizes)):
            element = Type(argument.element) if wanted.sizes else argument
            parts = zip((wanted.element, *wanted.sizes), (element, *argument.sizes), strict=False)
            for name, value in parts:
                if isinstance(name, str) and name in free and not isinstance(value, str):
                    yield name, value
