"""The calls of a builtin that a function's overloads come down to, with their types."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from hlsl_check.expected.samples import sample_overloads
from hlsl_check.source.arguments import invocations_in
from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.header import Declaration
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.methods.model import BuiltinCall as MethodCall
from hlsl_check.source.methods.table import MethodTable
from hlsl_check.source.overloads.model import Overload, OverloadSet
from hlsl_check.source.overloads.types import Type, call_text
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.forwarding import parameter_names

Types = tuple[Type | None, ...]
ReadOverloads = Callable[[Declaration], OverloadSet | None]

_CONSTEXPR_IF = re.compile(r"\bif\s++constexpr\b")
# A pack, or a list such as `Args`.
_MAY_BE_SEVERAL = re.compile(r".*\.\.\.|\w*Args", re.DOTALL)


class BuiltinCall(NamedTuple):
    # The overload that a shader calls, as `dot(float3, float3)`, and where it is declared.
    text: str
    declaration: Declaration | MethodCall
    # What the builtin is given. A type that we cannot follow is None.
    arguments: Types
    # The overload's result, if it is the builtin's with nothing done to it.
    result: Type | None
    # Whether a body does something with the builtin's result.
    uses_result: bool = False

    @property
    def is_alias(self) -> bool:
        """The overload's own types then take the place of the builtin's prototype."""
        return isinstance(self.declaration, Declaration) and self.declaration.builtin is not None


class _WrittenCall(NamedTuple):
    callee: str
    arguments: tuple[str, ...]
    is_returned: bool
    is_used: bool


def builtin_calls(chain: Chain, spelling: str, read: ReadOverloads) -> list[BuiltinCall]:
    """For a sample of the overloads that agree with DXC."""
    calls = []
    helpers = chain.front_end.helpers
    declarations = chain.front_end.declarations
    leading = [(each, read(each)) for each in declarations if each.body or each.builtin == spelling]
    for declaration, overload in sample_overloads(chain.facts, leading):
        text = call_text(chain.name, overload.parameters)
        call = BuiltinCall(text, declaration, overload.parameters, overload.result)
        if call.is_alias:
            calls.append(call)
            continue
        with suppress(UnreadableError):
            calls += _followed(call, declaration, spelling, helpers, read)
    return calls


def calls_by_methods(table: MethodTable, spelling: str) -> list[BuiltinCall]:
    """Of all the methods that share it. We know only how many arguments each call has."""
    return [
        BuiltinCall(method, call, (None,) * len(call.arguments), None)
        for call, method in table.calls.get(spelling, {}).items()
        if not any(_MAY_BE_SEVERAL.fullmatch(each.code) for each in call.arguments)
    ]


def _followed(
    call: BuiltinCall,
    caller: Declaration,
    spelling: str,
    helpers: Sequence[Declaration],
    read: ReadOverloads,
) -> Iterator[BuiltinCall]:
    """`call` has what the caller is given. Only a parameter that is passed on keeps its type."""
    body, names = caller.body or "", parameter_names(caller)
    # Such a body compiles a call for some types only.
    types = {} if _CONSTEXPR_IF.search(body) else dict(zip(names, call.arguments, strict=False))
    written = _calls_in(body)
    if caller.record and caller.record.get("DetailFunc"):
        written = [each._replace(arguments=tuple(names), is_returned=True) for each in written]
    for callee, arguments, is_returned, is_used in written:
        result = call.result if is_returned and types else None
        passed = tuple(map(types.get, arguments))
        inner = call._replace(arguments=passed, result=result, uses_result=is_used)
        if callee == spelling:
            yield inner
        elif helper := _chosen([each for each in helpers if each.name == callee], passed, read):
            others = [each for each in helpers if each is not helper]
            yield from _followed(inner, helper, spelling, others, read)


def _chosen(
    helpers: Sequence[Declaration], given: Types, read: ReadOverloads
) -> Declaration | None:
    """The overload that takes those types unconverted, and is the most special."""
    fitting = [
        (sum(bool(each and each.sizes) for each in overload.parameters), helper)
        for helper in helpers
        if (declared := read(helper))
        for overload in declared.overloads
        if _takes(overload, given)
    ]
    return max(fitting, key=lambda each: each[0])[1] if fitting else None


def _takes(overload: Overload, given: Types) -> bool:
    def fits(parameter: Type | None, argument: Type | None) -> bool:
        if parameter is None or argument is None:
            return False
        if parameter.is_generic and not parameter.sizes:
            return True
        has_element = parameter.is_generic or parameter.element == argument.element
        has_shape = parameter.has_free_size and len(parameter.sizes) == len(argument.sizes)
        return has_element and (has_shape or parameter.sizes == argument.sizes)

    parameters = overload.parameters
    return len(given) == len(parameters) and all(map(fits, parameters, given, strict=True))


@lru_cache(maxsize=256)
def _calls_in(body: str) -> list[_WrittenCall]:
    calls = []
    for call in invocations_in(Fragment(CppFile("", body), 0, len(body))):
        before = body[: call.whole.start].removesuffix("__detail::").rstrip()
        is_returned = before.endswith("return") and body.startswith(";", call.whole.end)
        arguments = tuple(each.code for each in call.arguments)
        calls.append(
            _WrittenCall(call.name, arguments, is_returned, before.endswith(("=", "(", ",")))
        )
    return calls
