"""The builtins whose checks a change may affect, and one problem for a fault that several share."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from hlsl_check.checklist.prototypes import prototype_misfit
from hlsl_check.model import Edit, Severity, StepId
from hlsl_check.rules.context import Context, LinkName, Problem, shared
from hlsl_check.rules.front_end._builtins import field_site
from hlsl_check.rules.front_end._diff import removals
from hlsl_check.rules.front_end._split_labels import split_labels
from hlsl_check.rules.overloads import overloads_of
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.file import Site
from hlsl_check.source.header import Declaration
from hlsl_check.source.layout import layout
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.overloads.model import OverloadSet
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.sema import Answer, Outcome, ask_sema
from hlsl_check.trace.builtin_calls import BuiltinCall, ReadOverloads, builtin_calls
from hlsl_check.trace.chain import BuiltinLinks, Chain
from hlsl_check.trace.wording import listed


class Checked:
    """A function's own builtin, with the calls that its overloads make of it."""

    def __init__(
        self, source: LlvmSource, chain: Chain, links: BuiltinLinks, read: ReadOverloads
    ) -> None:
        self.source, self.chain, self.links, self._read = source, chain, links, read
        self.spelling = links.spelling
        self.family = layout().family_of(links.spelling)

    @cached_property
    def calls(self) -> list[BuiltinCall]:
        return builtin_calls(self.chain, self.spelling, self._read)

    @cached_property
    def answers(self) -> list[tuple[BuiltinCall, Answer]]:
        return [(call, self.ask(call.arguments)) for call in self.calls] if self.links.sema else []

    @property
    def is_sound(self) -> bool:
        """Whether we see all its checks, and nothing is wrong with them but what they leave out."""
        builtin = self.links.definition
        if builtin is None or any(prototype_misfit(builtin, call) for call in self.calls):
            return False
        if self.family.is_generic and not self._has_generic_case:
            return False
        return all(answer.outcome not in FAILURES for _, answer in self.answers)

    @property
    def _has_generic_case(self) -> bool:
        own, generic = map(self.source.place, self.family.sema)
        label = f"BI{self.spelling}"
        is_known = own.cases(label) or not own.doubt_about_case(label)
        return bool(generic.cases(label) and is_known)

    def ask(self, arguments: Sequence[Type | None]) -> Answer:
        return ask_sema(self.links.sema, arguments)

    def ask_with(self, call: BuiltinCall, element: str) -> Outcome:
        """With that element type wherever the call has its first argument's."""
        first = call.arguments[0]
        arguments = [
            Type(element, each.sizes) if each and first and each.element == first.element else each
            for each in call.arguments
        ]
        return self.ask(arguments).outcome


FAILURES = (Outcome.REFUSES, Outcome.CRASHES)


class Fault(NamedTuple):
    message: str
    # Tells it from the rule's other faults in the builtin, at the base as at the head.
    kind: str
    call: BuiltinCall | None = None
    # Where in a case it is, if it is not an absence.
    statement: Fragment | None = None
    helpers: Sequence[str] = ()
    edits: tuple[Edit, ...] = ()
    severity: Severity | None = None
    related: tuple[Site, ...] = ()


Finder = Callable[[Checked], Iterable[Fault]]


@shared
def checked_builtins(context: Context) -> list[Checked]:
    def read(declaration: Declaration) -> OverloadSet | None:
        site = declaration.site
        is_in_sight = context.source.can_see(site.path, site.first_line, site.last_line)
        return overloads_of(context, declaration) if is_in_sight else None

    return [
        Checked(context.source, chain, links, read)
        for chain in context.reached_chains
        for links in chain.front_end.own_builtins
    ]


def first_new_fault(context: Context, checked: Checked, find: Finder) -> Fault | None:
    """Of those that the base does not have."""
    faults = list(find(checked))
    if faults and (old := at_base(context, checked)):
        old_kinds = {fault.kind for fault in find(old)}
        faults = [fault for fault in faults if fault.kind not in old_kinds]
    return faults[0] if faults else None


def at_base(context: Context, checked: Checked) -> Checked | None:
    if context.sides is None:
        return None
    base = context.sides.base
    chain = base.chain(checked.chain.subject)
    for links in chain.front_end.own_builtins:
        if links.spelling == checked.spelling:
            return Checked(base.source, chain, links, partial(read_overloads, base.source))
    return None


def sema_problems(context: Context, find: Finder) -> Iterator[Problem]:
    """At most one for each builtin, and one for a case that is wrong for all its builtins."""
    moved = {case.symbol for split in split_labels(context) for case in split.moved}
    by_body: dict[object, list[tuple[Checked, Fault | None]]] = defaultdict(list)
    for checked in checked_builtins(context):
        if checked.links.sema and checked.spelling not in moved:
            fault = first_new_fault(context, checked, find)
            by_body[checked.links.sema[0].group].append((checked, fault))
    for sharers in by_body.values():
        problems = [_problem(context, checked, fault) for checked, fault in sharers if fault]
        places = {fault and (fault.statement or fault.kind) for _, fault in sharers}
        if (
            len(problems) > 1
            and len(places) == 1
            and problems[0].site.path == sharers[0][0].links.sema[0].file.path
        ):
            yield _for_all(problems, [checked for checked, _ in sharers])
        else:
            yield from problems


def _problem(context: Context, checked: Checked, fault: Fault) -> Problem:
    links, spelling = checked.links, checked.spelling
    files = [case.file for case in links.sema]
    places = [site for name in fault.helpers for f in files if (site := f.site_of_function(name))]
    places += [_only_its_line(case.site) for case in links.sema]
    if statement := fault.statement:
        places.insert(0, statement.file.site(spelling, statement.start, statement[1:]))
    places += _removed_labels(context, spelling)
    if fault.call:
        places.append(fault.call.declaration.site)
    if links.definition:
        places.append(field_site(links.definition, "Prototype"))
    # A line may have gone from the end of a case.
    cases = [case.site._replace(last_line=case.site.last_line + 1) for case in links.sema]
    return Problem(
        next(filter(context.is_changed, places), places[0]),
        fault.message,
        f"{checked.chain.name} {spelling}",
        fault.edits if context.is_changed(places[0]) else (),
        fault.severity,
        fault.related,
        causes=(*places, *cases, *(each.site for each in checked.chain.front_end.helpers)),
        link=LinkName(StepId.SEMA, spelling),
    )


def _removed_labels(context: Context, spelling: str) -> Iterator[Site]:
    path = context.source.place("sema").home
    for line, text in removals(context, path).items():
        if re.search(rf"BI{spelling}\b", text):
            yield Site(path, line, spelling, line - 1, line)


def _for_all(problems: Sequence[Problem], sharers: Sequence[Checked]) -> Problem:
    """On the case's last label, or below it, a problem lies on each of the labels."""
    first = problems[0]
    last = max((checked.links.sema[0].site for checked in sharers), key=lambda site: site.line)
    others = listed(checked.chain.name for checked in sharers[1:])
    return first._replace(
        site=first.site if first.site.line in last.lines else _only_its_line(last),
        message=f"{first.message} The same goes for {others}.",
        causes=tuple(cause for problem in problems for cause in problem.causes),
        link=None,
    )


def _only_its_line(site: Site) -> Site:
    return site._replace(first_line=site.line, last_line=site.line)
