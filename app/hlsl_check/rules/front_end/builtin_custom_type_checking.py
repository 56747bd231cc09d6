"""A variadic builtin that takes scalar floats has `CustomTypeChecking`.

Without it, clang promotes a `half` or `float` argument to `double`, as C does for `printf`. A
header function that calls the builtin suffers from that. An alias does not, so there it is a nit:
only direct calls, such as those in Sema tests, are promoted. Vectors and integers are not affected.

Bad:

```tablegen clang/include/clang/Basic/Builtins.td
def HLSLDdxCoarse : LangBuiltin<"HLSL_LANG"> {
  let Spellings = ["__builtin_hlsl_elementwise_ddx_coarse"];
  let Attributes = [NoThrow, Const];
  let Prototype = "void(...)";
}
```

Good:

```tablegen clang/include/clang/Basic/Builtins.td
def HLSLDdxCoarse : LangBuiltin<"HLSL_LANG"> {
  let Spellings = ["__builtin_hlsl_elementwise_ddx_coarse"];
  let Attributes = [NoThrow, Const, CustomTypeChecking];
  let Prototype = "void(...)";
}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._builtins import field_site, name_site, own_builtins
from hlsl_check.rules.overloads import overloads_of
from hlsl_check.source.header import Declaration
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for _, links in own_builtins(context):
        builtin, spelling = links.definition, links.spelling
        if not builtin or not builtin.is_variadic or "CustomTypeChecking" in builtin.attributes:
            continue
        if not context.is_changed(whole := builtin.site):
            continue
        site = field_site(builtin, "Attributes")
        causes = name_site(builtin), field_site(builtin, "Prototype")
        if not any(map(context.is_changed, (site, *causes))):
            continue
        if not context.source.can_see(whole.path, whole.first_line, whole.last_line):
            continue
        users = [
            user
            for chain in context.reached_chains
            if any(use.links is links for use in chain.front_end.builtins)
            for user in _float_users(context, chain, spelling)
        ]
        if caller := next((each for each in users if each.body), None):
            outcome, severity = f"when `{caller.name}` calls it with one", None
        elif users:
            outcome, severity = "in a direct call", Severity.NIT
        else:
            continue
        message = (
            f"`{spelling}` is variadic and lacks `CustomTypeChecking`, so a scalar `half` or "
            f"`float` is promoted to `double` {outcome}. Add the attribute."
        )
        yield Problem(site, message, spelling, severity=severity, causes=causes)


def _float_users(context: Context, chain: Chain, spelling: str) -> list[Declaration]:
    """The declarations that hand scalar floats to the builtin, helpers included."""
    front_end = chain.front_end
    reached = [each for each in front_end.declarations if _takes_float(context, each)]
    helpers = list(front_end.helpers)
    users = []
    for declaration in reached:
        callees = {name for target in Target for name in declaration.callees(target)}
        called = [each for each in helpers if each.name in callees and _takes_float(context, each)]
        helpers = [each for each in helpers if each not in called]
        reached += called
        if spelling in callees:
            users.append(declaration)
    return users


def _takes_float(context: Context, declaration: Declaration) -> bool:
    declared = overloads_of(context, declaration)
    return declared is not None and any(
        each and not each.sizes and (each.is_generic or each.element in ("half", "float"))
        for overload in declared.overloads
        for each in overload.parameters
    )
