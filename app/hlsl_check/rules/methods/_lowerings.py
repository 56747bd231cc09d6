"""Holds what the back ends make of a method's own intrinsics against what DXC emits."""

from collections.abc import Iterator
from functools import cache

from hlsl_check.model import StepId
from hlsl_check.reference.methods import spirv_methods
from hlsl_check.reference.spirv_selector import selector_idioms
from hlsl_check.rules.context import Context
from hlsl_check.rules.methods._faults import Fault, site_of, sites_naming
from hlsl_check.rules.methods._siblings import is_named_for, ops_named_by
from hlsl_check.source.file import Site
from hlsl_check.trace.builds import Given
from hlsl_check.trace.chain import Chain, Lowering, Way
from hlsl_check.trace.instructions import selected_by
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.wording import joined, listed, spelt, titled


def wrong_lowerings(context: Context, chain: Chain) -> Iterator[Fault]:
    for use in (use for route in chain.routes.values() for use in route.own):
        lowering = use.lowering
        if lowering.gap or lowering.doubt or not is_named_for(chain, use.name):
            continue
        if not any(context.is_edited(case.file.path) for case in lowering.cases):
            continue
        if lowering.way is Way.BY_HAND:
            yield from _wrong_op(chain, lowering)
        elif lowering.way is Way.SELECTOR_CASE and len(lowering.cases) == 1:
            yield from _wrong_instruction(chain, lowering)


def _wrong_op(chain: Chain, lowering: Lowering) -> Iterator[Fault]:
    theirs, ours = ops_named_by(chain, lowering.intrinsic), lowering.all_ops
    # A record with the right name and another opcode is wrong itself, which other rules say.
    is_right = any(a.opcode == b.opcode or a.name == b.name for a in ours for b in theirs)
    if is_right or not ours:
        return
    text = (
        f"is lowered to {joined(list(map(titled, ours)))} by the case of "
        f"`{spelt(lowering.intrinsic)}`, but DXC uses "
        f"{joined(list(map(titled, theirs)), 'or')}."
    )
    naming = sites_naming(lowering.code, [f"::{ours[0].name}"])
    yield _fault(text, lowering, naming, StepId.DXIL_OP)


def _wrong_instruction(chain: Chain, lowering: Lowering) -> Iterator[Fault]:
    facts = spirv_methods().get(chain.name)
    selected = selected_by(lowering.cases[0], Given()) if facts else None
    if not (facts and selected and selected.is_whole):
        return
    by_method = _instructions_by_method()
    if selected.names & by_method[chain.subject.name]:
        return
    # Any other may be a part of a formula.
    of_others = set[str]().union(*by_method.values())
    if wrong := [each for each in selected.instructions if each.name in of_others]:
        text = (
            f"selects {listed(each.name for each in wrong)} in the case of "
            f"`{spelt(lowering.intrinsic)}`, but DXC emits "
            f"{listed(facts.instructions.values(), 'or')}."
        )
        yield _fault(text, lowering, [site_of(wrong[0].origin)], StepId.SPV_LOWERING)


def _fault(text: str, lowering: Lowering, naming: list[Site], step: StepId) -> Fault:
    """Labels that share a body share the fault."""
    cases = [case.site for case in lowering.cases]
    last_label = lowering.cases[0].group.cases[-1].value
    return Fault(text, last_label, [*naming, *cases, *map(site_of, lowering.code)], step)


@cache
def _instructions_by_method() -> dict[str, set[str]]:
    """On any type, as one intrinsic serves many, and we do not tell its case which."""
    by_method: dict[str, set[str]] = {}
    equivalents = selector_idioms().equivalents
    for name, facts in spirv_methods().items():
        own = [*facts.instructions.values(), *facts.alternatives]
        alike = (other for each in own for other in equivalents.get(each, ()))
        by_method.setdefault(Subject.named(name).name, set()).update(own, alike)
    return by_method
