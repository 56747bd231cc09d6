"""Sema refuses a type that the function does not have in DXC.

Clang's own checks let `double` through every floating-point `__builtin_elementwise_*`, so
`SemaHLSL.cpp` has a case that refuses it for those that HLSL has only for `half` and `float`. What
Sema lets through fails later, in a back end. This looks at `double`, and at floats for a function
on integers and the reverse, except in SPIR-V's builtins, which also serve other languages. It also
tries a struct for each argument, which passes where a check looks at the wrong one.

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
from hlsl_check.rules.front_end._checked import Checked
from hlsl_check.rules.front_end._sema import Fault, sema_problems
from hlsl_check.source.file import Site
from hlsl_check.source.overloads.types import ELEMENTS, Type
from hlsl_check.source.sema import Outcome
from hlsl_check.trace.wording import file_name, listed

SEVERITY = Severity.WARNING

# Each type that we try, and those that excuse it: a check seldom tells signs or widths apart.
_TRIED = {
    "float": {"half", "float"},
    "double": {"double"},
    "int": {each for each in ELEMENTS if "int" in each},
}
# No function takes one.
_STRUCT = Type("struct")


def check(context: Context) -> Iterator[Problem]:
    yield from sema_problems(context, _faults)


def _faults(checked: Checked) -> Iterator[Fault]:
    builtin = checked.links.definition
    if not (builtin and builtin.needs_sema_case and checked.is_sound):
        return
    if checked.family.sema[0] == "sema":
        yield from _extra_numbers(checked)
    # Otherwise clang checks the first arguments against the prototype.
    if "(...)" in builtin.prototype or "CustomTypeChecking" in builtin.attributes:
        yield from _unchecked_arguments(checked)


def _unchecked_arguments(checked: Checked) -> Iterator[Fault]:
    # The longest call has every argument.
    calls = [call for call, answer in checked.answers if answer.outcome is Outcome.ACCEPTS]
    call = max(calls, key=lambda each: len(each.arguments), default=None)
    if call is None:
        return
    for position, given in enumerate(call.arguments):
        arguments = [*call.arguments[:position], _STRUCT, *call.arguments[position + 1 :]]
        if given and checked.ask(arguments).outcome is Outcome.ACCEPTS:
            yield Fault(
                f"Sema's case for `{checked.spelling}` lets even a struct through as argument "
                f"{position}, which is `{given}` in `{call.text}`. Check the type of "
                f"`getArg({position})`, or a wrong one reaches codegen.",
                f"argument {position}",
                call,
            )


def _extra_numbers(checked: Checked) -> Iterator[Fault]:
    name = checked.chain.name
    # A body may use a builtin for one of its steps only.
    call = next((each for each in checked.calls if each.result and any(each.arguments[:1])), None)
    if call is None:
        return
    taken = {
        element
        for signature in signatures_of(name)
        if len(signature.parameters) == len(call.arguments)
        for element in signature.parameters[0].element_types
    }
    for element, excuses in _TRIED.items() if taken else ():
        if taken.isdisjoint(excuses) and checked.ask_with(call, element) is Outcome.ACCEPTS:
            home = file_name(checked.source.place("sema").home)
            yield Fault(
                f"Sema lets `{element}` through `{checked.spelling}`, but DXC has `{name}` only "
                f"for {listed(each for each in ELEMENTS if each in taken)}. Refuse other types in "
                f"a case in `{home}`, or they reach the back end.",
                element,
                call,
                related=_shared_case(checked),
            )


def _shared_case(checked: Checked) -> tuple[Site, ...]:
    """For a generic builtin: the case of HLSL's that most of its kind have."""
    files = checked.source.place("sema").files if checked.family.is_generic else ()
    groups = [
        [case for case in group.cases if case.symbol.startswith(checked.family.prefix)]
        for file in files
        for group in file.label_groups
    ]
    return tuple(case.site for case in max(groups, key=len, default=[])[:1])
