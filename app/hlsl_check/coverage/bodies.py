"""Follows a call with concrete types through the header's bodies, to the builtins that it calls."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hlsl_check.coverage.model import Response
from hlsl_check.model import Acceptance
from hlsl_check.source.file import Site
from hlsl_check.source.header import Declaration
from hlsl_check.source.hlsl_types import TypedCall, calls_in_body
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.overloads.index import OverloadIndex, Overloads, Resolved
from hlsl_check.source.overloads.types import Type, call_text
from hlsl_check.source.target import Target
from hlsl_check.trace.forwarding import parameter_names

# Bodies that are entered for one call. LLVM's deepest function needs about ten.
MAX_BODIES = 100


class Reached(NamedTuple):
    """A call of a builtin."""

    spelling: str
    arguments: tuple[Type | None, ...]
    # Whether an overload is an alias of it, whose types then take the place of the prototype's.
    is_aliased: bool


@dataclass
class Walk:
    """On one target."""

    index: OverloadIndex
    target: Target
    builtins: list[Reached] = field(default_factory=list)
    # The calls on the way that have no overload, or whose overload we cannot tell.
    obstacles: list[Response] = field(default_factory=list)
    _bodies: int = 0

    def enter(self, resolved: Resolved) -> None:
        declaration = resolved.declaration
        if declaration.builtin:
            if declaration.callees(self.target):
                self.builtins.append(Reached(declaration.builtin, resolved.parameters, True))
            return
        names = parameter_names(declaration)
        self._bodies += 1
        try:
            if self._bodies > MAX_BODIES:
                raise UnreadableError("it calls too many others")
            calls_in_body(
                _body_of(declaration, names, self.target),
                dict(zip(names, resolved.parameters, strict=False)),
                resolved.bindings,
                lambda call: self._result_of(call, declaration.site),
            )
        except UnreadableError:
            cause = f"the body of `{declaration.name}` is beyond us"
            self.obstacles.append(Response(Acceptance.UNKNOWN, cause, declaration.site))

    def _result_of(self, call: TypedCall, site: Site) -> Type | None:
        if call.callee.startswith("__builtin_"):
            self.builtins.append(Reached(call.callee, call.arguments, False))
            return None
        overloads = self.index.of(call.callee)
        if not overloads.sets:
            # The header step says so, if it is a function at all.
            return None
        resolved = _resolve(overloads, call)
        if resolved and resolved.is_certain:
            self.enter(resolved)
            return resolved.result
        self.obstacles.append(_without_overload(overloads, call, site, may_have_one=bool(resolved)))
        return None


def _body_of(declaration: Declaration, names: Sequence[str], target: Target) -> str:
    helper = declaration.record and declaration.record.get("DetailFunc")
    return f"return {helper}({', '.join(names)});" if helper else declaration.code_for(target) or ""


def _resolve(overloads: Overloads, call: TypedCall) -> Resolved | None:
    """With no conversion, or else with those of scalars, which lose no element."""
    arguments, explicit = call.arguments, call.template_arguments
    scalars = [at for at, each in enumerate(arguments) if each and not each.sizes]
    # Where the template's arguments are written out, the author means clang to convert.
    attempts = [(), scalars, range(len(arguments))] if explicit else [(), scalars]
    for converted in attempts:
        candidates = overloads.resolve(arguments, explicit, converted)
        if candidates and not converted:
            return candidates[0]
        # A template parameter that no argument decides is not deduced.
        whole = [each for each in candidates if None not in each.parameters]
        costs = [_conversions(arguments, each) for each in whole]
        if whole and costs.count(min(costs)) == 1:
            return whole[costs.index(min(costs))]
    return None


def _conversions(arguments: Sequence[Type | None], resolved: Resolved) -> tuple[int, int]:
    """How many arguments change their shape, and how many change at all."""
    pairs = [(a, b) for a, b in zip(arguments, resolved.parameters, strict=True) if a and b]
    return sum(a.sizes != b.sizes for a, b in pairs), sum(a != b for a, b in pairs)


def _without_overload(
    overloads: Overloads, call: TypedCall, site: Site, may_have_one: bool
) -> Response:
    text = call_text(call.callee, call.arguments)
    if may_have_one or overloads.has_unreadable or None in call.arguments:
        return Response(Acceptance.UNKNOWN, f"we cannot tell which overload `{text}` is", site)
    if not overloads.may_convert(call.arguments, call.template_arguments):
        return Response(Acceptance.REFUSES, f"it calls `{text}`, which no overload takes", site)
    cause = f"it calls `{text}`, which has no overload of its own"
    return Response(Acceptance.UNKNOWN, cause, site, is_conversion=True)
