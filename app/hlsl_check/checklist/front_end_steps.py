"""Judges the header, builtin, Sema and codegen steps."""

from collections.abc import Callable, Hashable, Iterable

from hlsl_check.checklist.verdict import Verdict, absent, combine
from hlsl_check.model import State
from hlsl_check.source.cpp import Case
from hlsl_check.source.file import Site
from hlsl_check.source.header import Declaration
from hlsl_check.source.layout import layout
from hlsl_check.source.llvm import LlvmSource, cannot_read
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import BuiltinLinks, BuiltinUse, Chain, Link
from hlsl_check.trace.names import snake_case
from hlsl_check.trace.wording import file_name, listed, spelt


def judge_header(source: LlvmSource, chain: Chain) -> Verdict:
    front_end, name = chain.front_end, chain.name
    declarations = front_end.declarations
    if not declarations:
        doubt = source.header_doubt or source.macro_doubt(name)
        return Verdict(absent(f"Declare `{name}` in `{source.header_home}`.", doubt))
    # One overload stands for those that are linked in the same way.
    sites = _first_of_each(declarations, lambda each: each.record or (each.site.path, each.builtin))
    reached = _first_of_each(front_end.helpers, lambda each: each.name)
    has_body = any(each.body for each in declarations)
    bare = [each for each in declarations if not (each.builtin or has_body)]
    if front_end.undefined_helpers:
        problem = f"It calls {listed(front_end.undefined_helpers)}, which no header defines."
    elif bare:
        problem = (
            f"Link the declaration on line {bare[0].site.line} to a builtin, or give it a body."
        )
    else:
        aliases = [each.builtin for each in declarations if each.builtin]
        how = f"as an alias of {listed(aliases)}" if aliases else "with a body"
        reason = f"`{file_name(sites[0].path)}` declares it {how}."
        return Verdict(Link(State.DONE, reason, sites, reached))
    doubt = source.header_doubt
    return Verdict(Link(State.UNKNOWN if doubt else State.PARTIAL, doubt or problem, sites), True)


def judge_builtin(source: LlvmSource, chain: Chain) -> Verdict:
    def judge(use: BuiltinUse) -> Link:
        spelling, definition = use.links.spelling, use.links.definition
        family = layout().family_of(spelling)
        if definition is None:
            return _undefined(source, spelling)
        kind = "the generic builtin " if family.is_generic else ""
        return Link(State.DONE, f"It uses {kind}`{spelling}`.", (definition.site,))

    return _judge_builtins(source, chain, judge, _undefined)


def judge_sema(source: LlvmSource, chain: Chain) -> Verdict:
    def judge(use: BuiltinUse) -> Link:
        spelling, definition, cases = use.links.spelling, use.links.definition, use.links.sema
        if cases:
            return _cases_link(
                source, cases, f"`{file_name(cases[0].file.path)}` checks `{spelling}`."
            )
        if definition and not (
            definition.is_variadic or "CustomTypeChecking" in definition.attributes
        ):
            reason = f"`{spelling}` has a fixed prototype, so clang checks its arguments."
            return Link(State.NOT_NEEDED, reason, reached=(definition.site,))
        return _unchecked(source, spelling)

    return _judge_builtins(source, chain, judge, _unchecked)


def judge_codegen(source: LlvmSource, chain: Chain) -> Verdict:
    def judge(use: BuiltinUse) -> Link:
        links = use.links
        if links.codegen:
            return _judge_case(source, chain, use)
        if links.linked_intrinsics:
            names = listed(spelt(each.name) for each in links.linked_intrinsics)
            sites = tuple(each.site for each in links.linked_intrinsics)
            return Link(State.DONE, f"`ClangBuiltin` links `{links.spelling}` to {names}.", sites)
        if links.definition and (generic := layout().linked_builtins.get(links.spelling)):
            reason = f"`ClangBuiltin` links `{links.spelling}` to `{spelt(generic)}`."
            return Link(State.NOT_NEEDED, reason, reached=(links.definition.site,))
        return _not_emitted(source, links.spelling)

    return _judge_builtins(source, chain, judge, _not_emitted)


