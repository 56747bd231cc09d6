"""Sema checks how many arguments a variadic builtin is given.

Clang does not count them for a builtin whose prototype is `(...)`, or that has
`CustomTypeChecking`. A direct call with too few then crashes the compiler, and one with too many
passes. Helpers such as `BuiltinElementwiseTernaryMath` count too.

Bad:

```diff clang/lib/Sema/SemaHLSL.cpp
   case Builtin::BI__builtin_hlsl_any: {
-    if (SemaRef.checkArgCount(Call, 1))
-      return true;
+    if (!Call->getArg(0)->getType()->hasFloatingRepresentation())
+      return SemaRef.Diag(Call->getBeginLoc(), diag::err_builtin_invalid_arg_type);
```

Good:

```diff clang/lib/Sema/SemaHLSL.cpp
   case Builtin::BI__builtin_hlsl_any: {
-    if (SemaRef.checkArgCount(Call, 1))
+    if (SemaRef.checkArgCount(Call, 1) || Call->getArg(0)->getType()->isArrayType())
       return true;
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.reference.signatures import parameter_counts
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._checked import Checked
from hlsl_check.rules.front_end._sema import Fault, sema_problems
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.sema import Outcome

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    yield from sema_problems(context, _faults)


def _faults(checked: Checked) -> Iterator[Fault]:
    # Only clang's own builder calls a method's builtin, so upstream may just assert the count.
    if checked.chain.subject.is_method:
        return
    builtin = checked.links.definition
    if not (builtin and builtin.needs_sema_case and checked.calls and checked.is_sound):
        return
    by_count = sorted((call.arguments for call in checked.calls), key=len)
    fewest, most = by_count[0], by_count[-1]
    probes = [fewest[:-1]] if fewest else []
    probes.append((*most, most[-1] if most else Type("uint")))
    for arguments in probes:
        answer = checked.ask(arguments)
        if answer.outcome in (Outcome.ACCEPTS, Outcome.CRASHES) and not _dxc_takes(
            checked, len(arguments)
        ):
            outcome = "passes" if answer.outcome is Outcome.ACCEPTS else "crashes clang"
            counts = f"Count(TheCall, {len(most)})"
            if len(fewest) < len(most):
                counts = f"CountRange(TheCall, {len(fewest)}, {len(most)})"
            yield Fault(
                f"Sema's case for `{checked.spelling}` does not check the argument count of "
                f"`{checked.chain.name}`, so a direct call with {len(arguments) or 'none'} "
                f"{outcome}. Begin it with `checkArg{counts}`.",
                "count",
            )


def _dxc_takes(checked: Checked, count: int) -> bool:
    """The case may be ready for an overload that is not declared yet."""
    return count in parameter_counts(checked.chain.name)
