"""The types for which the header sends a function to a builtin."""

from hlsl_check.rules.context import Context
from hlsl_check.rules.operands._builtins import OwnBuiltin
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.overloads.types import Type


def first_parameters(context: Context, builtin: OwnBuiltin) -> set[Type]:
    """Of the overloads that reach it. A template that takes any type says nothing."""
    declarations = [*builtin.aliases, *(way.overload for way in builtin.forwardings)]
    sets = [read_overloads(context.source, each) for each in declarations]
    lists = [each.parameters for found in sets if found for each in found.overloads]
    return {each[0] for each in lists if each and each[0] and not each[0].is_generic}
