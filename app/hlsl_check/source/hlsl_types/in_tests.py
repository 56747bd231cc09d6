"""The calls that a lit test makes, also from the function templates that it instantiates."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from hlsl_check.source.file import SourceFile
from hlsl_check.source.hlsl_types.reader import Reader, TypedCall, meanings_of, template_parameters
from hlsl_check.source.hlsl_types.variants import variants_of
from hlsl_check.source.limits import UnreadableError, end_of_brackets
from hlsl_check.source.lit import LitTest
from hlsl_check.source.overloads.types import Type, read_type

# In characters, for all the runs of a test together. Upstream's longest has about 10,000.
_MAX_CODE = 500_000
_MAX_INSTANCES = 200
_TEMPLATE = re.compile(
    r"""
    template \s*+ < (?P<names> [^<>]*+ ) > [^(){};]{0,200}? \b (?P<function> \w++ ) \s*+
    (?P<parameters> \( [^(){};]*+ \) ) \s*+ (?=\{)
    """,
    re.VERBOSE,
)
_PARAMETER = re.compile(r"(?:[^(),<]++|<[^<>]*+>)++")
_AROUND_A_TYPE = re.compile(r"\b(?:const|in|out|inout)\b|\b\w++\s*+$")


def calls_in_test(test: LitTest, callee: str) -> list[TypedCall]:
    """Once for each set of types that a line passes. Not those where an error is expected."""
    if not test.path.endswith(".hlsl") or callee not in test.text:
        return []
    return [call for call in test.read_with(_calls) if call.callee == callee]


def _calls(test: SourceFile) -> list[TypedCall]:
    assert isinstance(test, LitTest)
    calls: list[TypedCall] = []
    room = _MAX_CODE
    with suppress(UnreadableError):
        for code in variants_of(test):
            if (room := room - len(code)) < 0:
                break
            calls += _calls_in(code)
    return [call for call in dict.fromkeys(calls) if call.line not in test.error_lines]


def _calls_in(code: str) -> list[TypedCall]:
    calls: list[TypedCall] = []
    Reader(code, {}, calls.append, in_test=True).read()
    found = list(_TEMPLATE.finditer(code))
    # Which of several templates of one name is called is beyond us.
    counts = Counter(each["function"] for each in found)
    templates = {each["function"]: each for each in found if counts[each["function"]] == 1}
    count_outside, instances = len(calls), set()
    # The list grows as we go, for one template may call another.
    for call in calls if templates else ():
        if (template := templates.get(call.callee)) and len(instances) < _MAX_INSTANCES:
            names = dict(_deduced(template, call))
            if (instance := (call.callee, *names.items())) not in instances:
                instances.add(instance)
                unknown = dict.fromkeys(template_parameters(template["names"]))
                reader = Reader(code, unknown | meanings_of(names), calls.append, in_test=True)
                reader.read(template.start("parameters"), end_of_brackets(code, template.end()))
    instantiated = {(call.callee, call.line) for call in calls[count_outside:]}
    generic = [call for call in calls[:count_outside] if call[:2] not in instantiated]
    return generic + calls[count_outside:]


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
