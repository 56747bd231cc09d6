"""A function has overloads for unsigned integers if DXC does, and a new one has all DXC's types.

Without an overload, an argument is converted to another type or the call is ambiguous. A new
function draws one warning for all the element types that it lacks, apart from those that LLVM chose
to leave out (`checklists/differences.toml`). An older one draws a nit, and only if it has a signed
type without the unsigned one. Matrices and long vectors are left for a later change.

Bad:

```cpp clang/lib/Headers/hlsl/hlsl_alias_intrinsics.h
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_wave_active_bit_or)
uint WaveActiveBitOr(uint);
```

Good:

```cpp clang/lib/Headers/hlsl/hlsl_alias_intrinsics.h
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_wave_active_bit_or)
uint WaveActiveBitOr(uint);
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_wave_active_bit_or)
uint64_t WaveActiveBitOr(uint64_t);
```
"""

import re
from collections.abc import Iterator, Sequence

from hlsl_check.expected.elements import is_left_out_by_llvm, owed_elements
from hlsl_check.expected.signatures import best_matches
from hlsl_check.model import Severity
from hlsl_check.reference.model import Function
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._declarations import Fault, merged, touched_declarations
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.layout import layout
from hlsl_check.source.overloads.model import OverloadSet, Part
from hlsl_check.trace.wording import listed

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    if context.source.header_doubt:
        return
    by_function: dict[str, tuple[Function, list[OverloadSet]]] = {}
    for facts, declared, _, _ in touched_declarations(context):
        if facts:
            by_function.setdefault(facts.name, (facts, []))[1].append(declared)
    for facts, touched in by_function.values():
        if elements := _first_elements(context, facts.name):
            if fault := _lacking_in_new_function(context, facts, touched, elements):
                yield from merged(context, [fault])
            else:
                yield from merged(context, _lacking_twins(facts, touched, elements))


def _lacking_in_new_function(
    context: Context, facts: Function, touched: Sequence[OverloadSet], elements: set[str]
) -> Fault | None:
    if context.sides is None:
        return None
    missing: dict[str, str] = {}
    for overload in (each for declared in touched for each in declared.overloads):
        for match in best_matches(facts, overload)[:1] if overload.parameters else ():
            if any(misfit.position == 0 for misfit in match.misfits):
                # It may have the wrong type in place of the right one, which is one mistake.
                return None
            owed = owed_elements(match.signature)
            missing |= {each: match.text for each in owed if each not in elements}
    missing = {each: missing[each] for each in missing if not is_left_out_by_llvm(facts.name, each)}
    if not missing or facts.name in context.sides.base.source.declarations:
        return None
    if _has_unread_overloads(context, facts.name):
        return None
    message = (
        f"`{facts.name}` has no overload for {listed(missing, 'or')}, so such a call is converted "
        f"or ambiguous. DXC has {'it' if len(missing) == 1 else 'them'}: "
        f"`{next(iter(missing.values()))}`."
    )
    return Fault(touched[0], Part.ELEMENTS, message)


def _has_unread_overloads(context: Context, name: str) -> bool:
    """Macros make those of `hlsl_compat_overloads.h`, and may make others."""
    folder, skipped, _ = layout().headers
    files = filter(None, (context.source.file(f"{folder}/{each}") for each in skipped))
    is_named = any(re.search(rf"\b{name}\b", file.code) for file in files)
    return is_named or context.source.macro_doubt(name) is not None


def _lacking_twins(
    facts: Function, touched: Sequence[OverloadSet], elements: set[str]
) -> Iterator[Fault]:
    for declared in touched:
        twins = _unsigned_twins(facts, declared)
        if missing := [each for each in twins if each not in elements]:
            message = (
                f"`{facts.name}` has no overload for {listed(missing, 'or')}, though it has the "
                f"signed ones. DXC takes both: `{twins[missing[0]]}`."
            )
            yield Fault(declared, Part.ELEMENTS, message, severity=Severity.NIT)


def _unsigned_twins(facts: Function, declared: OverloadSet) -> dict[str, str]:
    """Those that DXC takes beside the first parameter's types, each with its signature."""
    return {
        twin: match.text
        for overload in declared.overloads
        for first in overload.parameters[:1]
        if first and first.element.startswith("int")
        for match in best_matches(facts, overload)
        if all(misfit.position != 0 for misfit in match.misfits)
        and (twin := f"u{first.element}") in match.signature.parameters[0].element_types
    }


def _first_elements(context: Context, name: str) -> set[str] | None:
    """Of the first parameter in all the function's overloads; None if one may take any."""
    sets = [read_overloads(context.source, each) for each in context.source.declarations[name]]
    firsts = [first for each in sets if each for o in each.overloads for first in o.parameters[:1]]
    if None in sets or any(first is None or first.is_generic for first in firsts):
        return None
    return {first.element for first in firsts if first}
