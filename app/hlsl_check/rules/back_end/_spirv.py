"""What a change defines in the SPIR-V back end, and what HLSL functions use of it."""

from collections.abc import Iterator, Sequence

from hlsl_check.model import StepId
from hlsl_check.reference.spirv import Entry, spirv_grammar
from hlsl_check.rules.context import Context, LinkName, LinksContext, shared
from hlsl_check.source.capabilities import CAPABILITY
from hlsl_check.source.cpp import Case
from hlsl_check.source.execution import reachable_code
from hlsl_check.source.spirv import Kind, SpirvDefinition, definitions_named, read_definitions
from hlsl_check.trace.links import instruction_links

_PLACES = ("spv-instructions", "spv-operands", "spv-runtime-functions")


def changed_definitions(context: Context) -> Iterator[tuple[SpirvDefinition, Entry]]:
    """Each with its entry in the grammar. One that the grammar lacks may be newer than it."""
    for definition in _definitions(context):
        if entry := _entry(definition):
            yield definition, entry


def on_instruction(name: str) -> LinkName:
    """A fault in an instruction or a built-in is one in each lowering that selects it."""
    return LinkName(StepId.SPV_LOWERING, name)


@shared
def _definitions(context: Context) -> list[SpirvDefinition]:
    definitions: list[SpirvDefinition] = []
    for file in (file for place in _PLACES for file in context.source.place(place).files):
        if isinstance(context, LinksContext):
            definitions += definitions_named(file, context.instructions)
        elif context.is_edited(file.path):
            definitions += read_definitions(file, context.is_changed)
    return definitions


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
    if context.all_chains or (context.change and "hlsl" in context.change.title.lower()):
        return True
    links = (link for chain in context.tracer.all_chains() for link in instruction_links(chain))
    return any(link.site.symbol == name for link in links)


def required_by(cases: Sequence[Case]) -> list[str]:
    """The capabilities that an instruction's cases name. Empty if we cannot read them."""
    if any(case.why_unreadable for case in cases):
        return []
    code = [fragment.code for case in cases for fragment in reachable_code(case)]
    return CAPABILITY.findall("\n".join(code))


def enables(capability: str, entry: Entry) -> bool:
    """Whether declaring the capability allows the entry. One that the grammar lacks may."""
    grammar = spirv_grammar()
    if capability not in grammar.capabilities:
        return True
    alternatives = {grammar.capabilities[name].name for name in entry.capabilities}
    return not alternatives.isdisjoint(grammar.implied_by(capability))
