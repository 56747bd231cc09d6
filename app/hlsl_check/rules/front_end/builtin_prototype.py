"""A builtin's fixed prototype has the types of the overloads that lead to it.

A fixed prototype takes the place of a Sema case: clang converts the arguments of a direct call to
its types, and gives the call its result. That is right only if the function has that one
signature. Otherwise the builtin is `void(...)`, and a Sema case checks it. With
`CustomTypeChecking` clang ignores the parameters, and a body with one signature may mean it to
convert, so those draw only a warning.

Bad:

```diff clang/include/clang/Basic/Builtins.td
-  let Prototype = "unsigned int()";
+  let Prototype = "bool()";
```

Good:

```diff clang/include/clang/Basic/Builtins.td
-  let Prototype = "unsigned int()";
+  let Prototype = "uint32_t()";
```
"""

from collections.abc import Iterator

from hlsl_check.checklist.prototypes import prototype_misfit
from hlsl_check.model import Severity, StepId
from hlsl_check.rules.context import Context, LinkName, Problem
from hlsl_check.rules.front_end._builtins import field_site
from hlsl_check.rules.front_end._checked import Checked, checked_builtins
from hlsl_check.rules.front_end._sema import Fault, blaming_odd_call, first_new_fault

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    for checked in checked_builtins(context):
        builtin = checked.links.definition
        if builtin and (fault := first_new_fault(context, checked, _faults)) and fault.call:
            sites = field_site(builtin, "Prototype"), fault.call.declaration.site
            problem = Problem(
                next(filter(context.is_changed, sites), sites[0]),
                fault.message,
                checked.topic,
                severity=fault.severity,
                causes=(*sites, *(each.site for each in checked.chain.front_end.helpers)),
                link=LinkName(StepId.BUILTIN, builtin.site.symbol),
            )
            yield blaming_odd_call(context, checked, fault.call, problem)


def _faults(checked: Checked) -> Iterator[Fault]:
    builtin = checked.links.definition
    if builtin is None or builtin.is_variadic or checked.family.is_generic:
        return
    is_ignored = "CustomTypeChecking" in builtin.attributes and bool(checked.links.sema)
    is_overloaded = len({call.arguments for call in checked.calls}) > 1
    is_method = checked.chain.subject.is_method
    if is_method:
        advice = "Clang refuses that call, so make the two agree."
    elif is_overloaded:
        advice = "No fixed prototype fits all overloads: make it `void(...)`, and check in Sema."
    else:
        advice = "Give it the function's types, or clang converts those of a direct call."
    for call in checked.calls:
        if misfit := prototype_misfit(builtin, call):
            message = (
                f"The prototype of `{builtin.spelling}` is `{builtin.prototype}`, but "
                f"`{call.text}` {misfit}. {advice}"
            )
            is_certain = (call.is_alias or is_overloaded or is_method) and not is_ignored
            severity = None if is_certain else Severity.WARNING
            yield Fault(message, f"{call.text} {builtin.prototype}", call, severity=severity)
