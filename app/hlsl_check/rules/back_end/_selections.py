"""Pairs what the SPIR-V selector builds for each function with what DXC emits."""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.expected.spirv import SpirvVariant, spirv_variants
from hlsl_check.reference.signatures import parameter_counts
from hlsl_check.rules.context import Context
from hlsl_check.source.cpp import Case
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.builds import Given
from hlsl_check.trace.chain import Chain, IntrinsicUse, Way
from hlsl_check.trace.instructions import Selected, selected_by
from hlsl_check.trace.names import name_key

# `nclamp`, `fdot`, `firstbitshigh`, `dot4add_i8packed`, `wave_reduce_umax`
_TYPE_LETTERS = {"n": "float", "f": "float", "s": "signed", "i": "signed", "u": "unsigned"}
_ALL_TYPES = ("float", "signed", "unsigned")


class Lowered(NamedTuple):
    """One intrinsic of a function, for one kind of operand."""

    chain: Chain
    use: IntrinsicUse
    # `float`, `signed` or `unsigned`, if the intrinsic's name says which it is for.
    named_type: str | None
    # Any one of them is right. Empty if DXC emits a formula.
    variants: tuple[SpirvVariant, ...]
    given: Given
    selected: Selected

    @property
    def case(self) -> Case:
        return self.use.lowering.cases[-1]


def lowered_for(context: Context, chain: Chain) -> Iterator[Lowered]:
    uses = [use for use in chain.routes[Target.SPIRV].own if _is_its_own(context, chain, use)]
    named_types = {use.name: _named_type(use.name, chain.name) for use in uses}
    for use in uses:
        lowering = use.lowering
        if lowering.way is not Way.SELECTOR_CASE or lowering.gap or len(lowering.cases) > 1:
            continue
        count = _operand_count(chain, use)
        for variants in _choices(chain.name, use.name, named_types):
            given = Given(_operand_type(variants), operand_count=count)
            if selected := selected_by(lowering.cases[-1], given):
                yield Lowered(chain, use, named_types[use.name], variants, given, selected)


def _is_its_own(context: Context, chain: Chain, use: IntrinsicUse) -> bool:
    """False if a link before it leads to another function's intrinsic. The fault is there."""
    if not is_target_intrinsic(use.name) and use.lowering.way is not Way.RUNTIME_TABLE:
        return context.tracer.meaning.function_of(use.name) == chain.name
    owners = context.tracer.adoption.owners(use.name)
    return not owners or chain.name in owners


def _named_type(intrinsic: str, function: str) -> str | None:
    key, plain = name_key(intrinsic), name_key(function)
    letters = (key[at] for at in range(len(key)) if key[:at] + key[at + 1 :] == plain)
    return _TYPE_LETTERS.get(next(letters, ""))


def _choices(
    function: str, intrinsic: str, named_types: dict[str, str | None]
) -> list[tuple[SpirvVariant, ...]]:
    """For each kind of operand that the intrinsic takes, the variants that are right."""
    variants = spirv_variants(function)
    if named := named_types[intrinsic]:
        types = [named]
    elif list(named_types.values()).count(None) > 1:
        return [variants]
    else:
        types = [each for each in _ALL_TYPES if each not in named_types.values()]
        # LLVM's integers have no sign, so the unsigned form needs an intrinsic of its own.
        types = [each for each in types if each != "unsigned" or "signed" not in types]
    fitting = [each for each in variants if not each.types or set(each.types) & set(types)]
    return [(each,) for each in fitting] or [()]


def _operand_type(variants: tuple[SpirvVariant, ...]) -> str | None:
    if len(variants) != 1 or not variants[0].types:
        return None
    return "OpTypeFloat" if "float" in variants[0].types else "OpTypeInt"


def _operand_count(chain: Chain, use: IntrinsicUse) -> int | None:
    """None unless the intrinsic takes as many as the function. If not, the fault is its own."""
    if not use.definition:
        return None
    try:
        signature = use.definition.signature
    except UnreadableError:
        return None
    counts = parameter_counts(chain.name)
    if signature is None or counts != {len(signature[1])}:
        return None
    results, parameters, _ = signature
    return len(results) + 1 + len(parameters)
