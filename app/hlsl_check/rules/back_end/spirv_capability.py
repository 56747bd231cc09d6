"""A SPIR-V instruction or built-in requires a capability that enables it in the SPIR-V grammar.

A module that uses one without declaring its capability is invalid. A built-in lists its
capabilities in `SPIRVSymbolicOperands.td`; an instruction needs a case in
`SPIRVModuleAnalysis.cpp`, unless `Shader` is enough. That file must also make the capability
available for Vulkan: by listing it or one that implies it, or through an extension.

Bad:

```tablegen llvm/lib/Target/SPIRV/SPIRVSymbolicOperands.td
defm LaunchIdKHR : BuiltInOperand<5319, 0, 0, [], [Shader]>;
```

Good:

```tablegen llvm/lib/Target/SPIRV/SPIRVSymbolicOperands.td
defm LaunchIdKHR : BuiltInOperand<5319, 0, 0, [], [RayTracingKHR]>;
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.reference.spirv import Entry, spirv_grammar
from hlsl_check.rules.back_end._spirv import (
    changed_definitions,
    concerns_hlsl,
    enables,
    on_instruction,
    required_by,
)
from hlsl_check.rules.back_end._unavailable import unavailable_capabilities
from hlsl_check.rules.blame import first_introduced
from hlsl_check.rules.context import Context, LinksContext, Problem
from hlsl_check.source.cpp import Case
from hlsl_check.source.spirv import Kind
from hlsl_check.source.target import Target
from hlsl_check.trace.spirv import names_selected
from hlsl_check.trace.wording import file_name, listed

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from _built_ins(context)
    yield from _wrong_requirements(context)
    yield from _absent_requirements(context)
    yield from unavailable_capabilities(context)


def _built_ins(context: Context) -> Iterator[Problem]:
    for definition, entry in changed_definitions(context):
        written = definition.capabilities
        if definition.kind is not Kind.BUILT_IN or not written:
            continue
        names = [str(each.value) for each in written.children]
        if _is_met(entry, names) or not concerns_hlsl(context, definition.name):
            continue
        right = f"[{entry.capabilities[0]}]"
        # The capability may be one that the tree has yet to define.
        is_certain = len(entry.capabilities) == 1 and re.search(
            rf"\bdefm\s+{entry.capabilities[0]}\s*:\s*CapabilityOperand", definition.file.code
        )
        yield Problem(
            definition.site_of(written),
            f"{_needs(entry)}, but this lists {listed(names) or 'none'}.",
            topic=entry.name,
            edits=(definition.file.edit(written.start, written.end, right),) if is_certain else (),
            link=on_instruction(definition.name),
        )


def _wrong_requirements(context: Context) -> Iterator[Problem]:
    for name, cases in _requirement_cases(context).items():
        entry = spirv_grammar().instructions.get(name)
        if not entry:
            continue
        names = required_by(cases)
        if names and not _is_met(entry, names) and concerns_hlsl(context, name):
            message = f"{_needs(entry)}, but this case requires {listed(names)}."
            yield Problem(cases[-1].site, message, topic=name, link=on_instruction(name))


def _requirement_cases(context: Context) -> dict[str, list[Case]]:
    """By instruction."""
    place = context.source.place("spv-requirements")
    if isinstance(context, LinksContext):
        return {
            name: cases for name in sorted(context.instructions) if (cases := place.cases(name))
        }
    names = place.labels if context.is_edited(place.home) else ()
    by_name = {name: place.cases(name) for name in names if name.startswith("Op")}
    return {name: cases for name, cases in by_name.items() if context.is_changed(cases[-1].site)}


def _absent_requirements(context: Context) -> Iterator[Problem]:
    place = context.source.place("spv-requirements")
    if not context.is_edited(context.source.place("spv-selector").home):
        return
    uses = (use for chain in context.all_chains for use in chain.routes[Target.SPIRV].own)
    for lowering in {use.name: use.lowering for use in uses}.values():
        for use in names_selected(lowering):
            entry = spirv_grammar().instructions.get(use.symbol)
            # What only kernels may use is on the helper's OpenCL path.
            if not entry or _is_met(entry, []) or enables("Kernel", entry):
                continue
            # The selector names a type to ask whether an operand has it.
            if use.symbol.startswith("OpType"):
                continue
            if any(any(file.mentions(use.symbol)) for file in place.files) or place.doubt:
                continue
            if site := first_introduced(context, [use, *(case.site for case in lowering.cases)]):
                message = f"{_needs(entry)}, but `{file_name(place.home)}` has no case for it."
                yield Problem(site, message, topic=entry.name, severity=Severity.WARNING)


def _is_met(entry: Entry, capabilities: list[str]) -> bool:
    """Every shader declares `Shader`."""
    declared = ["Shader", *capabilities]
    return not entry.capabilities or any(enables(name, entry) for name in declared)


def _needs(entry: Entry) -> str:
    alternatives = listed(entry.capabilities, "or")
    return f"The SPIR-V grammar says that `{entry.name}` needs the capability {alternatives}"
