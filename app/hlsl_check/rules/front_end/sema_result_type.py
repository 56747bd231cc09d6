"""Sema gives a call of a variadic builtin the function's result type.

The type that a case sets replaces the one that the overload declares, so a wrong one changes what
shaders compute. If the case sets none, a direct call has the prototype's result, usually `void`.
That breaks a header function that uses the result. An alias keeps its declared type, so there it
is a warning.

Bad:

```diff clang/lib/Sema/SemaHLSL.cpp
   case Builtin::BI__builtin_hlsl_any: {
     if (SemaRef.checkArgCount(Call, 1))
       return true;
+    Call->setType(Call->getArg(0)->getType());
```

Good:

```diff clang/lib/Sema/SemaHLSL.cpp
   case Builtin::BI__builtin_hlsl_any: {
     if (SemaRef.checkArgCount(Call, 1))
       return true;
+    Call->setType(SemaRef.Context.BoolTy);
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._checked import Checked
from hlsl_check.rules.front_end._sema import Fault, sema_problems
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.prototypes import read_prototype
from hlsl_check.source.sema import Answer
from hlsl_check.trace.builtin_calls import BuiltinCall

SEVERITY = Severity.ERROR

_VOID = Type("void")


def check(context: Context) -> Iterator[Problem]:
    yield from sema_problems(context, _faults)


def _faults(checked: Checked) -> Iterator[Fault]:
    for call, answer in checked.answers if checked.is_sound else ():
        fault = _unset(checked, call) if answer.keeps_type else _wrong(checked, call, answer)
        if fault:
            yield fault


def _unset(checked: Checked, call: BuiltinCall) -> Fault | None:
    assert checked.links.definition
    prototype = read_prototype(checked.links.definition.prototype)
    if not (prototype and prototype.result):
        return None
    is_lost = prototype.result == _VOID and (call.uses_result or call.result not in (None, _VOID))
    if not (is_lost or (call.is_alias and call.result not in (None, prototype.result))):
        return None
    need = f"returns `{call.result}`" if call.result else "uses the result"
    message = (
        f"Sema's case for `{checked.spelling}` sets no result type, so a call of the builtin is "
        f"`{prototype.result}`, as its prototype says. `{call.text}` {need}; set the type with "
        "`setType`."
    )
    return Fault(message, "unset", call, severity=Severity.WARNING if call.is_alias else None)


def _wrong(checked: Checked, call: BuiltinCall, answer: Answer) -> Fault | None:
    if answer.result is None or call.result in (None, answer.result):
        return None
    # A body may well convert the result of a builtin that is not made for it.
    if checked.family.is_generic and not call.is_alias:
        return None
    origin = "the header and in DXC" if checked.chain.facts else "the header"
    message = (
        f"Sema's case for `{checked.spelling}` sets the result type of `{call.text}` to "
        f"`{answer.result}`, but it is `{call.result}` in {origin}."
    )
    severity = None if call.is_alias else Severity.WARNING
    return Fault(message, call.text, call, answer.statement, answer.helpers, severity=severity)
