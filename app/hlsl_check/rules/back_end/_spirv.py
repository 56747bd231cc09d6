"""What a change defines in the SPIR-V back end, and what HLSL functions use of it."""

import re
from collections.abc import Iterable, Iterator

from hlsl_check.reference.spirv import Entry, spirv_grammar
from hlsl_check.rules.context import Context
from hlsl_check.source.cpp import Case, reachable_code
from hlsl_check.source.file import Site
from hlsl_check.source.spirv import Kind, SpirvDefinition, read_definitions
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain

_PLACES = ("spv-instructions", "spv-operands", "spv-runtime-functions")
_SPIRV_NAME = re.compile(r"\b(?:SPIRV|BuiltIn|GL)::(\w++)(?!::)")


def changed_definitions(context: Context) -> Iterator[tuple[SpirvDefinition, Entry]]:
    """Each with its entry in the grammar. One that the grammar lacks may be newer than it."""
    files = (file for place in _PLACES for file in context.source.place(place).files)
    for file in files:
        if context.is_edited(file.path):
            for definition in read_definitions(file, context.is_changed):
                if entry := _entry(definition):
                    yield definition, entry


def _entry(definition: SpirvDefinition) -> Entry | None:
    grammar = spirv_grammar()
    tables = {
        Kind.INSTRUCTION: grammar.instructions,
        Kind.BUILT_IN: grammar.built_ins,
        Kind.CAPABILITY: grammar.capabilities,
        Kind.GLSL_INSTRUCTION: grammar.glsl_instructions,
    }
    return tables[definition.kind].get(definition.name)


def concerns_hlsl(context: Context, name: str) -> bool:
    """Whether the change is HLSL work, or a function selects this. OpenCL shares the back end."""
    if context.chains or (context.change and "hlsl" in context.change.title.lower()):
        return True
    cases = selector_cases(context.tracer.chains.values())
    return any(site.symbol == name for case in cases for site in names_selected(case))


def selector_cases(chains: Iterable[Chain]) -> Iterator[Case]:
    for chain in chains:
        for use in chain.routes[Target.SPIRV].own:
            yield from use.lowering.cases


def names_selected(case: Case) -> Iterator[Site]:
    """The instructions and built-ins that a case of the selector, or a helper of it, names."""
    for fragment in reachable_code(case, {}):
        for name in _SPIRV_NAME.finditer(fragment.file.code, fragment.start, fragment.end):
            yield fragment.file.site(name[1], name.start())


def enables(capability: str, entry: Entry) -> bool:
    """Whether declaring the capability allows the entry. One that the grammar lacks may."""
    grammar = spirv_grammar()
    if capability not in grammar.capabilities:
        return True
    alternatives = {grammar.capabilities[name].name for name in entry.capabilities}
    return not alternatives.isdisjoint(grammar.implied_by(capability))
