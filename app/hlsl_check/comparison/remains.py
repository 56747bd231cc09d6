"""What is still in the tree of a function that is removed, or that moves to another route."""

from collections.abc import Iterator

from hlsl_check.analysis import Analysis
from hlsl_check.comparison.sides import Sides
from hlsl_check.model import StepId
from hlsl_check.source.file import Site
from hlsl_check.source.layout import layout
from hlsl_check.source.lit import LitTest
from hlsl_check.source.suites import names_of
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.links import links_of
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.tests import callee_at, first_call


def remains_of(sides: Sides, subject: Subject) -> list[Site]:
    """Of a function that no header declares: its links that serve no other, and its tests."""
    head = sides.head
    links = [each for each in links_of(head.chain(subject)) if each.is_own and not each.is_generic]
    unused = [link.site for link in links if link.site not in head.used_sites]
    return [*unused, *_tests_that_fail(sides, subject)]


def left_behind(sides: Sides, subject: Subject) -> list[Site]:
    """Of a function that is still declared: the links that it had, and that nothing uses now."""
    head, before = sides.head, sides.base.chain(subject)
    after = head.chain(subject)
    is_linked = after.front_end.is_linked or bool(after.front_end.overloads)
    if not (is_linked and all(route.is_known for route in after.routes.values())):
        return []
    builtins = {use.links.spelling for use in after.front_end.builtins}
    sites: list[Site] = []
    for links in before.front_end.own_builtins:
        if links.spelling not in builtins and not layout().family_of(links.spelling).is_generic:
            sites += _sites_of_builtin(head, links.spelling)
    # SPIR-V keeps its intrinsic, for a combiner to make out of what the header spells out.
    emitted = {use.name for use in after.routes[Target.DIRECTX].intrinsics}
    for use in before.routes[Target.DIRECTX].own:
        if use.is_emitted and is_target_intrinsic(use.name) and use.name not in emitted:
            sites += _sites_of_intrinsic(head, use.name)
    return [site for site in sites if site not in head.used_sites]


def _sites_of_builtin(head: Analysis, spelling: str) -> Iterator[Site]:
    links = head.tracer.builtins.trace(spelling)
    if links.definition:
        yield links.definition.site
    yield from (case.site for case in (*links.sema, *links.codegen))


def _sites_of_intrinsic(head: Analysis, name: str) -> Iterator[Site]:
    if definition := head.source.intrinsics.get(name):
        yield definition.site
    lowering = head.tracer.lowering(name, Target.DIRECTX)
    yield from (site for site in lowering.sites if site.symbol.removeprefix("int_") == name)
    getters = head.source.getters.values()
    yield from (getter.site for getter in getters if getter.intrinsics[Target.DIRECTX] == name)


def _tests_that_fail(sides: Sides, subject: Subject) -> Iterator[Site]:
    """Those of its tests that still call it, or a builtin or intrinsic that is gone."""
    source = sides.head.source
    for link in sides.base.test_links(subject):
        test, callee = source.file(link.site.path), callee_at(link.site, subject)
        if not (isinstance(test, LitTest) and test.is_enabled):
            continue
        if link.step in (StepId.CODEGEN_TEST, StepId.SEMA_TEST):
            is_gone = callee in (subject.name, str(subject)) or source.builtin(callee) is None
        else:
            defined_before = sides.base.source.intrinsics
            names = defined_before.keys() & names_of(callee, defined_before)
            is_gone = any(name not in source.intrinsics for name in names)
        if is_gone and (call := first_call(test, callee)):
            yield call._replace(first_line=call.line, last_line=call.line)
