"""The types that a function is declared for."""

from hlsl_check.rules.context import Context
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.overloads.types import Type
from hlsl_check.trace.chain import Chain


def declared_types(context: Context, chain: Chain) -> set[Type]:
    """Of the first parameter."""
    sets = (read_overloads(context.source, each) for each in chain.front_end.declarations)
    overloads = (overload for each in sets if each for overload in each.overloads)
    return {first for overload in overloads for first in overload.parameters[:1] if first}
