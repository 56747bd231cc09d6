"""Turns faults in the SPIR-V selector into problems: one for each cause, on the likeliest line."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from hlsl_check.model import Edit, Severity, StepId
from hlsl_check.rules.back_end._selections import Lowered, lowered_for
from hlsl_check.rules.blame import first_changed
from hlsl_check.rules.context import Context, LinkName, Problem, shared
from hlsl_check.rules.inherited import gist, new_faults
from hlsl_check.rules.sharing import reached_intrinsics
from hlsl_check.source.callers import cases_leading_to
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.file import Site
from hlsl_check.source.layout import layout
from hlsl_check.source.statements import Kind
from hlsl_check.source.target import Target
from hlsl_check.trace.wording import listed


class Fault(NamedTuple):
    # The intrinsics of one function that have it.
    lowered: Sequence[Lowered]
    # What is wrong. It may be in a helper that is right for other cases.
    where: Fragment
    # What follows "The SPIR-V lowering of `name`".
    text: str
    # Equal for the functions that one cause makes wrong.
    topic: str
    # They are offered only if no other case leads to `where`.
    edits: tuple[Edit, ...] = ()
    severity: Severity | None = None


# Of one function's intrinsics.
type FaultFinder = Callable[[Context, Sequence[Lowered]], Iterable[Fault]]


def selector_problems(
    context: Context, find_faults: FaultFinder, *, with_methods: bool = False
) -> Iterator[Problem]:
    by_cause: dict[tuple[Fragment, str], list[Fault]] = {}
    for lowered in (
        *_lowered_functions(context),
        *(_lowered_methods(context) if with_methods else ()),
    ):
        for fault in _new_faults(context, lowered, find_faults):
            by_cause.setdefault((fault.where, fault.topic), []).append(fault)
    for faults in by_cause.values():
        yield _problem(context, faults)


def is_only_for(where: Fragment, lowered: Iterable[Lowered]) -> bool:
    """Whether no other case can lead there."""
    own = {each.case for each in lowered}
    is_whole_file = where.file.shows(0, len(where.file.text))
    in_a_case = any(case.body.start <= where.start < case.body.end for case in own)
    return (is_whole_file or in_a_case) and own.issuperset(
        cases_leading_to(where.file, [where.start])
    )


@shared
def _lowered_functions(context: Context) -> list[list[Lowered]]:
    paths = (context.source.place("spv-selector").home, *layout().declaring_paths)
    if context.change and not any(path.startswith(paths) for path in context.change.files):
        return []
    chains = (chain for chain in context.reached_chains if chain.routes[Target.SPIRV].own)
    return [lowered for chain in chains if (lowered := list(lowered_for(context, chain)))]


@shared
def _lowered_methods(context: Context) -> list[list[Lowered]]:
    """One list for each intrinsic, however many methods share it."""
    if not context.is_edited(context.source.place("spv-selector").home):
        return []
    found = []
    for chain, target, use in reached_intrinsics(context, Target.SPIRV):
        if chain.subject.is_method:
            route = chain.routes[target]._replace(intrinsics=(use,))
            found.append(
                list(lowered_for(context, chain._replace(routes={**chain.routes, target: route})))
            )
    return list(filter(None, found))


def _new_faults(context: Context, function: Sequence[Lowered], find: FaultFinder) -> list[Fault]:
    return new_faults(
        context,
        find(context, function),
        [function[0].chain.subject],
        lambda base: find(
            base, [each for one in base.all_chains for each in lowered_for(base, one)]
        ),
        lambda fault: (gist(fault.text), fault.lowered[0].named_type),
    )


def _problem(context: Context, faults: Sequence[Fault]) -> Problem:
    first = faults[0]
    lowered = [each for fault in faults for each in fault.lowered]
    function, *others = dict.fromkeys(each.chain.name for each in lowered)
    cases = list(dict.fromkeys(each.case for each in lowered))
    fault_site = _site_of(first.where)
    # With the line below, as deleting the last line of a case changes none of the rest.
    case_sites = [case.site._replace(last_line=case.site.last_line + 1) for case in cases]
    bodies = [_site_of(case.body) for case in cases]
    helpers = [
        _site_of(helper.whole) for each in lowered for helper in each.selected.selection.helpers
    ]
    declarations = [d.site for each in lowered for d in each.chain.front_end.declarations]
    is_private = is_only_for(first.where, lowered)
    # A helper that is right for others has been given the wrong arguments, or is the wrong one.
    likeliest = [fault_site, *bodies] if is_private or others else [*bodies, fault_site]
    causes = (*likeliest, *case_sites, *helpers, *declarations)
    site = first_changed(context, causes)
    message = f"The SPIR-V lowering of `{function}` {first.text}"
    if others:
        message += f" The same goes for {listed(others)}."
    elif not is_private and site != fault_site:
        message += _borrowed_from(first.lowered[0], first.where)
    links = [LinkName(StepId.SPV_LOWERING, case.symbol) for case in cases]
    return Problem(
        site,
        message,
        topic=f"{cases[0].symbol} {first.topic}",
        edits=first.edits if is_private and site == fault_site else (),
        severity=first.severity,
        related=(fault_site,) if site != fault_site else (),
        causes=causes,
        link=links[0],
        more_links=tuple(links[1:]),
    )


def _borrowed_from(lowered: Lowered, where: Fragment) -> str:
    """How the case comes to run code that is right for another."""
    case = lowered.case
    last = [each for each in case.statements if each.kind is Kind.LABEL][-1]
    if last.value != case.value:
        return f" Its case falls through to that of `{last.value or 'default'}`."
    helper = where.file.definition_above(where.start)
    if helper is None or helper == case.file.definition_above(case.offset):
        return ""
    return f" That is in `{helper.name}`, which other cases share."


def _site_of(fragment: Fragment) -> Site:
    file, start, end = fragment
    return file.site(fragment.code.partition("(")[0].strip(), start, (start, end))
