"""Whether a chain is sound enough to judge tests by. If it is not, the test may be right."""

from collections.abc import Iterator

from hlsl_check.analysis import Analysis
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain, IntrinsicUse
from hlsl_check.trace.tests import TestUse


def is_followed(analysis: Analysis, chain: Chain, target: Target) -> bool:
    """Whether we know all that codegen emits for the function, and it is not a sibling's."""
    front_end, route = chain.front_end, chain.routes[target]
    builtins = [use.links for use in front_end.builtins if target in use.targets]
    if not (route.is_known and front_end.is_linked) or front_end.stubs:
        return False
    aliased = {each.builtin for each in front_end.declarations if each.builtin}
    if any(analysis.tracer.namesakes.other_owner(each, chain.name) for each in aliased):
        return False
    for links in builtins:
        emission = links.emissions[target]
        if emission.doubt or emission.undefined_getters:
            return False
        # A diff alone shows a whole chain only if that is new.
        if not (links.definition or analysis.source.place("builtins").is_in_sight):
            return False
    return not any(is_anothers(analysis, use.name, chain) for use in route.own)


def is_anothers(analysis: Analysis, intrinsic: str, chain: Chain) -> bool:
    owners = owners_of(analysis, intrinsic)
    return bool(owners) and chain.name not in owners


def owners_of(analysis: Analysis, intrinsic: str) -> list[str]:
    """The functions that it is meant for, by its name or its op, whatever codegen does."""
    tracer = analysis.tracer
    return tracer.namesakes.of(intrinsic) or tracer.adoption.owners(intrinsic)


def functions_on_the_way(chain: Chain) -> set[str]:
    """The function itself, and those that it borrows from."""
    lenders = (use.via for route in chain.routes.values() for use in route.intrinsics if use.via)
    return {chain.name, *lenders, *(each.name for each in chain.front_end.borrowed)}


def lowering_tests(
    analysis: Analysis, chain: Chain, target: Target
) -> Iterator[tuple[IntrinsicUse, list[TestUse]]]:
    """Each of its own intrinsics that the back end lowers, with the tests of that."""
    for intrinsic in chain.routes[target].own:
        if intrinsic.lowering.is_finished and not is_anothers(analysis, intrinsic.name, chain):
            uses = analysis.tests.back_end_tests(chain, target, intrinsic.name)
            yield intrinsic, [use for use in uses if not use.test.expects_failure]
