"""Turns the faults of single methods into problems: one for each cause, and only those that a
change brings."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from hlsl_check.model import Edit, Severity, StepId
from hlsl_check.rules.blame import first_changed
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.inherited import gist, new_faults
from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.file import Site
from hlsl_check.source.methods.model import DeclaredOverload
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.wording import abridged


class Fault(NamedTuple):
    # What follows the method's name in the message.
    text: str
    # Equal for the methods and overloads that one mistake makes wrong.
    cause: str
    # Where it is, then the lines whose change may bring it about, likeliest first.
    sites: Sequence[Site]
    step: StepId = StepId.HEADER
    severity: Severity | None = None
    edits: tuple[Edit, ...] = ()
    # If not, a new type that shares an old fault is not to blame for it.
    depends_on_type: bool = False


type FaultFinder = Callable[[Context, Chain], Iterable[Fault]]


def method_problems(context: Context, find: FaultFinder) -> Iterator[Problem]:
    """`find` is given each method that DXC may have, by its type."""

    def all_faults(side: Context) -> list[tuple[Subject, Fault]]:
        chains = sorted(side.reached_methods, key=lambda chain: chain.name)
        methods = (chain for chain in chains if chain.subject.is_method)
        return [(chain.subject, fault) for chain in methods for fault in find(side, chain)]

    faults = [each for each in all_faults(context) if _may_be_new(context, *each)]
    names = {method.name for method, _ in faults}
    alike = [chain.subject for chain in context.reached_methods if chain.subject.name in names]
    by_cause: dict[Hashable, dict[str, Fault]] = defaultdict(dict)
    for method, fault in new_faults(context, faults, alike, all_faults, _identity):
        by_cause[fault.cause, fault.severity].setdefault(str(method), fault)
    for by_method in by_cause.values():
        yield _problem(context, by_method)


def function_around(context: Context, site: Site) -> Fragment:
    """The C++ function that holds a site of the set-up code."""
    file = context.source.file(site.path)
    assert isinstance(file, CppFile)
    function = file.definition_above(file.offset_of(site.line))
    return (
        Fragment(file, function.start, file.end_of(function)) if function else Fragment(file, 0, 0)
    )


def site_of(code: Fragment, symbol: str = "") -> Site:
    return code.file.site(symbol, code.start, (code.start, code.end))


def sites_naming(code: Iterable[Fragment], words: Sequence[str]) -> list[Site]:
    return [
        each.file.site(word, each.start + each.code.find(word))
        for each in code
        for word in words
        if word in each.code
    ]


def in_overload(
    context: Context, overload: DeclaredOverload, site: Site, kind: str, text: str
) -> Fault:
    """The overloads that one function builds share its variables, and so its mistakes."""
    function = site_of(function_around(context, overload.site))
    builder = overload.path[-1].symbol if overload.path else overload.name
    sites = (site, overload.site, function, *reversed(overload.path))
    return Fault(text, f"{builder} {kind}", sites)


def _causes(context: Context, fault: Fault) -> list[Site]:
    """A declaration also depends on tables and defaults, anywhere in the set-up code."""
    files = context.source.methods.files if fault.step is StepId.HEADER else []
    return [*fault.sites, *(Site(file.path, 1, "", 1, len(file.lines)) for file in files)]


def _may_be_new(context: Context, method: Subject, fault: Fault) -> bool:
    if context.sides is None:
        return True
    if not any(map(context.is_changed, _causes(context, fault))):
        return False
    # If we cannot read the type at the base, each old fault of its methods would seem new.
    table = context.sides.base.source.methods
    return fault.step is not StepId.HEADER or not table.doubt_about(method.type_name or "")


def _identity(found: tuple[Subject, Fault]) -> Hashable:
    method, fault = found
    return method if fault.depends_on_type else method.name, gist(fault.text)


def _problem(context: Context, by_method: dict[str, Fault]) -> Problem:
    (name, first), *others = by_method.items()
    message = f"`{name}` {first.text}"
    if others:
        names = abridged(by_method) if others[1:] else f"`{others[0][0]}` too"
        message += f" This concerns {names}."
    site = first_changed(context, first.sites)
    is_on_the_fault = site == first.sites[0]
    causes = (cause for fault in by_method.values() for cause in _causes(context, fault))
    return Problem(
        site,
        message,
        topic=f"{first.cause} {first.severity or ''}".strip(),
        edits=first.edits if is_on_the_fault else (),
        severity=first.severity,
        related=() if is_on_the_fault else (first.sites[0],),
        causes=tuple(dict.fromkeys(causes)),
        functions=tuple(by_method),
        own_step=first.step,
    )
