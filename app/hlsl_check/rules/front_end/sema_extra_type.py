"""Sema refuses a kind of number that the function does not have in DXC.

Clang's own checks let `double` through every floating-point `__builtin_elementwise_*`, so
`SemaHLSL.cpp` has a case that refuses it for those that HLSL has only for `half` and `float`. What
Sema lets through fails later, in a back end. This looks at `double`, and at floats for a function
on integers and the reverse. SPIR-V's builtins also serve other languages, and are left alone.

Bad:

```diff clang/lib/Sema/SemaHLSL.cpp
-  case Builtin::BI__builtin_elementwise_sin:
```

Good:

```diff clang/lib/Sema/SemaHLSL.cpp
-  case Builtin::BI__builtin_elementwise_sin:
+  case Builtin::BI__builtin_elementwise_sin:
+  case Builtin::BI__builtin_elementwise_cos:
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._sema import Checked, Fault, sema_problems
from hlsl_check.source.overloads.types import ELEMENTS
from hlsl_check.source.sema import Outcome
from hlsl_check.trace.wording import file_name, listed

SEVERITY = Severity.WARNING

# Each type that we try, and those that excuse it: a check seldom tells signs or widths apart.
_TRIED = {
    "float": {"half", "float"},
    "double": {"double"},
    "int": {each for each in ELEMENTS if "int" in each},
}


def check(context: Context) -> Iterator[Problem]:
    yield from sema_problems(context, _faults)


def _faults(checked: Checked) -> Iterator[Fault]:
    name = checked.chain.name
    if checked.family.sema[0] != "sema" or not (checked.calls and checked.is_sound):
        return
    # A body may use a builtin for one of its steps only.
    call = next((each for each in checked.calls if each.is_alias or each.result), None)
    first = call.arguments[0] if call and call.arguments else None
    signatures = [
        each for each in signatures_of(name) if call and len(each.parameters) == len(call.arguments)
    ]
    builtin = checked.links.definition
    if not (call and first and signatures and builtin and builtin.needs_sema_case):
        return
    taken = {element for each in signatures for element in each.parameters[0].element_types}
    for element, excuses in _TRIED.items():
        arguments = [
            each._replace(element=element) if each and each.element == first.element else each
            for each in call.arguments
        ]
        if taken.isdisjoint(excuses) and checked.ask(arguments).outcome is Outcome.ACCEPTS:
            home = file_name(checked.source.place("sema").home)
            yield Fault(
                f"Sema lets `{element}` through `{checked.spelling}`, but DXC has `{name}` only "
                f"for {listed(each for each in ELEMENTS if each in taken)}. Refuse other types in "
                f"a case in `{home}`, or they reach the back end.",
                element,
                call,
            )
