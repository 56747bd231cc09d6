"""Overloads on 16-bit types follow the conventions for shader model 6.2.

`half` always exists, and is a 32-bit float unless 16-bit types are on. So its overloads go outside
`#ifdef __HLSL_ENABLE_16_BIT`, with `_HLSL_16BIT_AVAILABILITY(shadermodel, 6.2)`. `int16_t` and
`uint16_t` exist only inside that block, and take `_HLSL_AVAILABILITY(shadermodel, 6.2)`. A record
of `HLSLIntrinsics.td` gets all this by itself.

Bad:

```hlsl clang/lib/Headers/hlsl/hlsl_alias_intrinsics.h
_HLSL_16BIT_AVAILABILITY(shadermodel, 6.0)
_HLSL_BUILTIN_ALIAS(__builtin_elementwise_cos)
half cos(half);
```

Good:

```hlsl clang/lib/Headers/hlsl/hlsl_alias_intrinsics.h
_HLSL_16BIT_AVAILABILITY(shadermodel, 6.2)
_HLSL_BUILTIN_ALIAS(__builtin_elementwise_cos)
half cos(half);
```
"""

from collections.abc import Iterator

from hlsl_check.expected.declaration import FIRST_SHADER_MODEL, owed_availability
from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._declarations import Declared, Fault, merged, touched_declarations
from hlsl_check.source.overloads.model import FIRST_WITH_16_BIT, Overload, Part
from hlsl_check.source.overloads.types import INTEGERS_16, TYPES_16

SEVERITY = Severity.ERROR

_BLOCK = "`#ifdef __HLSL_ENABLE_16_BIT`"


def check(context: Context) -> Iterator[Problem]:
    faults = []
    for declared in touched_declarations(context):
        # A diff alone may not show where a conditional block starts or ends.
        declaration = declared.overloads.declaration
        shows_blocks = declaration.head and context.source.can_see(declaration.site.path)
        if shows_blocks and (fault := _guard_fault(declared)):
            faults.append(fault)
        elif declared.shows_attributes:
            found = (_version_fault(declared, each) for each in declared.allowed)
            faults += list(filter(None, found))[:1]
    yield from merged(context, faults)


def _guard_fault(declared: Declared) -> Fault | None:
    facts, overloads = declared.facts, declared.overloads
    first = next((each for each in declared.allowed if each.elements & TYPES_16), None)
    if first is None:
        return None
    call, needs_block = overloads.call(first), _needs_block(declared)
    if needs_block and not first.is_guarded:
        message = (
            f"`{call}` is outside {_BLOCK}, where its type is not defined. "
            "The header then fails to compile unless 16-bit types are on."
        )
        return Fault(overloads, Part.ELEMENTS, message, kind="unguarded")
    is_early = facts is not None and facts.shader_model < FIRST_WITH_16_BIT
    if first.is_guarded and not needs_block and is_early:
        message = (
            f"`{call}` is inside {_BLOCK}, but `half` always exists. Move it out, "
            "with `_HLSL_16BIT_AVAILABILITY(shadermodel, 6.2)`."
        )
        return Fault(overloads, Part.ELEMENTS, message, None, Severity.WARNING, "guarded")
    return None


def _version_fault(declared: Declared, overload: Overload) -> Fault | None:
    facts, overloads = declared.facts, declared.overloads
    model = facts.shader_model if facts else FIRST_SHADER_MODEL
    if facts and facts.own_opcodes and model > FIRST_WITH_16_BIT:
        return None
    if not overload.elements & TYPES_16:
        if overload.availability == overload.availability_16 or not overload.is_concrete:
            return None
        mistake = "has no 16-bit type, so `_HLSL_16BIT_AVAILABILITY` does not belong on it"
    elif (overload.availability_16 or FIRST_SHADER_MODEL) < FIRST_WITH_16_BIT:
        mistake = "has a 16-bit type, which needs an availability of shader model 6.2"
    elif (
        overload.availability == FIRST_WITH_16_BIT > model
        and all("half" in each.elements and not each.is_guarded for each in overloads.overloads)
        and not _needs_block(declared)
    ):
        mistake = (
            "needs shader model 6.2 even where `half` is a 32-bit float. It should need that "
            "only with 16-bit types on, as `_HLSL_16BIT_AVAILABILITY` and the table's default say"
        )
    else:
        return None
    fix = overloads.with_availability(owed_availability(facts) if facts else None)
    message = f"`{overloads.call(overload)}` {mistake}."
    return Fault(overloads, Part.AVAILABILITY, message, fix, Severity.WARNING, "version")


def _needs_block(declared: Declared) -> bool:
    """Whether it names a type that exists only with 16-bit types on."""
    overloads = declared.overloads
    has_integers = any(each.elements & INTEGERS_16 for each in overloads.overloads)
    return has_integers or "16_t" in overloads.declaration.head
