"""The builtins that exist for HLSL functions, as opposed to those of every language."""

from hlsl_check.rules.context import Context, shared
from hlsl_check.rules.sharing import reached_builtins
from hlsl_check.source.builtins import Builtin
from hlsl_check.source.file import Site
from hlsl_check.source.layout import layout
from hlsl_check.trace.chain import BuiltinLinks, Chain


@shared
def own_builtins(context: Context) -> list[tuple[Chain, BuiltinLinks]]:
    """Of any function or method, as a change may edit one that it is not about."""
    return [
        (chain, links)
        for chain, links in reached_builtins(context)
        if not layout().family_of(links.spelling).is_generic
    ]


def field_site(builtin: Builtin, field: str) -> Site:
    """The lines that set the field, or else the one that names the builtin."""
    template, assignment = builtin.record.template, builtin.record.assignment(field)
    if template is None or assignment is None:
        return name_site(builtin)
    extent = assignment.start, assignment.end
    return template.file.site(builtin.spelling, assignment.start, extent)


def name_site(builtin: Builtin) -> Site:
    site = builtin.site
    return Site(site.path, site.line, site.symbol, site.line, site.line)
