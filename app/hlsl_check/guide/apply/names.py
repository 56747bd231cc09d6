"""The names of a function's intrinsics. Those that the author has chosen go before ours."""

from hlsl_check.expected.meanings import meanings
from hlsl_check.expected.ops import variants
from hlsl_check.guide.apply.draft import CannotWriteError, Draft
from hlsl_check.guide.variants import OwedIntrinsic, owed_intrinsics, unsigned_name
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.chain import Way
from hlsl_check.trace.names import name_key


def mapped(draft: Draft) -> list[OwedIntrinsic]:
    """Its intrinsics that a record maps to its op, with DXC's constants."""
    return [
        OwedIntrinsic(use.name, variant)
        for use in draft.own(Target.DIRECTX)
        for op, selector in draft.source.ops.mappings(use.name)
        for variant in variants(draft.function)
        if (op.opcode, selector.constants) == (variant.op.opcode, variant.values)
    ]


def unmapped(draft: Draft) -> list[OwedIntrinsic]:
    """One for each variant that no record maps yet. None if it is lowered in another way."""
    uses = draft.own(Target.DIRECTX)
    if len(mapped(draft)) != sum(use.lowering.way is not Way.NONE for use in uses):
        return []
    owed = owed_intrinsics(draft.source, draft.chain)
    chosen = [name for name in _chosen(draft) if not draft.source.ops.mappings(name)]
    if {each.name for each in owed}.issuperset(chosen) or not owed:
        return owed
    if not any(map(is_target_intrinsic, chosen)):
        by_op = meanings().ops
        names = [
            name for each in owed for name in chosen if name in by_op.get(each.variant.op.name, ())
        ]
    elif len({each.variant.op.opcode for each in owed}) > 1:
        names = []
    elif len(owed) == 2 and len(chosen) == 1 and _is_named_after(draft, chosen[0]):
        names = [chosen[0], unsigned_name(chosen[0])]
    else:
        # The name of an unsigned variant is the longer one.
        names = sorted(chosen, key=len)
    if len(names) != len(owed):
        raise CannotWriteError("We cannot tell which of its intrinsics is for which op and sign.")
    return [each._replace(name=name) for each, name in zip(owed, names, strict=True)]


def _chosen(draft: Draft) -> list[str]:
    """A SPIR-V intrinsic or a getter names the DirectX intrinsic too, as they share a stem."""
    getters = draft.source.getters.values()
    return (
        [use.name for use in draft.own(Target.DIRECTX)]
        or [use.name.replace("spv_", "dx_", 1) for use in draft.own(Target.SPIRV) if use.definition]
        or [e.intrinsics[Target.DIRECTX] for e in getters if _is_named_after(draft, e.site.symbol)]
    )


def _is_named_after(draft: Draft, symbol: str) -> bool:
    return name_key(symbol) == name_key(draft.function.name)
