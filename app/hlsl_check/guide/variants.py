"""The DirectX intrinsics that a function owes: one for each op and each set of constants."""

from typing import NamedTuple

from hlsl_check.expected.ops import Variant, own_ops, variants
from hlsl_check.reference.model import Function
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.names import intrinsic_stem


class OwedIntrinsic(NamedTuple):
    # As C++ spells it: `dx_frac`.
    name: str
    variant: Variant


def owed_intrinsics(source: LlvmSource, chain: Chain) -> list[OwedIntrinsic]:
    """Those that no record maps yet, under the names that the tree has for them already."""
    function = chain.facts
    if function is None or not function.is_direct:
        return []
    own = [use.name for use in chain.routes[Target.DIRECTX].own]
    mappings = [mapping for name in own for mapping in source.ops.mappings(name)]
    mapped = {(op.opcode, selector.constants) for op, selector in mappings}
    wanted = variants(function)
    if not has_selectors(source):
        wanted = [Variant(op, {}) for op in own_ops(function)]
    owed = [each for each in wanted if (each.op.opcode, each.values) not in mapped]
    # The name of an unsigned variant is the longer one.
    names = sorted((name for name in own if not source.ops.mappings(name)), key=len)
    if len(names) != len(owed) or len({each.op.opcode for each in owed}) != 1:
        names = [_usual_name(function, each, has_twin=len(wanted) > 1) for each in owed]
    return list(map(OwedIntrinsic, names, owed, strict=True))


def has_selectors(source: LlvmSource) -> bool:
    """Before LLVM 20, a record maps one intrinsic and passes on its operands as they are."""
    return "IntrinSelect" in source.place("dxil-ops").tablegen.namespace.classes


def _usual_name(function: Function, variant: Variant, has_twin: bool) -> str:
    has_several_ops = len(function.own_opcodes) > 1
    name = f"dx_{variant.op.name.lower() if has_several_ops else intrinsic_stem(function.name)}"
    return unsigned_name(name) if variant.is_unsigned and has_twin else name


def unsigned_name(intrinsic: str) -> str:
    namespace, _, operation = intrinsic.rpartition("_")
    return f"{namespace}_u{operation}"
