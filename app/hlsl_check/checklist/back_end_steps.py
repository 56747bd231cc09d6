"""Judges the intrinsic and lowering steps of both targets."""

from hlsl_check.checklist.lowerings import judge_lowering
from hlsl_check.checklist.verdict import Borrowed, Verdict, absent, combine, unfinished
from hlsl_check.expected.ops import all_ops, can_do_without_intrinsic, own_ops, variants
from hlsl_check.model import State
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.methods.idioms import is_pointer_intrinsic
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain, IntrinsicUse, Lowering, Route, Way
from hlsl_check.trace.names import intrinsic_stem
from hlsl_check.trace.ops import opcode_of
from hlsl_check.trace.wording import file_name, joined, listed, spelt, titled


def judge_intrinsic(source: LlvmSource, chain: Chain, target: Target) -> Verdict:
    route, place = chain.routes[target], source.intrinsics_place(target)

    def judge(use: IntrinsicUse) -> Verdict:
        reached = tuple(each.site for each in use.inner_definitions)
        if not target.owns(use.name):
            kind = "calls the runtime function" if use.name.startswith("__") else "uses the generic"
            return Verdict(State.NOT_NEEDED, f"It {kind} `{spelt(use.name)}`.", reached=reached)
        if use.definition is None:
            return absent(f"Define `{spelt(use.name)}` in `{place.home}`.", place.doubt)
        defined = listed(spelt(each.name) for each in route.own if each.definition)
        reason = f"`{file_name(place.home)}` defines {defined}."
        return Verdict(State.DONE, reason, (use.definition.site,), reached)

    task = f"Define `int_{target}_{intrinsic_stem(chain.name)}` in `{place.home}`"
    task += " and emit it." if any(each.codegen for each in chain.front_end.own_builtins) else "."
    verdicts = [judge(use) for use in route.intrinsics]
    verdict = _judge_route(chain, route, verdicts, absent(task, place.doubt))
    if verdict.state is State.DONE and (idle := _builtins_without_codegen(chain, route)):
        lack = f"Codegen emits no {target.label} intrinsic for {listed(idle)}."
        return verdict._replace(state=State.PARTIAL, reason=lack)
    if target is Target.DIRECTX and len(route.own) < _variant_count(chain):
        return _lacking_variant(source, chain, verdict)
    return verdict


def judge_dxil_op(source: LlvmSource, chain: Chain) -> Verdict:
    route, place = chain.routes[Target.DIRECTX], source.place("dxil-ops")
    is_method = chain.subject.is_method
    is_direct = bool(chain.facts and chain.facts.is_direct) and not is_method
    to_ops = f" to {_named_ops(chain, 'or')}" if is_method and _named_ops(chain) else ""
    by_hand = f"{to_ops} in `{source.place('dx-lowering').home}`."
    if is_method:
        task = f"Lower its intrinsic{by_hand}"
    elif is_direct:
        task = f"Map it to {_named_ops(chain)} in `{place.home}`."
    else:
        task = f"Expand it in `{source.place('dx-expansion').home}`, or write it in the header."

    def judge(use: IntrinsicUse) -> Verdict:
        verdict = judge_lowering(source, use.lowering, Target.DIRECTX)
        if is_method and verdict.state is State.MISSING and not is_pointer_intrinsic(use.name):
            return verdict._replace(reason=f"Lower `{spelt(use.name)}`{by_hand}")
        if use.via or not is_direct:
            return verdict
        if verdict.state is State.MISSING:
            ops = _named_ops(chain, "or")
            return verdict._replace(reason=f"Map `{spelt(use.name)}` to {ops} in `{place.home}`.")
        if _leaves_calls_alone(use.lowering):
            lack = f"The expansion of `{spelt(use.name)}` leaves some calls alone. {task}"
            return unfinished(lack, place.doubt, verdict.sites)._replace(reached=verdict.reached)
        return verdict

    if not route.intrinsics and not route.doubt and (atomic := _judge_atomic(source, chain)):
        return atomic
    if not route.intrinsics and route.doubt and is_direct and not _has_own_op(source, chain):
        # Whatever its codegen emits, no record is there to take it.
        return absent(task, place.doubt)
    verdicts = [judge(use) for use in route.intrinsics]
    verdict = _judge_route(chain, route, verdicts, absent(task, place.doubt))
    mappings = [each for use in route.own for each in source.ops.mappings(use.name)]
    mapped_variants = {(op.name, selector.constants) for op, selector in mappings}
    if len(mappings) == len(route.own) and len(mapped_variants) < _variant_count(chain):
        return _lacking_variant(source, chain, verdict)
    return verdict


def judge_spirv_lowering(source: LlvmSource, chain: Chain) -> Verdict:
    route, place = chain.routes[Target.SPIRV], source.place("spv-selector")
    task = f"Add a case for its intrinsic to `selectIntrinsic` in `{place.home}`."
    verdicts = [judge_lowering(source, use.lowering, Target.SPIRV) for use in route.intrinsics]
    return _judge_route(chain, route, verdicts, absent(task, place.doubt))


