"""The target intrinsics that belong to HLSL functions."""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context
from hlsl_check.source.builtins import Intrinsic
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain, IntrinsicUse


class Owned(NamedTuple):
    chain: Chain
    target: Target
    use: IntrinsicUse

    @property
    def ops(self) -> list[DxilOp]:
        """What DXC lowers the function to, which holds even where the tree's opcode is wrong."""
        facts = self.chain.facts
        return [dxil_ops()[opcode] for opcode in facts.opcodes] if facts else []

    @property
    def is_wave(self) -> bool:
        """Quad ops count, as they do for DXC's shader flag."""
        return any("wave" in op.flags for op in self.ops)


def owned_intrinsics(context: Context, *targets: Target) -> Iterator[Owned]:
    """Of all functions: a change to a list or a record need not be about any."""
    for chain in context.tracer.chains.values():
        for target in targets:
            yield from (Owned(chain, target, use) for use in chain.routes[target].own)


def changed_definitions(context: Context) -> Iterator[tuple[Owned, Intrinsic]]:
    for owned in owned_intrinsics(context, *Target):
        definition = owned.use.definition
        if definition and context.is_changed(definition.site) and definition.signature:
            yield owned, definition
