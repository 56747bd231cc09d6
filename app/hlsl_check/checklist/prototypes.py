"""Compares a builtin's fixed prototype with the calls that it is for."""

from hlsl_check.source.builtins import Builtin
from hlsl_check.source.prototypes import read_prototype
from hlsl_check.trace.builtin_calls import BuiltinCall


def prototype_misfit(builtin: Builtin, call: BuiltinCall) -> str | None:
    """What the call has that the prototype does not, as in "the call ..."."""
    prototype = None if builtin.is_variadic else read_prototype(builtin.prototype)
    if prototype is None:
        return None
    count = len(call.arguments)
    if count != len(prototype.parameters):
        return f"passes it {count} argument{'s' * (count != 1)}"
    # A body may mean clang to convert.
    if not call.is_alias:
        return None
    for wanted, given in zip(prototype.parameters, call.arguments, strict=True):
        if wanted and given != wanted:
            return f"passes it `{given}`"
    if prototype.result and call.result not in (None, prototype.result):
        return f"returns `{call.result}`"
    return None
