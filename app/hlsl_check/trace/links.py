"""A chain as a flat list of its links, each with the step that it serves."""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.model import StepId
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.file import Site
from hlsl_check.source.layout import layout
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.chain import BuiltinUse, Chain, IntrinsicUse
from hlsl_check.trace.emission import RUNTIME_PREFIX
from hlsl_check.trace.names import name_key
from hlsl_check.trace.spirv import names_selected

_INTRINSIC_STEPS = {Target.DIRECTX: StepId.DX_INTRINSIC, Target.SPIRV: StepId.SPV_INTRINSIC}
_LOWERING_STEPS = {Target.DIRECTX: StepId.DXIL_OP, Target.SPIRV: StepId.SPV_LOWERING}


class Link(NamedTuple):
    """A place in the source that a function needs."""

    step: StepId
    site: Site
    # False for a link of another function, or of an intrinsic that an expansion emits.
    is_own: bool
    # Whether it is for a builtin or an intrinsic that other languages have too.
    is_generic: bool = False


def links_of(chain: Chain) -> Iterator[Link]:
    """Its declarations, records and cases. Tests are found by `TestFinder`."""
    front_end = chain.front_end
    yield from (Link(StepId.HEADER, each.site, is_own=True) for each in front_end.declarations)
    yield from (Link(StepId.HEADER, site, is_own=True) for site in declaring_sites(chain))
    for helper in front_end.helpers:
        # A helper is named after the function that it was written for, though others may call it.
        is_own = name_key(helper.name).startswith(name_key(chain.name))
        yield Link(StepId.HEADER, helper.site, is_own)
    yield from (Link(StepId.HEADER, each.site, is_own=False) for each in front_end.borrowed)
    for builtin in front_end.builtins:
        yield from _builtin_links(builtin)
    for target, route in chain.routes.items():
        for intrinsic in route.intrinsics:
            yield from _intrinsic_links(intrinsic, target)


def declaring_sites(chain: Chain) -> list[Site]:
    """Of a method: its overloads, its name, its type, and the calls that lead to the overloads."""
    overloads = chain.front_end.overloads
    paths = (site for each in overloads for site in each.path)
    names = filter(None, (each.named_at for each in overloads))
    return list(dict.fromkeys([*(each.site for each in overloads), *names, *paths]))


def own_sites(chain: Chain) -> list[Site]:
    return [link.site for link in links_of(chain) if link.is_own]


def getter_sites(chain: Chain) -> list[Site]:
    emissions = [
        each for links in chain.front_end.own_builtins for each in links.emissions.values()
    ]
    return [site for emission in emissions for site in emission.getters]


def supporting_links(chain: Chain) -> Iterator[Link]:
    """What its cases need, and others may share: getters, and each statement of a helper."""
    for use in chain.front_end.builtins:
        for target in use.targets:
            getters = use.links.emissions[target].getters
            yield from (Link(StepId.CODEGEN, site, is_own=False) for site in getters)
    for step, symbol, code in _running_code(chain):
        for file, start, end in code:
            yield Link(step, file.site(symbol, start, (start, end)), is_own=False)


def code_of(chain: Chain, step: StepId) -> Iterator[Fragment]:
    """The C++ that runs for the step."""
    for running in _running_code(chain):
        if running.step is step:
            yield from running.code


def instruction_links(chain: Chain) -> Iterator[Link]:
    """Where its lowering names a SPIR-V instruction or built-in."""
    for use in chain.routes[Target.SPIRV].intrinsics:
        for site in names_selected(use.lowering):
            yield Link(StepId.SPV_LOWERING, site, is_own=use.via is None)


def _builtin_links(use: BuiltinUse) -> Iterator[Link]:
    links, is_own = use.links, use.via is None
    is_generic = layout().family_of(links.spelling).is_generic
    if links.definition:
        yield Link(StepId.BUILTIN, links.definition.site, is_own, is_generic)
    yield from (Link(StepId.SEMA, case.site, is_own, is_generic) for case in links.sema)
    yield from (Link(StepId.CODEGEN, case.site, is_own, is_generic) for case in links.codegen)
    yield from (Link(StepId.CODEGEN, each.site, is_own) for each in links.linked_intrinsics)


def _intrinsic_links(use: IntrinsicUse, target: Target) -> Iterator[Link]:
    is_own, step = use.via is None, _LOWERING_STEPS[target]
    is_generic = not (is_target_intrinsic(use.name) or use.name.startswith(RUNTIME_PREFIX))
    if use.definition:
        yield Link(_INTRINSIC_STEPS[target], use.definition.site, is_own)
    yield from (Link(step, site, is_own, is_generic) for site in use.lowering.sites)
    for inner in use.lowering.all_inner:
        yield from (Link(step, site, is_own=False) for site in inner.sites)
    for definition in use.inner_definitions:
        yield Link(_INTRINSIC_STEPS[target], definition.site, is_own=False)


class _RunningCode(NamedTuple):
    """The C++ that runs for one builtin or intrinsic, on one target."""

    step: StepId
    symbol: str
    code: tuple[Fragment, ...]


def _running_code(chain: Chain) -> Iterator[_RunningCode]:
    for use in chain.front_end.builtins:
        for target in sorted(use.targets):
            yield _RunningCode(StepId.CODEGEN, use.links.spelling, use.links.emissions[target].code)
    for target, route in chain.routes.items():
        for intrinsic in route.intrinsics:
            for lowering in (intrinsic.lowering, *intrinsic.lowering.all_inner):
                yield _RunningCode(_LOWERING_STEPS[target], lowering.intrinsic, lowering.code)
