"""Judges the header, builtin, Sema and codegen steps."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial

from hlsl_check.checklist.prototypes import prototype_misfit
from hlsl_check.checklist.verdict import Borrowed, Verdict, absent, combine, unfinished
from hlsl_check.model import State
from hlsl_check.source.builtins import Builtin
from hlsl_check.source.cpp import Case
from hlsl_check.source.execution import reachable_code
from hlsl_check.source.file import Site
from hlsl_check.source.header import Declaration
from hlsl_check.source.layout import layout
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.place import cannot_read
from hlsl_check.source.target import Target
from hlsl_check.trace.builtin_calls import builtin_calls
from hlsl_check.trace.chain import BuiltinLinks, BuiltinUse, Chain
from hlsl_check.trace.names import builtin_spelling
from hlsl_check.trace.wording import file_name, listed, spelt
from hlsl_check.trace.work import checks_anything, hand_over_doubt


def judge_header(source: LlvmSource, chain: Chain) -> Verdict:
    front_end, name = chain.front_end, chain.name
    declarations = front_end.declarations
    if not declarations:
        doubt = source.header_doubt or source.macro_doubt(name)
        return absent(f"Declare `{name}` in `{source.home_of(name)}`.", doubt)
    # One overload stands for those that are linked in the same way.
    sites = _first_of_each(declarations, lambda each: each.record or (each.site.path, each.builtin))
    has_body = any(each.body for each in declarations)
    bare = [each for each in declarations if not (each.builtin or has_body)]
    if front_end.undefined_callees:
        lack = f"It calls {listed(front_end.undefined_callees)}, which no header defines."
    elif bare:
        lack = f"Link the declaration on line {bare[0].site.line} to a builtin, or give it a body."
    elif front_end.stubs:
        lack = " ".join(_stub_reason(*each) for each in front_end.stubs.items())
    else:
        aliases = [each.builtin for each in declarations if each.builtin]
        how = f"as an alias of {listed(aliases)}" if aliases else "with a body"
        helpers = _first_of_each(front_end.helpers, lambda each: each.name)
        reason = f"`{file_name(sites[0].path)}` declares it {how}."
        return Verdict(State.DONE, reason, sites, helpers)
    doubts = [source.header_doubt, *map(source.macro_doubt, front_end.undefined_callees)]
    return unfinished(lack, next(filter(None, doubts), None), sites)._replace(is_required=True)


def judge_builtin(source: LlvmSource, chain: Chain) -> Verdict:
    def judge(use: BuiltinUse) -> Verdict:
        spelling, definition = use.links.spelling, use.links.definition
        if definition is None:
            return _undefined(source, spelling)
        kind = "the generic builtin " if layout().family_of(spelling).is_generic else ""
        return Verdict(State.DONE, f"It uses {kind}`{spelling}`.", (definition.site,))

    return _judge_builtins(source, chain, judge, _undefined)


def judge_sema(source: LlvmSource, chain: Chain) -> Verdict:
    def judge(use: BuiltinUse) -> Verdict:
        spelling, definition, cases = use.links.spelling, use.links.definition, use.links.sema
        sites = tuple(case.site for case in cases)
        for case in cases:
            try:
                if _is_cut_off(source, case) or checks_anything(case):
                    reason = f"`{file_name(case.file.path)}` checks `{spelling}`."
                    return Verdict(State.DONE, reason, sites)
            except UnreadableError as error:
                return Verdict(State.UNKNOWN, cannot_read(case.file.path, error))
        if definition and not definition.needs_sema_case:
            is_its_own = use.via is None and not layout().family_of(spelling).is_generic
            if is_its_own and (misfit := _call_that_misfits(source, chain, definition)):
                reason = f"Its prototype does not fit `{misfit}`, so `{spelling}` may need a case."
                return Verdict(State.UNKNOWN, reason, reached=(definition.site,))
            reason = f"`{spelling}` has a fixed prototype, so clang checks its arguments."
            return Verdict(State.NOT_NEEDED, reason, reached=(definition.site,))
        if cases:
            doubt = hand_over_doubt([each for case in cases for each in reachable_code(case)])
            return unfinished(f"The case for `{spelling}` checks nothing.", doubt, sites)
        return _unchecked(source, spelling)

    return _judge_builtins(source, chain, judge, _unchecked)


def judge_codegen(source: LlvmSource, chain: Chain) -> Verdict:
    def judge(use: BuiltinUse) -> Verdict:
        links = use.links
        if links.codegen:
            return _judge_case(source, chain, use)
        if links.linked_intrinsics:
            names = listed(spelt(each.name) for each in links.linked_intrinsics)
            sites = tuple(each.site for each in links.linked_intrinsics)
            reason = f"`ClangBuiltin` links `{links.spelling}` to {names}."
            return Verdict(State.DONE, reason, sites)
        if links.definition and (generic := layout().linked_builtins.get(links.spelling)):
            reason = f"`ClangBuiltin` links `{links.spelling}` to `{spelt(generic)}`."
            return Verdict(State.NOT_NEEDED, reason, reached=(links.definition.site,))
        return _not_emitted(source, links.spelling)

    return _judge_builtins(source, chain, judge, _not_emitted)


def _judge_case(source: LlvmSource, chain: Chain, use: BuiltinUse) -> Verdict:
    links = use.links
    emissions = [links.emissions[target] for target in Target if target in use.targets]
    getters = [getter for each in emissions for getter in each.getters]
    sites = (*(case.site for case in links.codegen), *getters)
    doubt = next((each.doubt for each in emissions if each.doubt), None)
    if doubt and not source.can_see(links.codegen[0].file.path):
        return Verdict(State.DONE, f"`{links.spelling}` has a case.", sites)
    if doubt:
        return Verdict(State.UNKNOWN, doubt, sites)
    if undefined := [name for each in emissions for name in each.undefined_getters]:
        home = source.place("getters").home
        lack = f"Its case calls {listed(undefined)}; generate that in `{home}`."
        return unfinished(lack, source.place("getters").doubt, sites)
    if not any(each.is_handled for each in emissions):
        return Verdict(State.PARTIAL, f"The case for `{links.spelling}` emits nothing.", sites)
    if use.via is None and (waiting := _waiting_intrinsics(chain, links)):
        return Verdict(State.PARTIAL, f"Its case does not emit {listed(waiting)}.", sites)
    emitted = [spelt(name) for each in emissions for name in each.intrinsics]
    return Verdict(State.DONE, f"It emits {listed(emitted) or 'plain IR'}.", sites)


def _waiting_intrinsics(chain: Chain, links: BuiltinLinks) -> list[str]:
    """The function's intrinsics that a back end has, for a target that its case does not handle."""
    return [
        spelt(use.name)
        for target, route in chain.routes.items()
        if not (links.emissions[target].is_handled or route.is_known or route.doubt)
        for use in route.own
        if not use.is_emitted and (use.definition or use.lowering.sites)
    ]