def without_intrinsic(chain: Chain, route: Route, not_begun: Verdict) -> Verdict:
    """The verdict on a back-end step for a function that has no intrinsic of its own there."""
    if not route.is_known:
        return Verdict(State.UNKNOWN, route.doubt) if route.doubt else not_begun
    lenders = [use.via for use in route.intrinsics if use.via]
    how = f"is built from {listed(lenders)}" if lenders else "is plain IR"
    if not _can_do_without_intrinsic(chain, route):
        why = f"On {route.target.label} it {how}, which cannot stand in for {_named_ops(chain)}."
        return not_begun._replace(reason=f"{why} {not_begun.reason}")
    builtins = [use for use in chain.front_end.builtins if route.target in use.targets]
    cases = [case.site for use in builtins if use.via is None for case in use.links.codegen]
    where = cases or [each.site for each in chain.front_end.declarations[:1]]
    return Verdict(State.NOT_NEEDED, f"On {route.target.label} it {how}.", reached=tuple(where))


def _can_do_without_intrinsic(chain: Chain, route: Route) -> bool:
    if chain.facts is None:
        return True
    is_formula = bool(route.intrinsics)
    borrowed = chain.routes[Target.DIRECTX].intrinsics if is_formula else ()
    opcodes = [opcode_of(op) for use in borrowed if use.via for op in use.lowering.all_ops]
    # A gap in what it borrows is reported as that, and hides which op this would lead to.
    if any(use.via and not use.lowering.is_finished for use in borrowed):
        return True
    return can_do_without_intrinsic(chain.facts, route.target, is_formula, opcodes)


def _judge_route(
    chain: Chain, route: Route, verdicts: list[Verdict], not_begun: Verdict
) -> Verdict:
    pairs = list(zip(route.intrinsics, verdicts, strict=True))
    own = [verdict for use, verdict in pairs if use.via is None]
    borrowed = [Borrowed(use.via, verdict) for use, verdict in pairs if use.via]
    if own and route.doubt and chain.subject.is_method:
        # One of its builtins may emit another intrinsic.
        own.append(Verdict(State.UNKNOWN, route.doubt))
    verdict = combine(own or [without_intrinsic(chain, route, not_begun)], borrowed)
    return verdict._replace(is_required=any(route.target.owns(use.name) for use in route.own))


def _builtins_without_codegen(chain: Chain, route: Route) -> list[str]:
    """Of a method whose other builtins do emit something for the target."""
    builtins = chain.front_end.own_builtins if chain.subject.is_method else []
    idle = [each.spelling for each in builtins if not each.emissions[route.target].is_handled]
    return idle if len(idle) < len(builtins) else []


def _leaves_calls_alone(lowering: Lowering) -> bool:
    """An expansion returns null for a call that it leaves to an op."""
    gives_up = any(each.code.split() == ["return", "nullptr;"] for each in lowering.code)
    return lowering.way is Way.EXPANSION and gives_up


def _has_own_op(source: LlvmSource, chain: Chain) -> bool:
    opcodes = chain.facts.own_opcodes if chain.facts else ()
    return any(map(source.ops.numbered, opcodes))


def _judge_atomic(source: LlvmSource, chain: Chain) -> Verdict | None:
    """An atomic instruction is plain IR, but on a resource it has to become an op."""
    ops = all_ops(chain.facts) if chain.facts else []
    op = next((op for op in ops if op.op_class.startswith("atomic")), None)
    if op is None:
        return None
    place, name = source.place("dxil-ops"), titled(op)
    sites = tuple(record.site for record in source.ops.numbered(op.opcode))
    if not sites:
        task = f"Define {name} in `{place.home}`, and lower its atomic instruction to that."
        return absent(task, place.doubt)
    if not chain.routes[Target.DIRECTX].is_known:
        return Verdict(State.MISSING, f"Emit an atomic instruction; {name} is there to take it.")
    return Verdict(State.DONE, f"On a resource, its atomic instruction becomes {name}.", sites)


def _named_ops(chain: Chain, conjunction: str = "and") -> str:
    ops = own_ops(chain.facts) if chain.facts else []
    return joined([titled(op) for op in ops], conjunction)


def _variant_count(chain: Chain) -> int:
    # A method's ops depend on the shader model, and are chosen by hand.
    return len(variants(chain.facts)) if chain.facts and not chain.subject.is_method else 0


def _lacking_variant(source: LlvmSource, chain: Chain, verdict: Verdict) -> Verdict:
    uses = chain.routes[Target.DIRECTX].own
    selectors = [each.selector for use in uses for each in source.ops.mappings(use.name)]
    needs_constants = bool(chain.facts and chain.facts.constant_arguments)
    # One intrinsic may carry the variant as an operand, or be expanded.
    is_fixed = selectors and all(each.constants or not needs_constants for each in selectors)
    if verdict.state is not State.DONE or not is_fixed:
        return verdict
    if not source.place("dxil-ops").is_in_sight:
        return verdict
    ops = _named_ops(chain)
    owed = f"a signed and an unsigned variant of {ops}" if needs_constants else ops
    reason = f"DXC lowers it to {owed}; not all of them are here yet."
    return verdict._replace(state=State.PARTIAL, reason=reason)
