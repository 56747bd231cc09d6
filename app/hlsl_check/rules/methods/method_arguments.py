"""A method hands on each of its parameters, and passes the constant that DXC does.

`PH::_0` stands for the first parameter. One that the body never names is silently ignored, and a
placeholder beyond the last crashes clang. Where methods share a builtin, a constant tells them
apart: the step of a counter, or the channel to gather. A counter is reached by its own handle, and
a store assigns to the resource, not to its parameter.

Bad:

```diff clang/lib/Sema/HLSLBuiltinTypeDeclBuilder.cpp
-                   PH::LastStmt, PH::_1, PH::_2)
+                   PH::LastStmt, PH::_1, PH::_1)
```

Good:

```diff clang/lib/Sema/HLSLBuiltinTypeDeclBuilder.cpp
-                   PH::LastStmt, PH::_1, PH::_2)
+                   PH::LastStmt, PH::_1, /*Offset=*/PH::_2)
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.plurals import plural
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.methods._faults import (
    Fault,
    function_around,
    in_overload,
    method_problems,
    site_of,
)
from hlsl_check.rules.methods._siblings import is_named_for, other_arguments
from hlsl_check.source.methods.idioms import idioms
from hlsl_check.source.methods.model import DeclaredOverload
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.method_names import is_for_a_type
from hlsl_check.trace.wording import listed

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from method_problems(context, _faults)


def _faults(context: Context, chain: Chain) -> Iterator[Fault]:
    for overload in chain.front_end.overloads:
        if overload.is_certain and overload.parameters is not None:
            yield from _wrong_constants(context, chain, overload)
            yield from _wrong_handles(context, overload)
            yield from _assigned_inputs(context, overload)
            yield from list(_beyond_the_last(context, overload)) or _unused(context, overload)


def _wrong_constants(context: Context, chain: Chain, overload: DeclaredOverload) -> Iterator[Fault]:
    for constant in chain.facts.constant_arguments if chain.facts else ():
        for call in overload.calls:
            numbers, right = other_arguments(call), constant.values.values()
            is_known = bool(numbers) and None not in numbers
            is_shared = is_for_a_type(call.spelling) and is_named_for(chain, call.spelling)
            if is_known and is_shared and set(numbers).isdisjoint(right):
                text = (
                    f"passes {listed(map(str, numbers))} to `{call.spelling}`, but DXC passes "
                    f"{listed(map(str, right), 'or')} as its op's `{constant.argument}`."
                )
                yield in_overload(context, overload, call.site, f"{overload.name} constant", text)


def _wrong_handles(context: Context, overload: DeclaredOverload) -> Iterator[Fault]:
    right = idioms().builders.counter_handle
    for call in overload.calls:
        handle = call.arguments[0] if "counter" in call.spelling and call.arguments else None
        if handle and handle.code.endswith("::Handle") and any(handle.file.mentions(right)):
            text = (
                f"passes `{handle.code}` to `{call.spelling}`. On SPIR-V the counter is a resource "
                f"of its own, so pass `{right}`."
            )
            yield in_overload(context, overload, site_of(handle), "handle", text)


def _assigned_inputs(context: Context, overload: DeclaredOverload) -> Iterator[Fault]:
    file, lines = function_around(context, overload.site).file, overload.site.lines
    span = file.offset_of(lines.start), file.offset_of(lines.stop)
    inputs = [at for at, each in enumerate(overload.parameters or ()) if each.direction == "in"]
    for found in _placeholder().finditer(file.code, *span):
        before = file.code[span[0] : found.start()].rstrip()
        if int(found[1]) in inputs and before.endswith(f".{idioms().builders.assignment}("):
            text = (
                f"assigns to `{found[0]}`, an input, so nothing is stored. The place comes first."
            )
            yield in_overload(context, overload, file.site(found[0], found.start()), "store", text)


def _beyond_the_last(context: Context, overload: DeclaredOverload) -> Iterator[Fault]:
    count = len(overload.parameters or ())
    for call in overload.calls:
        for file, start, end in call.arguments:
            found = _placeholder().fullmatch(file.code, start, end)
            if found and int(found[1]) >= count:
                text = (
                    f"passes `{found[0]}` in an overload that has {plural(count, 'parameter')}. "
                    "Placeholders count from 0."
                )
                site = file.site(found[0], start)
                yield in_overload(context, overload, site, f"{found[0]} of {count}", text)


def _unused(context: Context, overload: DeclaredOverload) -> Iterator[Fault]:
    """Only where the whole body is written out between the builder's first and last call."""
    function, lines = function_around(context, overload.site), overload.site.lines
    code = " ".join(map(function.file.code_on, lines))
    names = idioms().builders
    parameters = overload.parameters or ()
    parts = [*(each.site for each in parameters), *(each.site for each in overload.calls)]
    is_whole = bool(re.search(names.finish, code)) and all(site.line in lines for site in parts)
    # A placeholder in a variable, or a parameter that is reached without one.
    indirect = (
        rf"\b(?:{names.placeholder})\b(?!::|\s*+[=;])|[={{]\s*+(?:{names.placeholder})::|getParam"
    )
    if not (is_whole and overload.calls) or re.search(indirect, function.code):
        return
    used = set(map(int, _placeholder().findall(code)))
    for position, parameter in enumerate(parameters):
        if position not in used:
            text = (
                f"ignores its parameter `{parameter.name}`: the overload with "
                f"{plural(len(parameters), 'parameter')} never names the placeholder `_{position}`."
            )
            site = overload.calls[-1].site
            yield in_overload(context, overload, site, f"{position} of {len(parameters)}", text)


def _placeholder() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{idioms().builders.placeholder})::_(\d\d?)\b")
