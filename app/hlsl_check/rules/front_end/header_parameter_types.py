"""A function's overloads take only the parameters that DXC's signature has.

An overload that DXC refuses is an error. One for a type that DXC converts, such as `double` for
`sin`, changes what a call returns and may reach a DXIL op that has no such overload. An extra
`half` or `bool` overload is only a nit.

Bad:

```tablegen clang/include/clang/Basic/HLSLIntrinsics.td
def hlsl_sin : HLSLOneArgBuiltin<"sin", "__builtin_elementwise_sin"> {
  let VaryingTypes = AllFloatTypes;
}
```

Good:

```tablegen clang/include/clang/Basic/HLSLIntrinsics.td
def hlsl_sin : HLSLOneArgBuiltin<"sin", "__builtin_elementwise_sin"> {
  let VaryingTypes = [HalfTy, FloatTy];
}
```
"""

from collections.abc import Iterator

from hlsl_check.expected.signatures import Match, best_matches, is_refused
from hlsl_check.model import Severity
from hlsl_check.reference.model import Function
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._declarations import Fault, merged, touched_declarations
from hlsl_check.source.overloads.model import Overload, OverloadSet, Part
from hlsl_check.source.overloads.types import ELEMENTS
from hlsl_check.trace.wording import listed

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    worst = []
    for facts, declared, _, _ in touched_declarations(context):
        faults = (_fault(facts, declared, each) for each in declared.overloads if facts)
        worst += sorted(filter(None, faults), key=_mildness)[:1]
    yield from merged(context, sorted(worst, key=_mildness))


def _mildness(fault: Fault) -> int:
    return list(Severity).index(fault.severity or SEVERITY)


def _fault(facts: Function, declared: OverloadSet, overload: Overload) -> Fault | None:
    matches = best_matches(facts, overload)
    if matches and not matches[0].misfits:
        return None
    lead = f"DXC has no `{declared.call(overload)}`"
    if not matches:
        message = f"{lead}, as it takes another number of parameters: {listed(facts.signatures)}."
        return Fault(declared, Part.PARAMETERS, message)
    match = matches[0]
    if all(misfit.is_element for misfit in match.misfits):
        return _element_fault(facts, declared, overload, match, lead)
    position = next(misfit.position for misfit in match.misfits if not misfit.is_element)
    message = (
        f"{lead}: `{overload.parameters[position]}` does not fit "
        f"`{match.signature.parameters[position].name}` in `{match.text}`."
    )
    return Fault(declared, Part.PARAMETERS, message, severity=Severity.WARNING)


def _element_fault(
    facts: Function, declared: OverloadSet, overload: Overload, match: Match, lead: str
) -> Fault | None:
    position = match.misfits[0].position
    parameter, given = match.signature.parameters[position], overload.parameters[position]
    assert given
    is_known = given.element in parameter.element_types
    returns_it = overload.result is not None and overload.result.element == given.element
    if parameter.converts and declared.declaration.body and (is_known or not returns_it):
        # A body that takes one type and returns another may be doing DXC's conversion.
        return None
    if is_known:
        leader = match.signature.parameters[parameter.same_element_as or 0]
        reason = f"has the element type of `{leader.name}`"
    else:
        reason = f"is {listed((e for e in ELEMENTS if e in parameter.element_types), 'or')}"
    outcome = "converts" if parameter.converts else "refuses"
    message = f"{lead}. In `{match.text}`, `{parameter.name}` {reason}; DXC {outcome} other types."
    if is_refused(facts, overload):
        return Fault(declared, Part.ELEMENTS, message)
    # `half` is `float` unless 16-bit types are on, and `bool` survives any conversion.
    is_harmless = not is_known and (
        (given.element == "half" and "float" in parameter.element_types)
        or (given.element == "bool" and {"int", "float"} <= parameter.element_types)
    )
    severity = Severity.NIT if is_harmless else Severity.WARNING
    return Fault(declared, Part.ELEMENTS, message, severity=severity)
