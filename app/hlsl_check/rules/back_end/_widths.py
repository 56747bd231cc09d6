"""The widths of the operands that reach the SPIR-V selector."""

import re

from hlsl_check.rules.back_end._selections import Lowered
from hlsl_check.rules.context import Context
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.header import Declaration
from hlsl_check.source.overloads.types import BITS
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.spirv import may_be_resized

_CONVERTS_IN_CODEGEN = re.compile(r"Create\w*(?:Ext|Trunc|Cast)")
# A call whose arguments are plain names.
_PLAIN_CALL = re.compile(r"\b(?P<callee>\w++)(?P<types><[^;()]*>)?\s*+\((?P<arguments>[\w\s,]*+)\)")


def widths_that_arrive(context: Context, lowered: Lowered) -> set[int]:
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
        declared = read_overloads(context.source, declaration)
        overloads = declared.overloads if declared else ()
        elements = {first.element for each in overloads for first in each.parameters[:1] if first}
        for element in elements:
            if (width := BITS.get(element, 32)) == 32:
                continue
            if declaration.builtin or _forwards(chain, declaration, element):
                widths.add(width)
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
