"""Which of the calls in a cell have an overload of their own."""

from typing import NamedTuple

from hlsl_check.coverage.model import Found
from hlsl_check.expected.differences import owed_calls
from hlsl_check.expected.overloads import Call, Cell
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads.index import Overloads, Resolved
from hlsl_check.source.overloads.types import Type

_UNREAD = "It has an overload whose types we cannot read."


class Declared(NamedTuple):
    found: list[Found]
    absent: list[Call]
    # Why the absent ones may be declared all the same.
    doubt: str | None

    @property
    def missing_sizes(self) -> list[str]:
        return list(dict.fromkeys(call.size for call in self.absent))

    @property
    def example(self) -> Call:
        """A declared one if there is any, of a size that people use."""
        calls = [each.call for each in self.found] or self.absent
        return min(calls, key=lambda call: (1 in call.sizes, len(set(call.sizes)) < len(call.sizes)))


def declared_in(source: LlvmSource, overloads: Overloads, function: str, cell: Cell) -> Declared:
    """A call that compiles only because clang converts an argument has none."""
    found, absent = [], []
    doubt = source.header_doubt or (_UNREAD if overloads.has_unreadable else None)
    for call in owed_calls(function, cell):
        candidates = overloads.resolve(call.arguments, converted=call.fixed)
        resolved = next((each for each in candidates if not _is_for_scalars(each, call)), None)
        if resolved and resolved.is_certain and _is_in_sight(source, resolved):
            found.append(Found(call, resolved))
        else:
            absent.append(call)
            doubt = doubt or (_UNREAD if resolved else None)
    return Declared(found, absent, doubt if absent else None)


def _is_for_scalars(resolved: Resolved, call: Call) -> bool:
    """Clang offers a matrix to `float asfloat(T)` too, but that is not an overload for matrices."""
    takes_any_type = any(isinstance(to, Type) and to.sizes for to in resolved.bindings.values())
    if not (takes_any_type and resolved.result):
        return False
    return resolved.result.sizes != call.result.sizes


def _is_in_sight(source: LlvmSource, resolved: Resolved) -> bool:
    """A diff alone may show half a record, and hide the line that leaves a shape out."""
    site = resolved.declaration.site
    return source.can_see(site.path, site.first_line, site.last_line)
