"""How a function's parameters reach a builtin: by an alias, or through the header's helpers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from hlsl_check.source.arguments import invocations_in, split_list
from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.file import Site
from hlsl_check.source.header import Declaration
from hlsl_check.source.limits import MAX_NESTING
from hlsl_check.trace.chain import FrontEnd

_LAST_WORD = re.compile(r"\b\w++\Z")


class Forwarding(NamedTuple):
    """One way from an overload to the builtin."""

    overload: Declaration
    # For each of the builtin's arguments, the parameter that it is. None for any other value.
    parameters: tuple[int | None, ...]
    # The calls on the way.
    calls: tuple[Site, ...] = ()
    # The first of them that does not pass its parameters on in their order.
    reordering: Site | None = None


class _Call(NamedTuple):
    callee: str
    parameters: tuple[int | None, ...]
    site: Site


def forwardings(front_end: FrontEnd, builtin: str) -> Iterator[Forwarding]:
    """Of the overloads that have a body. Raises UnreadableError."""
    helpers: dict[str, list[Declaration]] = {}
    for helper in front_end.helpers:
        helpers.setdefault(helper.name, []).append(helper)
    calls = {id(each): _calls(each) for each in (*front_end.declarations, *front_end.helpers)}
    for overload in front_end.declarations:
        start = Forwarding(overload, tuple(range(len(parameter_names(overload)))))
        yield from _follow(start, overload, builtin, helpers, calls)


def _follow(
    start: Forwarding,
    overload: Declaration,
    builtin: str,
    helpers: Mapping[str, Sequence[Declaration]],
    calls: Mapping[int, Sequence[_Call]],
) -> Iterator[Forwarding]:
    pending = [(start, overload)]
    for way, declaration in pending:
        if len(parameter_names(declaration)) != len(way.parameters):
            continue
        for call in calls[id(declaration)]:
            is_in_order = call.parameters == tuple(range(len(call.parameters)))
            longer = Forwarding(
                way.overload,
                tuple(None if at is None else way.parameters[at] for at in call.parameters),
                (*way.calls, call.site),
                way.reordering or (None if is_in_order else call.site),
            )
            if call.callee == builtin:
                yield longer
            elif len(pending) < MAX_NESTING:
                pending += [(longer, helper) for helper in helpers.get(call.callee, ())]


def _calls(declaration: Declaration) -> list[_Call]:
    if not declaration.body:
        return []
    names, site = parameter_names(declaration), declaration.site
    if declaration.record and (helper := declaration.record.get("DetailFunc")):
        return [_Call(helper, tuple(range(len(names))), site)]
    body = CppFile("", declaration.body)
    # One that the body assigns to is no longer the parameter.
    changed = re.findall(r"\b(\w++)\s*+[-+*/|&^]?=(?!=)", body.code)
    positions = {name: at for at, name in enumerate(names) if name not in changed}
    calls = []
    for call in invocations_in(Fragment(body, 0, len(body.code))):
        if not declaration.record:
            line = declaration.site.last_line - body.code.count("\n", call.whole.start)
            last_line = line + call.whole.code.count("\n")
            site = Site(site.path, line, site.symbol, line, last_line)
        calls.append(_Call(call.name, tuple(positions.get(a.code) for a in call.arguments), site))
    return calls


def parameter_names(declaration: Declaration) -> list[str]:
    if record := declaration.record:
        names, types = record.get("ParamNames"), record.get("Args")
        if names and isinstance(names, list):
            return list(map(str, names))
        return [f"p{at}" for at in range(len(types) if isinstance(types, list) else 0)]
    return _names_in(declaration.head, declaration.parameters_start) if declaration.body else []


@lru_cache(maxsize=256)
def _names_in(head: str, opening: int) -> list[str]:
    parameters = split_list(CppFile("", head), opening + 1, head.rfind(")"))
    return ["".join(_LAST_WORD.findall(each.code)) for each in parameters]
