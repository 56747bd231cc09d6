"""Turns the faults of a builtin's checks into problems, one for each cause."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from hlsl_check.model import Edit, Severity, StepId
from hlsl_check.rules.context import Context, LinkName, Problem
from hlsl_check.rules.front_end._builtins import field_site
from hlsl_check.rules.front_end._checked import Checked, checked_builtins, forerunners
from hlsl_check.rules.front_end._diff import removals
from hlsl_check.rules.front_end._split_labels import split_labels
from hlsl_check.rules.inherited import new_faults
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.file import Site
from hlsl_check.trace.builtin_calls import BuiltinCall
from hlsl_check.trace.wording import listed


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


def first_new_fault(context: Context, checked: Checked, find: Finder) -> Fault | None:
    """Of those that the base does not have."""

    def find_at_base(base: Context) -> Iterator[Fault]:
        for old in forerunners(base, checked):
            yield from find(old)

    subjects = [checked.chain.subject]
    faults = new_faults(context, find(checked), subjects, find_at_base, lambda fault: fault.kind)
    return faults[0] if faults else None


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
        path = sharers[0][0].links.sema[0].file.path
        if len(problems) > 1 and len(places) == 1 and problems[0].site.path == path:
            yield _for_all(problems, [checked for checked, _ in sharers])
        elif context.change and len(problems) > 1 and _share_a_statement(sharers):
            yield _as_one(problems, [checked for checked, fault in sharers if fault])
        else:
            yield from problems


def _problem(context: Context, checked: Checked, fault: Fault) -> Problem:
    links, spelling = checked.links, checked.spelling
    files = dict.fromkeys(
        [case.file for case in links.sema] + [*context.source.place("sema-generic").files]
    )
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
    problem = Problem(
        next(filter(context.is_changed, places), places[0]),
        fault.message,
        checked.topic,
        fault.edits if context.is_changed(places[0]) else (),
        fault.severity,
        fault.related,
        causes=(*places, *cases, *(each.site for each in checked.chain.front_end.helpers)),
        link=LinkName(StepId.SEMA, spelling),
    )
    return blaming_odd_call(context, checked, fault.call, problem)


def blaming_odd_call(
    context: Context, checked: Checked, call: BuiltinCall | None, problem: Problem
) -> Problem:
    """One method's wrong call must not make the builtin wrong for the others."""
    if not (call and checked.is_odd_one_out(call)):
        return problem
    site = call.declaration.site
    if context.change and not context.is_changed(site):
        return problem
    return problem._replace(site=site, link=None, causes=(), functions=(call.text,))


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


def _share_a_statement(sharers: Sequence[tuple[Checked, Fault | None]]) -> bool:
    statements = {fault.statement for _, fault in sharers if fault}
    return len(statements) == 1 and None not in statements


def _as_one(problems: Sequence[Problem], faulty: Sequence[Checked]) -> Problem:
    """For a change that gives several functions an overload which their shared case refuses."""
    others = listed(checked.chain.name for checked in faulty[1:])
    return problems[0]._replace(
        message=f"{problems[0].message} The same goes for {others}.",
        causes=tuple(cause for problem in problems for cause in problem.causes),
        more_links=tuple(problem.link for problem in problems[1:] if problem.link),
    )


def _only_its_line(site: Site) -> Site:
    return site._replace(first_line=site.line, last_line=site.line)
