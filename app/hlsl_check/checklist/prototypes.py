"""Compares a builtin's fixed prototype with the calls that it is for."""

from hlsl_check.plurals import plural
from hlsl_check.source.builtins import Builtin
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.prototypes import read_prototype
from hlsl_check.trace.builtin_calls import BuiltinCall
from hlsl_check.trace.chain import BuiltinLinks


def prototype_misfit(builtin: Builtin, call: BuiltinCall) -> str | None:
    """What the call has that the prototype does not, as in "the call ..."."""
    prototype = None if builtin.is_variadic else read_prototype(builtin.prototype)
    if prototype is None:
        return None
    count = len(call.arguments)
    if count != len(prototype.parameters):
        return f"passes it {plural(count, 'argument')}"

    def differs(wanted: Type | None, given: Type | None) -> bool:
        if wanted is None or given is None:
            return False
        # A body may well mean clang to change a sign.
        return wanted != given if call.is_alias else _signed(wanted) != _signed(given)

    for wanted, given in zip(prototype.parameters, call.arguments, strict=True):
        if differs(wanted, given):
            return f"passes it `{given}`"
    if differs(prototype.result, call.result):
        return f"returns `{call.result}`"
    return None


def past_the_prototype(links: BuiltinLinks, calls: list[BuiltinCall]) -> list[BuiltinCall]:
    """The others get no further, so what Sema or codegen would make of them is no news."""
    builtin = links.definition
    return [call for call in calls if not (builtin and prototype_misfit(builtin, call))]


def _signed(given: Type) -> Type:
    return given._replace(element=given.element.removeprefix("u"))