def _judge_case(source: LlvmSource, chain: Chain, use: BuiltinUse) -> Link:
    links = use.links
    emissions = [links.emissions[target] for target in Target if target in use.targets]
    emitted = [spelt(name) for each in emissions for name in each.intrinsics]
    case = _cases_link(
        source, links.codegen, f"It emits {listed(emitted) if emitted else 'plain IR'}."
    )
    if case.state is not State.DONE:
        return case
    sites = (*case.sites, *(getter for each in emissions for getter in each.getters))
    getters = source.place("getters")
    if undefined := [name for each in emissions for name in each.undefined_getters]:
        if not source.tree.is_complete:
            return Link(State.DONE, f"`{links.spelling}` has a case.", sites)
        reason = f"Its case calls {listed(undefined)}; generate that in `{getters.home}`."
        return Link(
            State.UNKNOWN if getters.doubt else State.PARTIAL, getters.doubt or reason, sites
        )
    if not any(each.is_handled for each in emissions):
        if any(each.doubt for each in emissions):
            return Link(State.DONE, f"`{links.spelling}` has a case.", sites)
        return Link(State.PARTIAL, f"The case for `{links.spelling}` emits nothing yet.", sites)
    if unused := _waiting_intrinsics(chain, links) if use.via is None else []:
        return Link(State.PARTIAL, f"Its case does not emit {listed(unused)} yet.", sites)
    return Link(State.DONE, case.reason, sites)


def _waiting_intrinsics(chain: Chain, links: BuiltinLinks) -> list[str]:
    """The function's target intrinsics that exist, for a target that its case does not handle."""
    return [
        spelt(use.name)
        for target, route in chain.routes.items()
        if not (links.emissions[target].is_handled or route.is_known or route.doubt)
        for use in route.own
        if use.definition and not use.is_emitted
    ]


def _judge_builtins(
    source: LlvmSource,
    chain: Chain,
    judge: Callable[[BuiltinUse], Link],
    judge_absent: Callable[[LlvmSource, str], Link],
) -> Verdict:
    front_end = chain.front_end
    own = [judge(use) for use in front_end.builtins if use.via is None]
    borrowed = [(use.via, judge(use)) for use in front_end.builtins if use.via]
    if front_end.is_linked:
        lenders = [*front_end.callees, *(via for via, _ in borrowed)]
        using = f", using {listed(lenders)}" if lenders else ""
        reason = f"It is written in the header{using}, and has no builtin of its own."
        otherwise = Link(State.NOT_NEEDED, reason, reached=(front_end.declarations[0].site,))
    elif source.header_doubt:
        otherwise = Link(State.UNKNOWN, source.header_doubt)
    else:
        otherwise = judge_absent(source, f"__builtin_hlsl_{snake_case(chain.name)}")
    return Verdict(combine(own, borrowed, otherwise), is_required=bool(own))


def _first_of_each(
    declarations: Iterable[Declaration], kind: Callable[[Declaration], Hashable]
) -> tuple[Site, ...]:
    sites: dict[Hashable, Site] = {}
    for declaration in declarations:
        sites.setdefault(kind(declaration), declaration.site)
    return tuple(sites.values())


def _cases_link(source: LlvmSource, cases: tuple[Case, ...], reason: str) -> Link:
    # A diff alone may show a label without its body.
    for case in cases if source.tree.is_complete else ():
        if case.problem:
            return Link(State.UNKNOWN, cannot_read(case.file.path, case.problem))
    return Link(State.DONE, reason, tuple(case.site for case in cases))


def _undefined(source: LlvmSource, spelling: str) -> Link:
    place = source.place(layout().family_of(spelling).records)
    return absent(f"Define `{spelling}` in `{place.home}`.", place.doubt)


def _unchecked(source: LlvmSource, spelling: str) -> Link:
    places = [source.place(name) for name in layout().family_of(spelling).sema]
    doubt = next((place.doubt for place in places if place.doubt), None)
    return absent(f"Check `{spelling}` in a case in `{places[-1].home}`.", doubt)


def _not_emitted(source: LlvmSource, spelling: str) -> Link:
    place = source.place(layout().family_of(spelling).codegen)
    return absent(f"Add a case for `{spelling}` to `{place.home}`.", place.doubt)