def _judge_builtins(
    source: LlvmSource,
    chain: Chain,
    judge: Callable[[BuiltinUse], Verdict],
    judge_absent: Callable[[LlvmSource, str], Verdict],
) -> Verdict:
    front_end = chain.front_end
    own = [judge(use) for use in front_end.builtins if use.via is None]
    borrowed = [Borrowed(use.via, judge(use)) for use in front_end.builtins if use.via]
    if not all(each.is_certain for each in front_end.overloads):
        own.append(Verdict(State.UNKNOWN, "We cannot tell all the builtins that it calls."))
    elif own and (bare := [each for each in front_end.overloads if not each.calls]):
        own.append(Verdict(State.MISSING, f"`{bare[0].signature}` calls no builtin."))
    if own:
        return combine(own, borrowed)._replace(is_required=True)
    if front_end.is_linked:
        lenders = [*front_end.callees, *(each.function for each in borrowed)]
        using = f", using {listed(lenders)}" if lenders else ""
        reason = f"It is written in the header{using}, and has no builtin of its own."
        verdict = Verdict(State.NOT_NEEDED, reason, reached=(front_end.declarations[0].site,))
    elif doubt := source.header_doubt or source.macro_doubt(chain.name):
        verdict = Verdict(State.UNKNOWN, doubt)
    else:
        verdict = judge_absent(source, builtin_spelling(chain.name))
    return combine([verdict], borrowed)


def _stub_reason(name: str, targets: tuple[Target, ...]) -> str:
    where = "" if len(targets) == len(Target) else f" for {targets[0].label}"
    return f"The body of `{name}` computes nothing{where}."


def _first_of_each(
    declarations: Iterable[Declaration], kind: Callable[[Declaration], Hashable]
) -> tuple[Site, ...]:
    sites: dict[Hashable, Site] = {}
    for declaration in declarations:
        sites.setdefault(kind(declaration), declaration.site)
    return tuple(sites.values())


def _call_that_misfits(source: LlvmSource, chain: Chain, builtin: Builtin) -> str | None:
    calls = builtin_calls(chain, builtin.spelling, partial(read_overloads, source))
    return next((call.text for call in calls if prototype_misfit(builtin, call)), None)


def _is_cut_off(source: LlvmSource, case: Case) -> bool:
    """A diff alone may show a new label without the old body that it joins."""
    return not source.can_see(case.file.path) and case.why_unreadable is not None


def _undefined(source: LlvmSource, spelling: str) -> Verdict:
    place = source.place(layout().family_of(spelling).records)
    return absent(f"Define `{spelling}` in `{place.home}`.", place.doubt)


def _unchecked(source: LlvmSource, spelling: str) -> Verdict:
    places = [source.place(name) for name in layout().family_of(spelling).sema]
    doubts = (place.doubt_about_case(f"BI{spelling}") for place in places)
    task = f"Check `{spelling}` in a case in `{places[-1].home}`."
    return absent(task, next(filter(None, doubts), None))


def _not_emitted(source: LlvmSource, spelling: str) -> Verdict:
    place = source.place(layout().family_of(spelling).codegen)
    task = f"Add a case for `{spelling}` to `{place.home}`."
    return absent(task, place.doubt_about_case(f"BI{spelling}"))
