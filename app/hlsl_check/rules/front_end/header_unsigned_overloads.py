"""A function that takes a signed integer type takes the unsigned one too, if DXC does.

Without an overload, an argument is converted to another type or the call is ambiguous. This is for
functions that are there already; a new one draws `missing-overloads`.

Bad:

```diff clang/include/clang/Basic/HLSLIntrinsics.td
-  let VaryingTypes = [UIntTy];
+  let VaryingTypes = [UIntTy, Int64Ty];
```

Good:

```diff clang/include/clang/Basic/HLSLIntrinsics.td
-  let VaryingTypes = [UIntTy];
+  let VaryingTypes = [UIntTy, Int64Ty, UInt64Ty];
```
"""

from collections.abc import Iterator, Sequence

from hlsl_check.expected.signatures import best_matches
from hlsl_check.model import Severity
from hlsl_check.reference.model import Function
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._declarations import Fault, merged, touched_declarations
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.overloads.model import OverloadSet, Part
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.wording import listed

SEVERITY = Severity.NIT


def check(context: Context) -> Iterator[Problem]:
    if context.source.header_doubt:
        return
    by_function: dict[str, tuple[Function, list[OverloadSet]]] = {}
    for facts, declared, _, _ in touched_declarations(context):
        if facts:
            by_function.setdefault(facts.name, (facts, []))[1].append(declared)
    for facts, touched in by_function.values():
        change = context.overload_change(Subject(facts.name))
        is_new = change is not None and change.is_new_function
        if not is_new and (elements := _first_elements(context, facts.name)):
            yield from merged(context, _lacking_twins(facts, touched, elements))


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
            yield Fault(declared, Part.ELEMENTS, message)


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
