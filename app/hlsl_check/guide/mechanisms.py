"""How a step is done, so that its example can be one that does it in the same way."""

import re

from hlsl_check.expected.ops import all_ops
from hlsl_check.expected.spirv import owed_variants
from hlsl_check.model import Evidence, StepId
from hlsl_check.source.layout import layout
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain, Way
from hlsl_check.trace.spirv import names_selected

_DIRECTX_STEPS = (StepId.DX_INTRINSIC, StepId.DXIL_OP, StepId.DX_TEST)
_SPIRV_STEPS = (StepId.SPV_INTRINSIC, StepId.SPV_LOWERING, StepId.SPV_TEST)
_LOADS_BUILT_IN = re.compile(r"case Intrinsic::(spv_\w++):\s*+return [^;]{0,200}?BuiltIn::")
_FRONT_END, _EXPANSION, _FORMULA = "an HLSL builtin", "an expansion", "a formula"
_ACCESS = "an access to a resource"
# These say little of the code, so only a function that is alike makes an example of one.
VAGUE = (_FRONT_END, _EXPANSION, _FORMULA, _ACCESS)


def asked_for(chain: Chain, step: StepId) -> str:
    """By DXC's facts."""
    facts = chain.facts
    if step in _SPIRV_STEPS:
        return next((each.mechanism for each in owed_variants(chain.name)), _FORMULA)
    if step not in _DIRECTX_STEPS:
        return _FRONT_END
    if facts and facts.is_direct:
        return _op_record(has_constants=bool(facts.constant_arguments))
    is_on_resource = facts and any("res" in op.arguments for op in all_ops(facts))
    return _ACCESS if is_on_resource else _EXPANSION


def used_by(chain: Chain, step: StepId) -> str | None:
    """By the source. None if it takes a shortcut, such as a generic builtin or intrinsic."""
    if step not in (*_DIRECTX_STEPS, *_SPIRV_STEPS):
        families = (layout().family_of(each.spelling) for each in chain.front_end.own_builtins)
        is_for_hlsl = next(families, None) is layout().builtin_families[0]
        return _FRONT_END if is_for_hlsl or step in (StepId.HEADER, StepId.CODEGEN_TEST) else None
    target = Target.SPIRV if step in _SPIRV_STEPS else Target.DIRECTX
    use = next(iter(chain.routes[target].own), None)
    if use is None or not target.owns(use.name):
        return _ACCESS if use is None and target is Target.DIRECTX else None
    lowering = use.lowering
    if lowering.way is Way.OP_RECORD:
        selectors = (each for op in lowering.ops for each in op.selectors)
        return _op_record(any(each.constants for each in selectors if each.intrinsic == use.name))
    if lowering.way is not Way.SELECTOR_CASE:
        return _EXPANSION if lowering.way is Way.EXPANSION else None
    variants, selected = owed_variants(chain.name), {s.symbol for s in names_selected(lowering)}
    built = (each.mechanism for each in variants if each.name in selected)
    return next(built, None) if variants else _FORMULA


def built_in_example(source: LlvmSource, chain: Chain, step: StepId) -> tuple[Evidence, ...]:
    """A tree may load built-ins only for semantics, such as `SV_GroupID`, which are no siblings."""
    if step is StepId.SPV_LOWERING and any(each.is_built_in for each in owed_variants(chain.name)):
        for file in source.place("spv-selector").files:
            if case := _LOADS_BUILT_IN.search(file.code):
                return (file.site(case[1], case.start(1)).evidence,)
    return ()


def _op_record(has_constants: bool) -> str:
    return "an op record with constants" if has_constants else "an op record"
