"""The target intrinsics that belong to HLSL functions."""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, shared
from hlsl_check.source.builtins import Intrinsic
from hlsl_check.source.file import UnreadableError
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


@shared
def changed_definitions(context: Context) -> list[tuple[Owned, Intrinsic]]:
    edited = [
        target
        for target in Target
        if context.is_edited(context.source.intrinsics_place(target).home)
    ]
    return [
        (owned, definition)
        for owned in owned_intrinsics(context, *edited)
        if (definition := owned.use.definition)
        and context.is_changed(definition.site)
        and _is_readable(definition)
    ]


def _is_readable(definition: Intrinsic) -> bool:
    """One half-written record must not hide the mistakes of the others."""
    try:
        return definition.signature is not None
    except UnreadableError:
        return False
