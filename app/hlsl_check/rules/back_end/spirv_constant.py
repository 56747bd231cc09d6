"""The SPIR-V selector passes the scope, group operation and other constants that DXC passes.

They tell apart the functions that share an instruction: `WaveActiveSum` from `WavePrefixSum`, one
barrier from another, and the directions of a quad swap. A barrier that orders more memory than
DXC's is only slower, so that is a warning.

Bad:

```diff llvm/lib/Target/SPIRV/SPIRVInstructionSelector.cpp
       .addUse(GR.getOrCreateConstInt(SPIRV::Scope::Subgroup, I))
-      .addImm(SPIRV::GroupOperation::Reduce)
+      .addImm(SPIRV::GroupOperation::ExclusiveScan)
```

Good:

```diff llvm/lib/Target/SPIRV/SPIRVInstructionSelector.cpp
       .addUse(GR.getOrCreateConstInt(SPIRV::Scope::Subgroup, I))
-      .addImm(SPIRV::GroupOperation::Reduce)
+      .addImm(static_cast<unsigned>(SPIRV::GroupOperation::Reduce))
```
"""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from hlsl_check.expected.spirv import Constant as Expected
from hlsl_check.model import Edit, Severity
from hlsl_check.reference.spirv import OPERAND_ENUMS, spirv_grammar
from hlsl_check.reference.spirv_selector import selector_idioms
from hlsl_check.rules.back_end._selections import Lowered
from hlsl_check.rules.back_end._selector_faults import Fault, selector_problems
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.evaluation.values import Constant
from hlsl_check.trace.builds import Operand
from hlsl_check.trace.instructions import Instruction
from hlsl_check.trace.wording import joined

SEVERITY = Severity.ERROR

_ROLES = {
    "Execution": "the execution scope",
    "Memory": "the memory scope",
    "Semantics": "the memory semantics",
    "Operation": "the group operation",
    "Direction": "the direction",
    "Packed Vector Format": "the packed format",
}


class _Mismatch(NamedTuple):
    operand: str
    given: Constant
    value: int
    expected: Expected
    where: Fragment


def check(context: Context) -> Iterator[Problem]:
    yield from selector_problems(context, _faults)


def _faults(_: Context, function: Sequence[Lowered]) -> Iterator[Fault]:
    for lowered in function:
        for instruction in lowered.selected.instructions:
            if mismatches := list(_mismatches(lowered, instruction)):
                yield _fault(lowered, mismatches)


def _mismatches(lowered: Lowered, instruction: Instruction) -> Iterator[_Mismatch]:
    expected = _expected(lowered, instruction)
    if not expected or not instruction.entry:
        return
    names = [name.rstrip("?") for name in instruction.entry.operands]
    count = len(instruction.operands)
    # With one left out, the others are not in their places. That is `spirv-operands`' to report.
    is_short = count < sum(not name.endswith("?") for name in instruction.entry.operands)
    if (is_short and not instruction.build.is_open) or count > len(names):
        return
    for name, operand in zip(names, instruction.operands, strict=False):
        if name in expected and (
            given := _wrong_choice(instruction, name, operand, expected[name])
        ):
            where = given.origin or operand.argument
            yield _Mismatch(name, given, _value_of(given) or 0, expected[name], where)


def _wrong_choice(
    instruction: Instruction, name: str, operand: Operand, expected: Expected
) -> Constant | None:
    """Of the constants that the operand may be, if we know them all."""
    choices = [each for each in operand.lazy.value if isinstance(each, Constant)]
    values = list(map(_value_of, choices))
    if len(choices) < len(operand.lazy.value) or None in values:
        return None
    wrong = [each for each in choices if _value_of(each) != expected.value]
    for pattern, constants in selector_idioms().groupshared.items():
        if name in constants and re.fullmatch(pattern, instruction.name):
            if expected.value not in values and len(choices) > 1:
                break
            groupshared = spirv_grammar().value_of(name, constants[name])
            return next((each for each in wrong if _value_of(each) != groupshared), None)
    return wrong[-1] if wrong and expected.value not in values else None


def _expected(lowered: Lowered, instruction: Instruction) -> dict[str, Expected]:
    for variant in lowered.variants:
        if instruction.name == variant.name:
            return dict(variant.constants)
        if instruction.name in selector_idioms().parts.get(variant.name, ()):
            return dict(variant.constants) if variant.name in lowered.selected.names else {}
    return {}


def _value_of(constant: Constant) -> int | None:
    values = []
    for term in constant.terms:
        enum, _, name = str(term).partition("::")
        values.append(
            term if isinstance(term, int) else spirv_grammar().enums.get(enum, {}).get(name)
        )
    known = [each for each in values if each is not None]
    return reduce(or_, known) if len(known) == len(values) else None


def _fault(lowered: Lowered, mismatches: list[_Mismatch]) -> Fault:
    passes = joined(
        [
            f"{_written(each.given)} as {_ROLES.get(each.operand, each.operand)}"
            for each in mismatches
        ]
    )
    right = joined([_spelt(each) for each in mismatches])
    is_only_stronger = all(map(_is_stronger, mismatches))
    return Fault(
        [lowered],
        mismatches[0].where,
        f"passes {passes}, but DXC passes {right}.",
        topic=" ".join(f"{each.operand} {each.value} {each.expected.value}" for each in mismatches),
        edits=_edits(mismatches[0]) if len(mismatches) == 1 else (),
        severity=Severity.WARNING if is_only_stronger else None,
    )


def _written(constant: Constant) -> str:
    return f"`{' | '.join(str(term).rpartition('::')[2] for term in constant.terms)}`"


def _spelt(mismatch: _Mismatch) -> str:
    name, value = mismatch.expected
    has_number = mismatch.given.number is not None and not name.isdigit()
    return f"`{name.replace('|', ' | ')}`" + (f" ({value})" if has_number else "")


def _is_stronger(mismatch: _Mismatch) -> bool:
    if mismatch.operand == "Memory":
        # The widest scope has the lowest number.
        return mismatch.value < mismatch.expected.value
    flags = spirv_grammar().enums["MemorySemantics"]
    value = mismatch.value
    if value & flags["SequentiallyConsistent"]:
        value |= flags["AcquireRelease"]
    return mismatch.operand == "Semantics" and not mismatch.expected.value & ~value


def _edits(mismatch: _Mismatch) -> tuple[Edit, ...]:
    """A name for a name, or a number for a number. LLVM may spell an extension's name otherwise."""
    (file, start, end), (name, value) = mismatch.where, mismatch.expected
    if mismatch.operand == "Semantics" or mismatch.operand == "Memory" or name.endswith("NV"):
        return ()
    if mismatch.given.number is not None:
        return (file.edit(start, end, str(value)),)
    enum, _, written = str(mismatch.given.terms[0]).partition("::")
    is_alike = enum == OPERAND_ENUMS.get(mismatch.operand)
    return (file.edit(end - len(written), end, name),) if is_alike else ()
