"""The SPIR-V selector builds the instruction, or loads the built-in, that DXC emits.

A case is often copied from a sibling's, and a test written from the output then agrees with it. We
follow the case through its helpers, once for each kind of operand. A formula of other instructions
may be right, so it draws no comment.

Bad:

```diff llvm/lib/Target/SPIRV/SPIRVInstructionSelector.cpp
   case Intrinsic::spv_firstbituhigh:
-    return selectExtInst(Out, I, GL::FindUMsb);
+    return selectExtInst(Out, I, GL::FindSMsb);
```

Good:

```diff llvm/lib/Target/SPIRV/SPIRVInstructionSelector.cpp
   case Intrinsic::spv_firstbituhigh:
-    return selectExtInst(Out, I, GL::FindUMsb);
+    return selectExtInst(Out, I, /*GLInst=*/GL::FindUMsb);
```
"""

import re
from collections.abc import Iterator, Sequence

from hlsl_check.expected.spirv import functions_with, spirv_names, spirv_variants
from hlsl_check.model import Edit, Severity
from hlsl_check.reference.spirv import spirv_grammar
from hlsl_check.rules.back_end._selections import Lowered
from hlsl_check.rules.back_end._selector_faults import Fault, selector_problems
from hlsl_check.rules.back_end._spirv import on_instruction
from hlsl_check.rules.back_end._stray_instructions import stray_instruction
from hlsl_check.rules.back_end._wrong_instructions import wrong_instruction
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.cpp import CppFile
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Way
from hlsl_check.trace.instructions import Instruction
from hlsl_check.trace.wording import joined, listed

SEVERITY = Severity.ERROR

# What follows the name in `DemangledGetBuiltin<"name", Set, Group, BuiltIn>`.
_RUNTIME_BUILT_IN = re.compile(r"[^;<>]*,\s*+(\w++)\s*+>")


def check(context: Context) -> Iterator[Problem]:
    yield from selector_problems(context, _faults)
    yield from _runtime_built_ins(context)


def _faults(context: Context, function: Sequence[Lowered]) -> Iterator[Fault]:
    wrong = [(each, found) for each in function if (found := wrong_instruction(context, each))]
    if wrong:
        yield _wrong_fault(context, wrong, function)
        return
    for lowered in function:
        if lowered.variants and _selects_only_for_opencl(lowered):
            text = (
                "names only an OpenCL instruction, so selection fails for Vulkan. "
                f"DXC emits {_right(lowered)} of GLSL.std.450."
            )
            yield Fault([lowered], lowered.selected.opencl_names[0], text, topic="OpenCL")
        elif stray := stray_instruction(lowered):
            text = f"builds `{stray.instruction.name}`, {stray.reason}."
            where, topic = stray.instruction.origin, stray.instruction.name
            yield Fault([lowered], where, text, topic, severity=Severity.WARNING)


def _selects_only_for_opencl(lowered: Lowered) -> bool:
    selected = lowered.selected
    is_only_opencl = selected.is_whole and bool(selected.opencl_names) and not selected.instructions
    return is_only_opencl and lowered.variants[0].is_glsl


def _wrong_fault(
    context: Context, wrong: list[tuple[Lowered, Instruction]], function: Sequence[Lowered]
) -> Fault:
    """One for the function, as swapping two variants makes both wrong."""
    chain = function[0].chain
    found = list(dict.fromkeys(instruction.name for _, instruction in wrong))
    if len(spirv_variants(chain.name)) <= 1 or not wrong[0][0].variants:
        selects, right = listed(found), _right(wrong[0][0])
    else:
        selects = joined([f"`{each.name}`{_for_type(lowered)}" for lowered, each in wrong])
        right = joined([_right(lowered) for lowered, _ in wrong])
    text = f"selects {selects}, but DXC emits {right}."
    if len(found) == 1 and (owners := functions_with(found[0])) and chain.name not in owners:
        text += f" It emits `{found[0]}` for {listed(owners)}."
    lowered = [each for each, _ in wrong]
    edits = [_edit(context, each, instruction, function) for each, instruction in wrong]
    fix = tuple(dict.fromkeys(filter(None, edits))) if all(edits) else ()
    return Fault(lowered, wrong[0][1].origin, text, " ".join([*found, right]), fix)


def _right(lowered: Lowered) -> str:
    return listed((each.name for each in lowered.variants), "or") or "a formula"


def _for_type(lowered: Lowered) -> str:
    if len(lowered.variants) != 1:
        return f" for `{lowered.use.name}`"
    types = lowered.variants[0].types
    return f" for {lowered.named_type or (types[0] if len(types) == 1 else 'integer')} operands"


def _edit(
    context: Context, lowered: Lowered, found: Instruction, function: Sequence[Lowered]
) -> Edit | None:
    """Only where a change of name is the whole fix."""
    if len(lowered.variants) != 1:
        return None
    right, (file, _, end) = lowered.variants[0], found.origin
    others = (
        each for other in function if other is not lowered for each in other.selected.instructions
    )
    if not found.entry or any(o.origin == found.origin for o in others):
        return None
    if right.is_glsl:
        is_alike = found.name in spirv_grammar().glsl_instructions
    else:
        is_alike = found.entry.operands == right.entry.operands
        place = context.source.place("spv-operands" if right.is_built_in else "spv-instructions")
        is_alike &= any(any(each.mentions(right.name)) for each in place.files)
    is_alone = len(lowered.selected.names) == 1 and found.origin.code.endswith(f"::{found.name}")
    return file.edit(end - len(found.name), end, right.name) if is_alike and is_alone else None


def _runtime_built_ins(context: Context) -> Iterator[Problem]:
    """Of the functions that are a call, which a table maps to a built-in."""
    for file in context.source.place("spv-runtime-functions").files:
        for chain in context.reached_chains if context.is_edited(file.path) else ():
            for use in chain.routes[Target.SPIRV].own:
                is_in_table = use.lowering.way is Way.RUNTIME_TABLE
                if is_in_table and chain.name in context.tracer.namesakes.exactly(use.name):
                    yield from _wrong_row(file, use.name, chain.name)


def _wrong_row(file: CppFile, call: str, function: str) -> Iterator[Problem]:
    row = _RUNTIME_BUILT_IN.match(file.code, file.find_string(call) or 0)
    names = spirv_names(function)
    if row and names and row[1] in spirv_grammar().built_ins and row[1] not in names:
        yield Problem(
            file.site(call, row.start(1), row.span()),
            f"The SPIR-V lowering of `{function}` loads `{row[1]}`, but DXC emits `{names[0]}`.",
            topic=function,
            link=on_instruction(call),
        )
