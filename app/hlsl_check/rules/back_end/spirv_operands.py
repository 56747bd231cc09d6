"""An instruction that the SPIR-V selector builds has the operands that the SPIR-V grammar gives it.

`BuildMI` takes any number of operands, so the compiler does not notice one too few or too many. An
operand that the grammar calls optional is owed if DXC passes it, as with the format of a packed
dot product.

Bad:

```diff llvm/lib/Target/SPIRV/SPIRVInstructionSelector.cpp
   case Intrinsic::spv_isnan:
-    return selectUnOp(Out, I, SPIRV::OpIsNan);
+    return BuildMI(BB, I, DL, TII.get(SPIRV::OpIsNan))
+        .addDef(Out)
+        .addUse(I.getOperand(2).getReg());
```

Good:

```diff llvm/lib/Target/SPIRV/SPIRVInstructionSelector.cpp
   case Intrinsic::spv_isnan:
-    return selectUnOp(Out, I, SPIRV::OpIsNan);
+    return BuildMI(BB, I, DL, TII.get(SPIRV::OpIsNan))
+        .addDef(Out)
+        .addUse(GR.getSPIRVTypeID(ResType))
+        .addUse(I.getOperand(2).getReg());
```
"""

import re
from collections.abc import Iterator, Sequence

from hlsl_check.model import Severity
from hlsl_check.reference.spirv import OPERAND_ENUMS
from hlsl_check.rules.back_end._selections import Lowered
from hlsl_check.rules.back_end._selector_faults import Fault, selector_problems
from hlsl_check.rules.back_end._stray_instructions import stray_instruction
from hlsl_check.rules.back_end._wrong_instructions import wrong_instruction
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.evaluation.values import constant_of
from hlsl_check.trace.instructions import Instruction
from hlsl_check.trace.wording import listed

SEVERITY = Severity.ERROR

_A_TYPE = re.compile("Ty|type")


def check(context: Context) -> Iterator[Problem]:
    yield from selector_problems(context, _faults, with_methods=True)


def _faults(context: Context, function: Sequence[Lowered]) -> Iterator[Fault]:
    for lowered in function:
        for instruction in lowered.selected.instructions:
            if _can_be_counted(lowered, instruction):
                fault = _fault(lowered, instruction)
                # With the wrong instruction, the operands may well be those of the right one.
                if fault and not (
                    wrong_instruction(context, lowered) or stray_instruction(lowered)
                ):
                    yield fault


def _can_be_counted(lowered: Lowered, instruction: Instruction) -> bool:
    if instruction.entry is None or instruction.build.is_open:
        return False
    # Where it may be one of several, the number of its operands may go with that choice.
    choices = (each for each in lowered.selected.instructions if each.build is instruction.build)
    return len({each.entry and len(each.entry.operands) for each in choices}) == 1


def _fault(lowered: Lowered, instruction: Instruction) -> Fault | None:
    assert instruction.entry
    name, operands = instruction.name, instruction.entry.operands
    required = [each for each in operands if not each.endswith(("?", "*"))]
    variant = next((each for each in lowered.variants if each.name == name), None)
    owed = list(variant.operands) if variant else required
    count = len(instruction.operands)
    is_exact = variant is not None or len(required) == len(operands)
    takes_a_list = any(each.endswith("*") for each in operands)
    if count == len(owed) or (count > len(owed) and (takes_a_list or not is_exact)):
        return None
    if count > len(owed):
        what = "builds an instruction with too many operands"
    elif missing := _missing(instruction, owed):
        what = f"leaves out the operand `{missing}`"
    else:
        what = "builds an instruction with too few operands"
    source = "The SPIR-V grammar" if owed == required else "DXC"
    text = f"{what}. {source} gives `{name}` these: {listed(owed) or 'none'}."
    topic = f"{count - len(owed):+} operands"
    return Fault([lowered], _whole_chain(instruction), text, topic)


def _missing(instruction: Instruction, owed: list[str]) -> str | None:
    """The one operand that is absent, if we can tell."""
    given = instruction.operands
    if len(given) != len(owed) - 1:
        return None
    if "Result" in owed and not any(each.method == "addDef" for each in given):
        return "Result"
    if "Result Type" in owed and not any(_A_TYPE.search(each.argument.code) for each in given):
        return "Result Type"
    constants = [constant_of(each.lazy.value) for each in given]
    enums = [str(each.terms[0]).partition("::")[0] for each in constants if each]
    if not set(enums) <= set(OPERAND_ENUMS.values()):
        return None
    owed_enums = [OPERAND_ENUMS.get(name) for name in owed]
    short = [
        name
        for name, enum in zip(owed, owed_enums, strict=True)
        if enum and enums.count(enum) < owed_enums.count(enum)
    ]
    values = [name for name in owed if name not in OPERAND_ENUMS and not name.startswith("Result")]
    candidates = short or values
    return candidates[0] if len(candidates) == 1 else None


def _whole_chain(instruction: Instruction) -> Fragment:
    """From `BuildMI` to the end of its statement."""
    file, start, end = instruction.build.code
    return Fragment(file, start, max(file.code.find(";", end) + 1, end))
