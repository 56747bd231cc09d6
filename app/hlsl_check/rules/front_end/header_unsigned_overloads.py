"""A function with overloads for signed integers has them for unsigned ones too, if DXC does.

Without them, an unsigned argument is converted to another type or the call is ambiguous. Other
types that DXC has are often left for a later change, and draw nothing.

Bad:

```diff clang/include/clang/Basic/HLSLIntrinsics.td
-  let VaryingTypes = AllNumericTypes;
+  let VaryingTypes = [HalfTy, FloatTy, IntTy];
```

Good:

```diff clang/include/clang/Basic/HLSLIntrinsics.td
-  let VaryingTypes = AllNumericTypes;
+  let VaryingTypes = [HalfTy, FloatTy, IntTy, UIntTy];
```
"""

from collections.abc import Iterator

from hlsl_check.expected.signatures import best_matches
from hlsl_check.model import Severity
from hlsl_check.reference.model import Function
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._declarations import Fault, merged, touched_declarations
from hlsl_check.rules.overloads import overloads_of
from hlsl_check.source.overloads.model import OverloadSet, Part
from hlsl_check.trace.wording import listed

SEVERITY = Severity.NIT


def check(context: Context) -> Iterator[Problem]:
    if context.source.header_doubt:
        return
    faults = []
    declared_elements: dict[str, set[str] | None] = {}
    for facts, declared, _, _ in touched_declarations(context):
        if not facts or not (twins := _unsigned_twins(facts, declared)):
            continue
        if facts.name not in declared_elements:
            declared_elements[facts.name] = _first_elements(context, facts.name)
        elements = declared_elements[facts.name]
        if elements and not twins.keys() <= elements:
            missing = [each for each in twins if each not in elements]
            message = (
                f"`{facts.name}` has no overload for {listed(missing, 'or')}, though it has the "
                f"signed ones. DXC takes both: `{twins[missing[0]]}`."
            )
            faults.append(Fault(declared, Part.ELEMENTS, message))
    yield from merged(context, faults)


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
    sets = [overloads_of(context, each) for each in context.source.declarations[name]]
    firsts = [first for each in sets if each for o in each.overloads for first in o.parameters[:1]]
    if None in sets or any(first is None or first.is_generic for first in firsts):
        return None
    return {first.element for first in firsts if first}
