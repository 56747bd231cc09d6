"""A variadic builtin that takes scalar floats has `CustomTypeChecking`.

Without it, clang promotes a `half` or `float` argument to `double`, as C does for `printf`. A
header function that calls the builtin suffers from that. An alias does not, so there it is a nit,
and only if Sema then refuses a direct call with a type that the function has. Vectors and integers
are not affected.

Bad:

```tablegen clang/include/clang/Basic/BuiltinsSPIRVVK.td
def ddx : SPIRVBuiltin<"void(...)", [Const]>;
```

Good:

```tablegen clang/include/clang/Basic/BuiltinsSPIRVVK.td
def ddx : SPIRVBuiltin<"void(...)", [NoThrow, Const, CustomTypeChecking]>;
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._builtins import field_site, name_site
from hlsl_check.rules.front_end._checked import Checked, checked_builtins
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.sema import Outcome
from hlsl_check.trace.builtin_calls import BuiltinCall

SEVERITY = Severity.WARNING

_PROMOTED = (Type("half"), Type("float"))


def check(context: Context) -> Iterator[Problem]:
    for checked in checked_builtins(context):
        builtin, spelling = checked.links.definition, checked.spelling
        if not builtin or not builtin.is_variadic or "CustomTypeChecking" in builtin.attributes:
            continue
        site, whole = field_site(builtin, "Attributes"), builtin.site
        causes = name_site(builtin), field_site(builtin, "Prototype")
        if not any(map(context.is_changed, (site, *causes))):
            continue
        if not context.source.can_see(whole.path, whole.first_line, whole.last_line):
            continue
        calls = [call for call in checked.calls if any(x in _PROMOTED for x in call.arguments)]
        if caller := next((call for call in calls if not call.is_alias), None):
            outcome, severity = f"when `{caller.text}` calls it", None
        elif any(_is_refused_once_promoted(checked, call) for call in calls):
            outcome, severity = "in a direct call, which Sema then refuses", Severity.NIT
        else:
            continue
        message = (
            f"`{spelling}` is variadic and lacks `CustomTypeChecking`, so a scalar `half` or "
            f"`float` is promoted to `double` {outcome}. Add the attribute."
        )
        yield Problem(site, message, spelling, severity=severity, causes=causes)


def _is_refused_once_promoted(checked: Checked, call: BuiltinCall) -> bool:
    promoted = [Type("double") if each in _PROMOTED else each for each in call.arguments]
    before, after = checked.ask(call.arguments), checked.ask(promoted)
    return before.outcome is not Outcome.REFUSES and after.outcome is Outcome.REFUSES
