"""The scalar overloads of a free function that Sema declares in C++."""

import re
from collections.abc import Sequence

from hlsl_check.model import Edit
from hlsl_check.reference.model import ShaderModel
from hlsl_check.source.arguments import Invocation, invocations_in
from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.file import Span
from hlsl_check.source.header import Declaration
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.methods.idioms import idioms
from hlsl_check.source.overloads.model import Overload, OverloadSet, Part
from hlsl_check.source.overloads.patterns import Pattern
from hlsl_check.source.overloads.types import NUMBERS, Type

_FIELD = re.compile(r"\.(\w++)")
_CHOICE = re.compile(r"\b(?:if|switch)\b|\?")
# The list of the parameters' types, and then each addition to it, with its condition.
_TYPE_LIST = re.compile(r"<QualType\b[^<>;]*+>\s*+(\w++)\s*+;")
_ADDITION = re.compile(r"(\bif\s*+\([^()]*+\)[\s{]*+)?\b(\w++)\.push_back\(")


class SemaOverloads(OverloadSet):
    """Each has one type for all its parameters. We read no attributes, and write no edits."""

    knows_attributes = False

    def __init__(self, file: CppFile, declaration: Declaration, types: list[list[Type]]) -> None:
        super().__init__(file, declaration)
        self.patterns = [Pattern(Type("void"), tuple(each)) for each in types]
        self.overloads = [Overload(each.result, each.parameters) for each in self.patterns]

    def _spans(self, part: Part) -> list[Span | None]:
        return []

    def with_results(self, results: Sequence[Type]) -> Edit | None:
        return None

    def with_availability(self, version: ShaderModel | None) -> Edit | None:
        return None

    def with_convergence(self) -> Edit | None:
        return None


def read_sema_overloads(source: LlvmSource, declaration: Declaration) -> OverloadSet | None:
    """None unless its defining function names the types outright, and a helper lists parameters."""
    if (call := defining_call(source, declaration)) is None:
        return None
    file, scalars = call.whole.file, idioms().scalar_types
    try:
        bodies = _bodies(file, call.name)
        helpers = [
            b for each in bodies for c in invocations_in(each) for b in _bodies(file, c.name)
        ]
    except UnreadableError:
        return None
    own, inner = (" ".join(each.code for each in group) for group in (bodies, helpers))
    elements = [scalars[name] for name in _FIELD.findall(own) if scalars.get(name) in NUMBERS]
    lists = _TYPE_LIST.findall(inner)
    conditions = [condition for condition, to in _ADDITION.findall(inner) if [to] == lists]
    is_void = {scalars[name] for name in _FIELD.findall(inner) if name in scalars} == {"void"}
    if not (elements and conditions and is_void) or _has_other_choices(own, inner, conditions):
        return None
    counts = dict.fromkeys((conditions.count(""), len(conditions)))
    types = [[Type(element)] * count for element in dict.fromkeys(elements) for count in counts]
    return SemaOverloads(file, declaration, types)


def defining_call(source: LlvmSource, declaration: Declaration) -> Invocation | None:
    """The call that is given the function's name."""
    file, site = source.file(declaration.site.path), declaration.site
    if not isinstance(file, CppFile):
        return None
    start = max(file.code.rfind(each, 0, file.offset_of(site.line)) for each in ";{}") + 1
    try:
        calls = list(invocations_in(Fragment(file, start, file.offset_of(site.line + 1))))
    except UnreadableError:
        return None
    quoted = f'"{declaration.name}"'
    return next((call for call in calls if any(a.text == quoted for a in call.arguments)), None)


def _has_other_choices(own: str, inner: str, conditions: Sequence[str]) -> bool:
    """We follow one condition at most: that on the last parameter."""
    followed = sum(map(bool, conditions))
    return followed > 1 or len(_CHOICE.findall(f"{own} {inner}")) > followed


def _bodies(file: CppFile, function: str) -> list[Fragment]:
    return [
        Fragment(file, each.body_start, file.end_of(each))
        for each in file.definitions_named(function)
    ]
