"""The verdict on what a back end does with one intrinsic."""

from hlsl_check.checklist.verdict import Verdict
from hlsl_check.model import State
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.methods.idioms import is_pointer_intrinsic
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Gap, Lowering, Way
from hlsl_check.trace.emission import RUNTIME_PREFIX
from hlsl_check.trace.wording import file_name, listed, spelt, titled


def judge_lowering(source: LlvmSource, lowering: Lowering, target: Target) -> Verdict:
    sites = lowering.sites
    if lowering.doubt:
        return Verdict(State.UNKNOWN, lowering.doubt, sites)
    if lowering.way is Way.NONE:
        return Verdict(State.MISSING, _task(source, lowering, target))
    if lowering.gap:
        return Verdict(State.PARTIAL, _lack(source, lowering, lowering.gap), sites)
    reason = _description(lowering)
    reached = tuple(site for inner in lowering.all_inner for site in inner.sites)
    for inner in lowering.inner:
        if not inner.is_finished:
            verdict = judge_lowering(source, inner, target)
            state = State.UNKNOWN if verdict.state is State.UNKNOWN else State.PARTIAL
            return Verdict(state, f"{reason} {verdict.reason}", sites, reached)
    return Verdict(State.DONE, reason, sites, reached)


def _description(lowering: Lowering) -> str:
    intrinsic = f"`{spelt(lowering.intrinsic)}`"
    home = f"`{file_name(lowering.sites[-1].path)}`"
    becomes = f"{intrinsic} becomes `{lowering.generic_opcode}`"
    match lowering.way:
        case Way.OP_RECORD:
            return f"{intrinsic} maps to {titled(lowering.ops[0])}."
        case Way.BY_HAND:
            to_ops = f" to {listed(op.name for op in lowering.ops)}" if lowering.ops else ""
            return f"`{file_name(lowering.cases[0].file.path)}` lowers {intrinsic}{to_ops}."
        case Way.EXPANSION:
            return f"{home} expands {intrinsic}."
        case Way.ACCESS:
            inner = listed(spelt(each.intrinsic) for each in lowering.inner)
            return f"{home} replaces {intrinsic} with {inner}."
        case Way.SELECTOR_CASE if lowering.generic_opcode:
            return f"{becomes}, which the selector handles."
        case Way.SELECTOR_CASE:
            return f"The selector has a case for {intrinsic}."
        case Way.LEGALIZER:
            return f"{becomes}, which the legalizer lowers."
        case Way.REWRITE:
            return f"{home} rewrites {intrinsic}."
    return f"{home} resolves the call to {intrinsic}."


def _lack(source: LlvmSource, lowering: Lowering, gap: Gap) -> str:
    intrinsic = f"`{spelt(lowering.intrinsic)}`"
    path = lowering.cases[0].file.path if lowering.cases else lowering.sites[0].path
    case = f"The case for {intrinsic} in `{file_name(path)}`"
    match gap:
        case Gap.EMPTY_CASE:
            return f"{case} builds nothing."
        case Gap.UNDEFINED_HELPER:
            return f"{case} calls {listed(lowering.names)}, which is not defined."
        case Gap.FAILING_HELPER:
            return f"{case} calls {listed(lowering.names)}, which only ever fails."
        case Gap.UNDEFINED_OP:
            records = source.place("dxil-ops").home
            return f"{case} needs {listed(lowering.names)}, which `{records}` does not define."
        case Gap.NOT_LISTED:
            return f"`{path}` names {intrinsic}, but `isIntrinsicExpansion` does not list it."
        case Gap.UNLOWERED_ACCESS:
            instruction, kind = lowering.names
            home = file_name(lowering.sites[0].path)
            return f"`{home}` does not lower `{instruction}` for `ResourceKind::{kind}`."
        case Gap.NOT_EXPANDED:
            return f"`{path}` names {intrinsic}, but no case expands it."


def _task(source: LlvmSource, lowering: Lowering, target: Target) -> str:
    intrinsic = lowering.intrinsic
    if target is Target.DIRECTX and is_pointer_intrinsic(intrinsic):
        return f"Replace `{spelt(intrinsic)}` in `{source.place('dx-resource-access').home}`."
    if target is Target.DIRECTX:
        ops, expansion = source.place("dxil-ops").home, file_name(source.place("dx-expansion").home)
        return f"Map `{spelt(intrinsic)}` to an op in `{ops}`, or expand it in `{expansion}`."
    if intrinsic.startswith(RUNTIME_PREFIX):
        return f"Resolve `{intrinsic}` in `{source.place('spv-runtime-functions').home}`."
    selector = source.place("spv-selector").home
    if lowering.generic_opcode:
        return f"Add `case TargetOpcode::{lowering.generic_opcode}` to `spvSelect` in `{selector}`."
    return f"Add `case Intrinsic::{intrinsic}` to `selectIntrinsic` in `{selector}`."
