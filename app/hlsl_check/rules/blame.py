"""Finds the line to comment on when the fault is that something is absent elsewhere."""

import re
from collections.abc import Iterable, Sequence

from hlsl_check.rules.context import Context
from hlsl_check.source.file import Site


def first_introduced(context: Context, sites: Iterable[Site]) -> Site | None:
    """The first symbol that the change brings in. In an audit, the first."""
    sides = context.sides
    return next((site for site in sites if sides is None or sides.introduces(site)), None)


def first_losing(context: Context, sites: Iterable[Site], pattern: str) -> Site | None:
    """The first site from which the change removes lines, some of which match the pattern."""
    files = context.change.files if context.change else {}
    for site in sites:
        # Lines may have been removed just before its first line, or just after its last.
        around = site._replace(first_line=site.first_line - 1, last_line=site.last_line + 1)
        is_edited = site.path in files and context.is_changed(around)
        if is_edited and re.search(pattern, files[site.path].removed_text):
            return around
    return None


def first_changed(context: Context, sites: Sequence[Site]) -> Site:
    """At a line that the change adds, if it has one there."""
    if context.sides is None:
        return sites[0]
    for site in sites:
        if lines := context.sides.new_lines(site):
            return site if site.line in lines else site._replace(line=lines[0])
    return next(filter(context.is_changed, sites), sites[0])
