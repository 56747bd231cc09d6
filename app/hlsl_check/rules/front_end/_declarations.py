"""The declarations that a change touches, and one problem for a mistake that many repeat."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hlsl_check.expected.signatures import allowed_overloads
from hlsl_check.model import Edit, Severity
from hlsl_check.plurals import plural
from hlsl_check.reference.model import Function
from hlsl_check.rules.context import Context, Problem, shared
from hlsl_check.rules.front_end._diff import removals
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.file import Site
from hlsl_check.source.overloads.model import Overload, OverloadSet, Part

# What a removed line held, if its removal changes the part.
_REMOVED = {
    Part.RESULT: re.compile("let ReturnType"),
    Part.PARAMETERS: re.compile("let (?:Args|VaryingMatDims|VaryingVecSizes|VaryingScalar)"),
    Part.ELEMENTS: re.compile("let Args"),
    Part.AVAILABILITY: re.compile("availability", re.IGNORECASE),
    Part.CONVERGENCE: re.compile(r"IsConvergent|\(convergent\)"),
}


class Declared(NamedTuple):
    # None for a function that DXC does not have.
    facts: Function | None
    overloads: OverloadSet
    # Without those that DXC refuses, which are to be removed and not improved.
    allowed: list[Overload]
    # Whether an attribute that we do not find is surely absent.
    shows_attributes: bool


class Fault(NamedTuple):
    overloads: OverloadSet
    part: Part
    message: str
    fix: Edit | None = None
    severity: Severity | None = None
    # Faults of one function and kind are one mistake.
    kind: str = ""


@shared
def touched_declarations(context: Context) -> list[Declared]:
    """Of any function, as a change may edit one that it is not about."""
    return list(_read_touched(context))


def merged(context: Context, faults: Iterable[Fault]) -> Iterator[Problem]:
    """Of the faults that the change brings about."""
    groups: dict[tuple[str, str], list[tuple[Fault, Site, Site]]] = defaultdict(list)
    removed: dict[str, dict[int, str]] = {}
    for fault in faults:
        declaration = fault.overloads.declaration
        path = declaration.site.path
        if path not in removed:
            removed[path] = removals(context, path)
        if places := _site_and_cause(context, fault, removed[path]):
            groups[path, f"{declaration.name} {fault.kind}".strip()].append((fault, *places))
    for (_, subject), group in groups.items():
        first, site, cause = group[0]
        fixes = [fault.fix for fault, _, _ in group if fault.fix]
        others = the_same_for(len(group) - 1)
        edits = tuple(fixes) if len(fixes) == len(group) else ()
        yield Problem(site, first.message + others, subject, edits, first.severity, causes=(cause,))


def the_same_for(more: int) -> str:
    """Ends the message of a mistake that other declarations repeat."""
    return f" The same goes for {plural(more, 'more declaration')}." if more else ""


def _read_touched(context: Context) -> Iterator[Declared]:
    for chain in context.reached_chains:
        for declaration in chain.front_end.declarations:
            site = declaration.site
            if not context.is_changed(site._replace(first_line=site.first_line - 1)):
                continue
            if not context.source.can_see(site.path, site.first_line, site.last_line):
                continue
            if overloads := read_overloads(context.source, declaration):
                # An attribute may stand on the line above the first that we see.
                sees_above = context.source.can_see(site.path, site.first_line - 1, site.last_line)
                is_whole = declaration.record is not None or sees_above
                allowed = allowed_overloads(chain.facts, overloads)
                yield Declared(
                    chain.facts, overloads, allowed, is_whole and overloads.knows_attributes
                )


def _site_and_cause(
    context: Context, fault: Fault, removed: dict[int, str]
) -> tuple[Site, Site] | None:
    sites = fault.overloads.sites(fault.part)
    if changed := next(filter(context.is_changed, sites), None):
        return changed, changed
    whole = fault.overloads.declaration.site
    texts = [removed.get(line, "") for line in range(whole.first_line, whole.last_line + 1)]
    # Above its first line, whole declarations may have gone too.
    texts[0] = re.split("[;}]", texts[0])[-1]
    if any(map(_REMOVED[fault.part].search, texts)):
        return sites[0], whole._replace(first_line=whole.first_line - 1)
    return None
