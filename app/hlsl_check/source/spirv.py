"""The instructions and enumerants that the SPIR-V back end defines in TableGen.

Each is one class or multiclass applied to literals, so they are read without evaluation, which
would take longer than the rest of a review.
"""

import re
from collections.abc import Callable, Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

from hlsl_check.source.file import Site, SourceFile
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.tablegen.expressions import Expression, Parser

_DEFINITION = re.compile(
    r"""
    def (?<!\wdef) m? \b \s*+ (?P<name>\w*+) \s*+ : \s*+
    (?P<parent> \w++ \s*+ < [^;{}]*+ )
    """,
    re.VERBOSE,
)


class Kind(StrEnum):
    INSTRUCTION = "instruction"
    BUILT_IN = "built-in"
    CAPABILITY = "capability"
    GLSL_INSTRUCTION = "GLSL.std.450 instruction"


_ENUMERANTS = {"BuiltInOperand": Kind.BUILT_IN, "CapabilityOperand": Kind.CAPABILITY}


class SpirvDefinition(NamedTuple):
    kind: Kind
    name: str
    file: SourceFile
    number: Expression
    # The lists of extensions and of capabilities that an enumerant requires.
    extensions: Expression | None = None
    capabilities: Expression | None = None

    def site_of(self, part: Expression) -> Site:
        return self.file.site(self.name, part.start, (part.start, part.end))


def read_definitions(
    file: SourceFile, is_wanted: Callable[[Site], bool]
) -> Iterator[SpirvDefinition]:
    """Leaves out those that are half written."""
    for match in _DEFINITION.finditer(file.code):
        if is_wanted(file.site(match["name"], match.start(), match.span())):
            yield from _read(file, match)


def definitions_named(file: SourceFile, names: Collection[str]) -> Iterator[SpirvDefinition]:
    if not any(name in file.text for name in names):
        return
    for match in _DEFINITION.finditer(file.code):
        # An extended instruction has no name of its own, but one in its first string.
        name = match["name"] or file.text[slice(*match.span("parent"))].partition('"')[2]
        if name.partition('"')[0] in names:
            yield from _read(file, match)


def _read(file: SourceFile, match: re.Match[str]) -> list[SpirvDefinition]:
    try:
        parent = Parser(file, *match.span("parent")).expression()
    except UnreadableError:
        return []
    definition = _definition(file, match["name"], parent)
    return [definition] if definition else []


def _definition(file: SourceFile, name: str, parent: Expression) -> SpirvDefinition | None:
    arguments = parent.children
    literals = [each for each in arguments if each.kind == "literal"]
    number = next((each for each in literals if isinstance(each.value, int)), None)
    if number is None:
        return None
    if kind := _ENUMERANTS.get(str(parent.value)):
        lists = [each for each in arguments if each.kind == "list"]
        return SpirvDefinition(kind, name, file, number, *(lists[:2] if len(lists) > 1 else ()))
    if any(each.value == "GLSL_std_450" for each in arguments):
        is_extended = parent.value == "DemangledExtendedBuiltin"
        name = str(arguments[0].value)
        return SpirvDefinition(Kind.GLSL_INSTRUCTION, name, file, number) if is_extended else None
    return SpirvDefinition(Kind.INSTRUCTION, name, file, number) if name.startswith("Op") else None
