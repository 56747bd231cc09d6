"""The DirectX intrinsics that a function owes: one for each op and each set of constants."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product

from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.names import intrinsic_stem, snake_case


@dataclass(frozen=True)
class Variant:
    # As C++ spells it: `dx_frac`.
    intrinsic: str
    op: DxilOp
    # By position among the op's arguments: DXC's name and the value.
    constants: Mapping[int, tuple[str, int]]

    @property
    def is_unsigned(self) -> bool:
        return any(name.endswith("::Unsigned") for name, _ in self.constants.values())


def owed_variants(source: LlvmSource, chain: Chain) -> list[Variant]:
    """Those that no record maps yet, under the names that the tree has for them already."""
    if chain.facts is None or not chain.facts.is_direct:
        return []
    own = [use.name for use in chain.routes[Target.DIRECTX].own]
    mapped = {
        (op.opcode, selector.constants)
        for name in own
        for op, selector in source.ops_by_intrinsic.get(name, ())
    }
    owed = [
        variant
        for variant in _all_variants(chain.facts, has_selectors(source))
        if (variant.op.opcode, tuple(n for _, n in variant.constants.values())) not in mapped
    ]
    # The name of an unsigned variant is the longer one.
    unmapped = sorted((name for name in own if name not in source.ops_by_intrinsic), key=len)
    if len(unmapped) == len(owed) and len({variant.op.opcode for variant in owed}) == 1:
        return [replace(each, intrinsic=name) for each, name in zip(owed, unmapped, strict=True)]
    return owed


def has_selectors(source: LlvmSource) -> bool:
    """Before LLVM 20, a record maps one intrinsic and passes on its operands as they are."""
    return "IntrinSelect" in source.place("dxil-ops").tablegen.namespace.classes


def _all_variants(function: Function, with_constants: bool) -> list[Variant]:
    variants = []
    for opcode in function.own_opcodes:
        op = dxil_ops()[opcode]
        stem = snake_case(op.name) if function.own_opcodes[1:] else intrinsic_stem(function.name)
        choices = {
            op.argument_names.index(each.argument): each.values.items()
            for each in function.selectors
            if with_constants
        }
        positions = sorted(choices)
        combinations = list(product(*(choices[position] for position in positions)))
        for constants in combinations:
            variant = Variant(f"dx_{stem}", op, dict(zip(positions, constants, strict=True)))
            if variant.is_unsigned and len(combinations) > 1:
                namespace, _, operation = variant.intrinsic.rpartition("_")
                variant = replace(variant, intrinsic=f"{namespace}_u{operation}")
            variants.append(variant)
    return variants
