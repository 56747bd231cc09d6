"""Which functions have their tests judged, and which faults a change is to blame for."""

from collections.abc import Callable, Iterable, Iterator

from hlsl_check.analysis import Analysis
from hlsl_check.rules.context import Context, LinksContext, Problem, shared
from hlsl_check.rules.inherited import new_faults, path_if_test
from hlsl_check.rules.tests._scope import tests_in_scope, whole_test
from hlsl_check.source.lit import LitTest, is_test_path
from hlsl_check.trace.chain import Chain

# Finds the faults in the tests of one function. Each lies in a test.
Judge = Callable[[Analysis, Chain], Iterable[Problem]]


def new_problems(context: Context, judge: Judge) -> Iterator[Problem]:
    """In a review, those that the base did not have: any line of a test may bring one about."""
    # A method's tests call many others, so what they expect is not held against its chain.
    for chain in (each for each in _tested_chains(context) if not each.subject.is_method):
        found = judge(context.analysis, chain)
        problems = [
            each for each in found if context.is_edited(each.site.path) or not context.sides
        ]
        for problem in _not_at_base(context, problems, judge, chain):
            tests = context.source.read_tests([problem.site.path])
            yield problem._replace(causes=(*map(whole_test, tests), *problem.causes))


@shared
def judged_tests(context: Context) -> list[LitTest]:
    """Also those of a function that are named after something else, such as `fmax.ll`."""
    chains = _tested_chains(context)
    links = (link for c in chains for link in context.analysis.test_links(c.subject))
    tests = context.source.read_tests(sorted({link.site.path for link in links}))
    if not isinstance(context, LinksContext):
        tests = list(dict.fromkeys([*tests_in_scope(context), *tests]))
    return [t for t in tests if context.is_edited(t.path) and context.source.can_see(t.path)]


@shared
def _tested_chains(context: Context) -> list[Chain]:
    if context.change is None:
        return list(context.all_chains)
    if not any(map(is_test_path, context.change.files)):
        return []
    return list(context.all_reached_chains)


def _not_at_base(
    context: Context, problems: list[Problem], judge: Judge, chain: Chain
) -> list[Problem]:
    return new_faults(
        context,
        problems,
        [chain.subject],
        lambda base: judge(base.analysis, base.chains[0]),
        lambda problem: (path_if_test(context, problem), problem.topic),
    )
