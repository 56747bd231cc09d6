"""A 16-bit or 64-bit operand does not go straight to an instruction that Vulkan allows only at 32.

Such are the instructions that count, reverse and find bits, and the derivatives. The assembly looks
right, and only `spirv-val` with a Vulkan `--target-env` refuses it. Widen a 16-bit operand, and
split a 64-bit one.

Bad:

```diff clang/include/clang/Basic/HLSLIntrinsics.td
   let Body = "return __builtin_elementwise_popcount(p0);";
-  let VaryingTypes = [UIntTy];
+  let VaryingTypes = [UIntTy, UInt64Ty];
```

Good:

```diff clang/include/clang/Basic/HLSLIntrinsics.td
   let Body = "return __builtin_elementwise_popcount(p0);";
-  let VaryingTypes = [UIntTy];
+  let VaryingTypes = [IntTy, UIntTy];
```
"""

import re
from collections.abc import Iterator, Sequence

from hlsl_check.model import Severity
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.reference.spirv_functions import is_only_32_bits
from hlsl_check.reference.spirv_selector import meaning_of, selector_idioms
from hlsl_check.rules.back_end._selections import Lowered
from hlsl_check.rules.back_end._selector_faults import Fault, selector_problems
from hlsl_check.rules.back_end._widths import widths_that_arrive
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.cpp import Fragment
from hlsl_check.trace.instructions import Instruction, selected_by
from hlsl_check.trace.wording import joined

SEVERITY = Severity.ERROR

_ASKS_FOR_A_WIDTH = re.compile(r"Width|Size|Bits|16|32|64")


def check(context: Context) -> Iterator[Problem]:
    yield from selector_problems(context, _faults)


def _faults(context: Context, function: Sequence[Lowered]) -> Iterator[Fault]:
    # The lines that a diff hides may convert.
    if not context.source.place("spv-selector").is_in_sight:
        return
    faulty: dict[int, list[tuple[Lowered, Instruction]]] = {}
    for lowered in function:
        if not any(is_only_32_bits(variant.name) for variant in lowered.variants):
            continue
        for width in widths_that_arrive(context, lowered):
            if instruction := _unconverted(lowered, width):
                faulty.setdefault(width, []).append((lowered, instruction))
    if faulty:
        pairs = [pair for each in faulty.values() for pair in each]
        widths = joined([f"{width}-bit" for width in sorted(faulty)])
        instruction = pairs[0][1]
        yield Fault(
            [lowered for lowered, _ in pairs],
            _cause(*pairs[0]),
            f"sends {widths} operands straight to `{instruction.name}`, which Vulkan allows "
            "only at 32 bits. Convert them to 32-bit components first.",
            topic=widths,
        )


def _cause(lowered: Lowered, instruction: Instruction) -> Fragment:
    """The helper that builds it if that looks at widths, or else the place that names it."""
    code = instruction.build.code
    for helper in lowered.selected.selection.helpers:
        if helper.whole.start < code.start < helper.whole.end and "Width" in helper.whole.code:
            return code
    return instruction.origin


def _unconverted(lowered: Lowered, width: int) -> Instruction | None:
    results = [signature.result for signature in signatures_of(lowered.chain.name)]
    result_width = width if all(each.same_element_as == 0 for each in results) else None
    selected = selected_by(
        lowered.case, lowered.given._replace(width=width, result_width=result_width)
    )
    if selected is None or not selected.is_whole:
        return None
    if any(re.fullmatch(selector_idioms().converting, name) for name in selected.names):
        return None
    if any(_ASKS_FOR_A_WIDTH.search(each.code) for each in selected.selection.undecided):
        return None
    if _may_convert_unread(lowered):
        return None
    own = {variant.name for variant in lowered.variants}
    return next((each for each in selected.instructions if each.name in own), None)


def _may_convert_unread(lowered: Lowered) -> bool:
    """We take the work of a helper such as `selectExtInst` for granted, and do not enter it."""
    asking = (each for each in lowered.use.lowering.code if "BitWidth" in each.code)
    helpers = (each.file.definition_above(each.start) for each in asking)
    return any(each and meaning_of(each.name) == "selects_argument" for each in helpers)
