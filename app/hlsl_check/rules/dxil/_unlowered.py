"""The types that a header declares and sends straight to an op whose record lacks them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hlsl_check.analysis import Analysis
from hlsl_check.coverage.ops import absent_overload, may_convert
from hlsl_check.model import Edit, Severity
from hlsl_check.reference import dxil_names as names
from hlsl_check.reference.model import DxilOp
from hlsl_check.reference.operands import operand_facts
from hlsl_check.rules.context import Context, LinksContext, Problem
from hlsl_check.rules.dxil._entries import relisting
from hlsl_check.rules.dxil._fields import site_of
from hlsl_check.rules.dxil._vocabulary import if_defined
from hlsl_check.rules.front_end._checked import Checked, checked_builtins
from hlsl_check.rules.inherited import new_faults
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.file import Site
from hlsl_check.source.target import Target
from hlsl_check.trace.builtin_calls import BuiltinCall
from hlsl_check.trace.chain import IntrinsicUse, Way
from hlsl_check.trace.names import signedness
from hlsl_check.trace.wording import listed, titled


class _Gap(NamedTuple):
    function: str
    call: BuiltinCall
    op: OpRecord
    facts: DxilOp
    # The overload that the call needs: `DoubleTy`.
    overload: str
    use: IntrinsicUse

    def identity(self) -> tuple[int, str]:
        return self.facts.opcode, self.overload


def unlowered_types(context: Context) -> dict[str, Problem]:
    """By the name of the record: one comment, for all the functions that share it."""
    by_op: dict[str, list[_Gap]] = {}
    # A status needs only errors.
    for checked in () if isinstance(context, LinksContext) else checked_builtins(context):
        gaps = _gaps(context.analysis, checked)
        for gap in new_faults(context, gaps, [checked.chain.subject], _all_gaps, _Gap.identity):
            by_op.setdefault(gap.op.name, []).append(gap)
    return {name: _problem(context, gaps) for name, gaps in by_op.items()}


def _all_gaps(context: Context) -> Iterator[_Gap]:
    for checked in checked_builtins(context):
        yield from _gaps(context.analysis, checked)


def _gaps(analysis: Analysis, checked: Checked) -> Iterator[_Gap]:
    emitted = checked.links.emissions[Target.DIRECTX].intrinsics
    for use in checked.chain.routes[Target.DIRECTX].own:
        if use.name not in emitted or use.lowering.way is not Way.OP_RECORD:
            continue
        op, *others = use.lowering.ops
        facts = analysis.op_identifier.op_of(op)
        if not facts or others or list(facts.arguments[:1]) != ["$o"]:
            continue
        sign = signedness(use.name, emitted)
        for call in checked.calls:
            element = first.element if (first := next(iter(call.arguments), None)) else ""
            takes_it = sign is None or (sign == "unsigned") == element.startswith("uint")
            overload = absent_overload(op, element) if takes_it else None
            if not overload or names.overload_letter(overload) not in [*names.overload_letters(facts)]:
                continue
            if not may_convert(checked.source, checked.links, use):
                yield _Gap(checked.chain.name, call, op, facts, overload, use)


def _problem(context: Context, gaps: Sequence[_Gap]) -> Problem:
    first = gaps[0]
    absent = list(dict.fromkeys(gap.overload for gap in gaps))
    field = site_of(first.op, "overloads")
    sites = [field, *(site for gap in gaps for site in _causes(gap))]
    site = next(filter(context.is_changed, sites), field)
    problem = Problem(
        site,
        f"The header declares `{first.call.text}`, but the record of {titled(first.facts)} lacks "
        f"{listed(absent)}, and nothing converts the operand, so the call fails to compile for "
        f"DirectX. Add {'it' if len(absent) == 1 else 'them'} to `overloads`, as DXC has.",
        f"opcode {first.facts.opcode}",
        _adding(first, absent) if site is field else (),
        Severity.WARNING,
        related=(first.call.declaration.site if site is field else field,),
        functions=tuple(dict.fromkeys(gap.function for gap in gaps)),
    )
    return if_defined(context, problem, absent)


def _causes(gap: _Gap) -> Iterator[Site]:
    yield from (each.site for each in gap.op.selectors if each.intrinsic == gap.use.name)
    yield gap.call.declaration.site


def _adding(gap: _Gap, absent: Sequence[str]) -> tuple[Edit, ...]:
    """With several versions, we leave it to the author to say from which on."""
    entry, *others = gap.op.overloads
    if others or len(names.overload_history(gap.facts)) > 1:
        return ()
    wanted = [name for name in names.SCALARS.values() if name in (*entry.names, *absent)]
    return relisting(gap.op, "overloads", {entry: wanted})
