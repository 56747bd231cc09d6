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
from hlsl_check.reference.spirv_selector import selector_idioms
from hlsl_check.rules.back_end._selections import Lowered
from hlsl_check.rules.back_end._selector_faults import Fault, selector_problems
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.overloads import overloads_of
from hlsl_check.source.header import Declaration
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.instructions import Instruction, selected_by
from hlsl_check.trace.spirv import may_be_resized
from hlsl_check.trace.wording import joined

SEVERITY = Severity.ERROR

_WIDTHS = {
    **dict.fromkeys(("half", "int16_t", "uint16_t"), 16),
    **dict.fromkeys(("double", "int64_t", "uint64_t"), 64),
}
_ASKS_FOR_A_WIDTH = re.compile(r"Width|Size|Bits|16|32|64")
_CONVERTS_IN_CODEGEN = re.compile(r"Create\w*(?:Ext|Trunc|Cast)")
# A call whose arguments are plain names.
_PLAIN_CALL = re.compile(r"\b(?P<callee>\w++)(?P<types><[^;()]*>)?\((?P<arguments>[\w\s,]*+)\)")


def check(context: Context) -> Iterator[Problem]:
    yield from selector_problems(context, _faults)


def _faults(context: Context, function: Sequence[Lowered]) -> Iterator[Fault]:
    faulty: dict[int, list[tuple[Lowered, Instruction]]] = {}
    for lowered in function:
        if not any(is_only_32_bits(variant.name) for variant in lowered.variants):
            continue
        for width in _widths_that_arrive(context, lowered):
            if instruction := _unconverted(lowered, width):
                faulty.setdefault(width, []).append((lowered, instruction))
    if faulty:
        pairs = [pair for each in faulty.values() for pair in each]
        widths = joined([f"{width}-bit" for width in sorted(faulty)])
        instruction = pairs[0][1]
        yield Fault(
            [lowered for lowered, _ in pairs],
            instruction.origin,
            f"sends {widths} operands straight to `{instruction.name}`, which Vulkan allows "
            "only at 32 bits. Convert them to 32-bit components first.",
            topic=widths,
        )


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
    own = {variant.name for variant in lowered.variants}
    return next((each for each in selected.instructions if each.name in own), None)


def _widths_that_arrive(context: Context, lowered: Lowered) -> set[int]:
    """Those other than 32 that the header declares, and that nothing converts on the way."""
    chain, opcode = lowered.chain, lowered.use.lowering.generic_opcode
    if not lowered.use.is_emitted or (opcode and may_be_resized(context.source, opcode)):
        return set()
    for links in chain.front_end.own_builtins:
        has_fixed_types = links.definition and not links.definition.needs_sema_case
        code = links.emissions[Target.SPIRV].code
        if has_fixed_types or any(_CONVERTS_IN_CODEGEN.search(each.code) for each in code):
            return set()
    widths = set()
    for declaration in chain.front_end.declarations:
        declared = overloads_of(context, declaration)
        overloads = declared.overloads if declared else ()
        elements = {first.element for each in overloads for first in each.parameters[:1] if first}
        for element in elements & _WIDTHS.keys():
            if declaration.builtin or _forwards(chain, declaration, element):
                widths.add(_WIDTHS[element])
    return widths


def _forwards(chain: Chain, declaration: Declaration, element: str | None = None) -> bool:
    """Whether its body hands a parameter to a builtin as it is, at most through one template."""
    body = declaration.code_for(Target.SPIRV) or ""
    for call in _PLAIN_CALL.finditer(body):
        names = re.findall(r"\w+", call["arguments"])
        if any(re.search(rf"\b{name}\s*+=(?!=)", body) for name in names):
            continue
        if call["callee"].startswith("__builtin_"):
            return True
        helpers = [each for each in chain.front_end.helpers if each.name == call["callee"]]
        # A template's argument may name another type than the parameter has.
        keeps_type = element and (
            not call["types"] or re.search(rf"\b(T|{element})", call["types"])
        )
        if keeps_type and len(helpers) == 1 and "template" in helpers[0].head:
            return _forwards(chain, helpers[0])
    return False
