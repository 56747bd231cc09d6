"""Whether DirectX lowers an intrinsic for a type."""

import re

from hlsl_check.coverage.model import ACCEPTED, Response
from hlsl_check.expected.intrinsic import SCALARIZABLE
from hlsl_check.expected.ir_types import OVERLOAD_LETTERS
from hlsl_check.expected.overloads import shape_of
from hlsl_check.model import Acceptance, Shape
from hlsl_check.reference import dxil_names as names
from hlsl_check.reference.operands import operand_facts
from hlsl_check.source.argument_values import helpers_of
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import BuiltinLinks, Chain, IntrinsicUse, Way
from hlsl_check.trace.intrinsic_calls import builds_plain_ir
from hlsl_check.trace.tested_types import has_flattened_matrix
from hlsl_check.trace.tests import TestFinder
from hlsl_check.trace.wording import spelt, titled

_CHOICE = re.compile(r"\bswitch\b|getNumElements\s*+\(\s*+\)\s*+[=!<>]=?\s*+\d")


def op_response(
    source: LlvmSource, links: BuiltinLinks, use: IntrinsicUse, operand: Type
) -> Response | None:
    """None if it becomes plain IR, or nothing lowers it yet. `operand` is the first argument."""
    lowering = use.lowering
    if lowering.doubt:
        return Response(Acceptance.UNKNOWN, f"we cannot tell how `{spelt(use.name)}` is lowered")
    if not (ops := lowering.all_ops):
        return None
    if lowering.way is not Way.OP_RECORD:
        # Such as the product that the `dot` of two scalars is.
        is_plain_ir = not operand.sizes and builds_plain_ir(links.emissions[Target.DIRECTX].code)
        return None if is_plain_ir else _response_by_hand(use, operand)
    op = ops[0]
    absent = absent_overload(op, operand.element) if len(ops) == 1 else None
    if absent and not may_convert(source, links, use):
        return Response(Acceptance.REFUSES, f"{titled(op)} has no `{absent}` overload", op.site)
    if operand.sizes and use.definition and _is_left_whole(source, links, use):
        cause = f"`{spelt(use.name)}` is not scalarizable, and {titled(op)} takes only scalars"
        return Response(Acceptance.REFUSES, cause, use.definition.site)
    return ACCEPTED


def _response_by_hand(use: IntrinsicUse, operand: Type) -> Response:
    """The C++ may convert the operand or pick among its ops, so a lack proves nothing."""
    ops = use.lowering.all_ops
    lacks = [absent_overload(op, operand.element) for op in ops]
    if not all(lacks):
        return ACCEPTED
    cause = f"{titled(ops[0])} has no `{lacks[0]}` overload, unless its lowering converts"
    return Response(Acceptance.UNKNOWN, cause, ops[0].site)


def doubt_about_length(
    source: LlvmSource, tests: TestFinder, chain: Chain, use: IntrinsicUse, operand: Type
) -> Response | None:
    """C++ that picks an op by a vector's length, as `Dot2` to `Dot4`, may know no longer one."""
    if shape_of(operand.sizes) in (Shape.SCALAR, Shape.VECTOR):
        return None
    run = use.lowering.code
    code = "\n".join(each.code for each in (*run, *helpers_of(run)))
    if not ("getNumElements" in code and _CHOICE.search(code)):
        return None
    uses = tests.back_end_tests(chain, Target.DIRECTX, use.name)
    if any(has_flattened_matrix(source, each) for each in uses):
        return None
    cause = f"the lowering of `{spelt(use.name)}` depends on the length, and no test has a long one"
    return Response(Acceptance.UNKNOWN, cause, next(iter(use.lowering.sites), None))


def absent_overload(op: OpRecord, element: str) -> str | None:
    """Such as `DoubleTy`, if the op's first operand picks the overload and the record lacks it."""
    own = {names.overload_letter(name) for entry in op.overloads for name in entry.names}
    # Another parameter than the first may be the op's first operand.
    letter = None if op.name in operand_facts().order else OVERLOAD_LETTERS.get(element)
    if not (own and letter) or None in own or op.arguments[:1] != (names.OVERLOAD,):
        return None
    return None if letter in own else names.SCALARS[letter]


def may_convert(source: LlvmSource, links: BuiltinLinks, use: IntrinsicUse) -> bool:
    """Whether the op may get another type than the builtin does."""
    sema = [case.body for case in links.sema if not case.why_unreadable]
    code = [each.code for each in (*sema, *links.emissions[Target.DIRECTX].code)]
    converts = any(word in text for text in code for word in operand_facts().conversions)
    return converts or _is_rewritten(source, use)


def _is_rewritten(source: LlvmSource, use: IntrinsicUse) -> bool:
    places = map(source.place, ("dx-expansion", "dx-lowering"))
    return any(place.cases(use.name) or not place.is_in_sight for place in places)


def _is_left_whole(source: LlvmSource, links: BuiltinLinks, use: IntrinsicUse) -> bool:
    """Whether a vector gets as far as the op. The scalarizer knows generic intrinsics by itself."""
    code = [each.code for each in links.emissions[Target.DIRECTX].code]
    if _is_rewritten(source, use) or any("ExtractElement" in text for text in code):
        return False
    signature = use.definition.signature if use.definition else None
    if signature is None or any(each.name == SCALARIZABLE for each in signature[2]):
        return False
    place = source.place("dx-scalarizer")
    has_property = any(SCALARIZABLE in file.code for file in source.place("dx-intrinsics").files)
    return not place.cases(use.name) and (has_property or bool(place.files and not place.doubt))
