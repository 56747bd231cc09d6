"""A method has the name, the parameters and the result that DXC gives it on that type.

One function builds a method for many types, and may be wrong for a new one: a writable texture has
no mip level. It is an error if a call that DXC takes is refused or means something else, and a
warning if it is only converted, or if an overload is one too many. `int` may stand for `uint`.

Bad:

```diff clang/lib/Sema/HLSLBuiltinTypeDeclBuilder.cpp
-  QualType OffsetTy = AST.getExtVectorType(AST.IntTy, Size);
+  QualType OffsetTy = AST.getExtVectorType(AST.IntTy, Size + (IsArray ? 1 : 0));
```

Good:

```diff clang/lib/Sema/HLSLBuiltinTypeDeclBuilder.cpp
-  QualType OffsetTy = AST.getExtVectorType(AST.IntTy, Size);
+  QualType OffsetTy = AST.getExtVectorType(AST.IntTy, getResourceDimensions(Dim));
```
"""

from collections.abc import Iterator, Sequence

from hlsl_check.expected.method_overloads import Pairing, breaks_calls, pairings, takes_type
from hlsl_check.model import Severity
from hlsl_check.plurals import plural
from hlsl_check.reference.methods import MethodParameter, method_overloads, method_types, methods
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.methods._faults import Fault, in_overload, method_problems
from hlsl_check.source.methods.model import ELEMENT, DeclaredOverload, DeclaredParameter, HlslType
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.wording import first_few, joined

SEVERITY = Severity.ERROR

_VOID = HlslType("void")


def check(context: Context) -> Iterator[Problem]:
    yield from method_problems(context, _faults)


def _faults(context: Context, chain: Chain) -> Iterator[Fault]:
    paired = pairings(chain.name, chain.front_end.overloads)
    for pairing in paired if chain.subject.type_name in method_types().values() else ():
        fault: Fault | None
        if chain.facts is None:
            fault = _unknown_method(context, chain.subject, pairing.declared)
        elif pairing.their_index is None:
            fault = _wrong_count(context, chain, pairing.declared, paired)
        else:
            fault = _wrong_types(context, chain, pairing, paired)
        if fault:
            yield fault._replace(depends_on_type=True)


def _unknown_method(context: Context, method: Subject, overload: DeclaredOverload) -> Fault:
    from difflib import get_close_matches

    known = list(map(Subject.named, methods()))
    on_the_type = [each.name for each in known if each.type_name == method.type_name]
    text, severity = "is not a method that DXC has.", Severity.WARNING
    if types := [each.type_name or "" for each in known if each.name == method.name]:
        text += f" It has `{method.name}` only on {first_few(types)}."
    elif close := get_close_matches(method.name, on_the_type, n=1, cutoff=0.8):
        text += f" Did you mean `{close[0]}`?"
    else:
        # It may be newer than our facts, or for clang's own use.
        severity = Severity.NIT
    return in_overload(context, overload, overload.site, "name", text)._replace(severity=severity)


def _wrong_count(
    context: Context, chain: Chain, overload: DeclaredOverload, paired: Sequence[Pairing]
) -> Fault:
    counts = sorted({len(each.parameters) for each in method_overloads(chain.name)})
    text = (
        f"is declared as `{overload.signature}`, but in DXC it takes "
        f"{joined([*map(str, counts[:-1]), plural(counts[-1], 'argument')], 'or')}."
    )
    # Beside an overload that works, it is merely one too many.
    useless = [each for each in paired if each.their_index is None]
    severity = None if len(useless) == len(chain.front_end.overloads) else Severity.WARNING
    return in_overload(context, overload, overload.site, "count", text)._replace(severity=severity)


def _wrong_types(
    context: Context, chain: Chain, pairing: Pairing, paired: Sequence[Pairing]
) -> Fault | None:
    overload, index = pairing.declared, pairing.their_index
    if index is None or chain.facts is None or overload.parameters is None:
        return None
    theirs = method_overloads(chain.name)[index]
    pairs = [(overload.parameters[at], theirs.parameters[at]) for at in pairing.differences]
    # An output that is also read in behaves the same.
    pairs = [(our, their) for our, their in pairs if not _is_only_read_too(our, their)]
    if pairs:
        site, kind = pairs[0][0].site, f"parameter {pairing.differences[0]}"
        declared = f"is declared as `{overload.signature}`"
        is_spare = any(each.is_right and each.their_index == index for each in paired)
        is_error = not is_spare and any(_breaks(our, their) for our, their in pairs)
    elif overload.result and not _is_right_result(context, chain, theirs.result, overload.result):
        site, kind, declared = overload.site, "result", f"returns `{overload.result}`"
        is_error = _VOID.name not in theirs.result.object_types and (
            breaks_calls(theirs.result, overload.result) or not theirs.result.elements
        )
    else:
        return None
    text = f"{declared}, but DXC has `{chain.facts.signatures[index]}`."
    fault = in_overload(context, overload, site, kind, text)
    return fault._replace(severity=None if is_error else Severity.WARNING)


def _is_only_read_too(our: DeclaredParameter, their: MethodParameter) -> bool:
    return (our.direction, their.direction) == ("inout", "out") and takes_type(their, our.type)


def _breaks(our: DeclaredParameter, their: MethodParameter) -> bool:
    if (our.direction == "in") != (their.direction == "in"):
        return True
    return (
        our.type is not None and not takes_type(their, our.type) and breaks_calls(their, our.type)
    )


def _is_right_result(context: Context, chain: Chain, their: MethodParameter, our: HlslType) -> bool:
    if their.elements or their.object_types:
        return takes_type(their, our)
    # The type's element, or a vector of its components. A byte-address buffer has no element.
    is_template = context.source.methods.types[chain.subject.type_name or ""].is_template
    if their.size:
        return our.size in (their.size, None)
    return our.name == ELEMENT if is_template else our != _VOID
