"""Judges the intrinsic and lowering steps of both targets."""

from hlsl_check.checklist.verdict import Verdict, absent, combine
from hlsl_check.model import State
from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain, IntrinsicUse, Link, Route
from hlsl_check.trace.names import intrinsic_stem
from hlsl_check.trace.wording import file_name, joined, listed, spelt


def judge_intrinsic(source: LlvmSource, chain: Chain, target: Target) -> Verdict:
    place = source.intrinsics_place(target)

    def judge(use: IntrinsicUse) -> Link:
        expanded = (source.intrinsics.get(name) for name in use.lowering.intrinsics)
        reached = tuple(each.site for each in expanded if each)
        if not target.owns(use.name):
            kind = "calls the runtime function" if use.name.startswith("__") else "uses the generic"
            return Link(State.NOT_NEEDED, f"It {kind} `{spelt(use.name)}`.", reached=reached)
        if use.definition is None:
            return absent(f"Define `{spelt(use.name)}` in `{place.home}`.", place.doubt)
        defined = listed(spelt(each.name) for each in route.own if each.definition)
        reason = f"`{file_name(place.home)}` defines {defined}."
        return Link(State.DONE, reason, (use.definition.site,), reached)

    route = chain.routes[target]
    task = f"Define `int_{target}_{intrinsic_stem(chain.name)}` in `{place.home}`"
    task += " and emit it." if any(each.codegen for each in chain.front_end.own_builtins) else "."
    verdict = _judge_route(
        chain, route, [judge(use) for use in route.intrinsics], absent(task, place.doubt)
    )
    if target is Target.DIRECTX and len(route.own) < _variant_count(chain):
        return _lacking_variant(source, chain, verdict)
    return verdict


def judge_dxil_op(source: LlvmSource, chain: Chain) -> Verdict:
    def judge(use: IntrinsicUse) -> Link:
        link = use.lowering.link
        if use.via is None and use.lowering.is_incomplete_expansion and is_direct:
            reason = f"The expansion of `{spelt(use.name)}` leaves some calls alone. {task}"
            return link._replace(
                state=State.UNKNOWN if place.doubt else State.PARTIAL,
                reason=place.doubt or reason,
            )
        return link._replace(reason=_map_task(chain, use, place.home) or link.reason)

    route, place = chain.routes[Target.DIRECTX], source.place("dxil-ops")
    if not route.intrinsics and not route.doubt and (atomic := _judge_atomic(source, chain)):
        return Verdict(atomic)
    is_direct = bool(chain.facts and chain.facts.is_direct)
    if is_direct:
        task = f"Map it to {_own_ops(chain)} in `{place.home}`."
    else:
        task = f"Expand it in `{source.place('dx-expansion').home}`, or write it in the header."
    verdict = _judge_route(
        chain, route, [judge(use) for use in route.intrinsics], absent(task, place.doubt)
    )
    selectors = [each for use in route.own for each in source.ops_by_intrinsic.get(use.name, ())]
    is_by_table = len(selectors) == len(route.own)
    if is_by_table and len({(op.name, each.constants) for op, each in selectors}) < _variant_count(
        chain
    ):
        return _lacking_variant(source, chain, verdict)
    return verdict


def judge_spirv_lowering(source: LlvmSource, chain: Chain) -> Verdict:
    route, place = chain.routes[Target.SPIRV], source.place("spv-selector")
    task = f"Add a case for its intrinsic to `selectIntrinsic` in `{place.home}`."
    links = [use.lowering.link for use in route.intrinsics]
    return _judge_route(chain, route, links, absent(task, place.doubt))


def without_intrinsic(chain: Chain, route: Route, not_begun: Link) -> Link:
    """The verdict on a back-end step for a function that has no intrinsic of its own there."""
    if not route.is_known:
        return Link(State.UNKNOWN, route.doubt) if route.doubt else not_begun
    lenders = [use.via for use in route.intrinsics if use.via]
    builtins = [use for use in chain.front_end.builtins if route.target in use.targets]
    cases = [case.site for use in builtins if use.via is None for case in use.links.codegen]
    how = f"is built from {listed(lenders)}" if lenders else "is plain IR"
    where = cases or [each.site for each in chain.front_end.declarations[:1]]
    return Link(State.NOT_NEEDED, f"On {route.target.label} it {how}.", reached=tuple(where))


def _judge_route(chain: Chain, route: Route, links: list[Link], not_begun: Link) -> Verdict:
    pairs = list(zip(route.intrinsics, links, strict=True))
    own = [link for use, link in pairs if use.via is None]
    borrowed = [(use.via, link) for use, link in pairs if use.via]
    link = combine(own, borrowed, without_intrinsic(chain, route, not_begun))
    return Verdict(link, any(route.target.owns(use.name) for use in route.own))


def _judge_atomic(source: LlvmSource, chain: Chain) -> Link | None:
    """An atomic instruction is plain IR, but on a resource it has to become an op."""
    ops = (dxil_ops()[opcode] for opcode in (chain.facts.opcodes if chain.facts else ()))
    op = next((op for op in ops if op.op_class.startswith("atomic")), None)
    if op is None:
        return None
    place, name = source.place("dxil-ops"), f"`{op.name}` ({op.opcode})"
    sites = tuple(record.site for record in source.ops if record.opcode == op.opcode)
    if not sites:
        task = f"Define {name} in `{place.home}`, and lower its atomic instruction to that."
        return absent(task, place.doubt)
    if not chain.routes[Target.DIRECTX].is_known:
        return Link(State.MISSING, f"Emit an atomic instruction; {name} is there to take it.")
    return Link(State.DONE, f"On a resource, its atomic instruction becomes {name}.", sites)


def _map_task(chain: Chain, use: IntrinsicUse, home: str) -> str | None:
    is_missing = use.via is None and use.lowering.link.state is State.MISSING
    if is_missing and chain.facts and chain.facts.is_direct:
        return f"Map `{spelt(use.name)}` to {_own_ops(chain, 'or')} in `{home}`."
    return None


def _own_ops(chain: Chain, conjunction: str = "and") -> str:
    opcodes = chain.facts.own_opcodes if chain.facts else ()
    return joined([f"`{dxil_ops()[each].name}` ({each})" for each in opcodes], conjunction)


def _variant_count(chain: Chain) -> int:
    """How many ways DXC lowers the function, as for signed and unsigned operands."""
    if not (chain.facts and chain.facts.is_direct):
        return 1
    return max(
        [len(chain.facts.own_opcodes), *(len(each.values) for each in chain.facts.selectors)]
    )


def _lacking_variant(source: LlvmSource, chain: Chain, verdict: Verdict) -> Verdict:
    uses = chain.routes[Target.DIRECTX].own
    # One intrinsic may carry the variant as an operand, or be expanded.
    mappings = [each for use in uses for _, each in source.ops_by_intrinsic.get(use.name, ())]
    has_selectors = bool(chain.facts and chain.facts.selectors)
    is_fixed = mappings and all(each.constants or not has_selectors for each in mappings)
    if verdict.link.state is not State.DONE or not is_fixed:
        return verdict
    if not source.tree.is_complete:
        return verdict
    variants = (
        f"a signed and an unsigned variant of {_own_ops(chain)}"
        if has_selectors
        else _own_ops(chain)
    )
    reason = f"DXC lowers it to {variants}; not all of them are here yet."
    return verdict._replace(link=verdict.link._replace(state=State.PARTIAL, reason=reason))
