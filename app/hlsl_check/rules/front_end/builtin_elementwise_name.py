"""Only a builtin that works on each element by itself has `elementwise` in its name.

A reduction, such as `dot` or `any`, returns one scalar for a whole vector. The converse is not
asked: many builtins work on each element and do not say so.

Bad:

```tablegen clang/include/clang/Basic/Builtins.td
def HLSLLength : LangBuiltin<"HLSL_LANG"> {
  let Spellings = ["__builtin_hlsl_elementwise_length"];
  let Attributes = [NoThrow, Const, CustomTypeChecking];
  let Prototype = "void(...)";
}
```

Good:

```tablegen clang/include/clang/Basic/Builtins.td
def HLSLLength : LangBuiltin<"HLSL_LANG"> {
  let Spellings = ["__builtin_hlsl_length"];
  let Attributes = [NoThrow, Const, CustomTypeChecking];
  let Prototype = "void(...)";
}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._builtins import name_site, own_builtins
from hlsl_check.source.overloads import read_overloads
from hlsl_check.trace.chain import Chain

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for chain, links in own_builtins(context):
        spelling = links.spelling
        if "_elementwise_" not in spelling or not links.definition:
            continue
        if not context.is_changed(site := name_site(links.definition)):
            continue
        # A reduction may well use an elementwise builtin for one of its steps.
        is_the_function = chain.name in context.tracer.namesakes.exactly(spelling) or any(
            each.builtin == spelling for each in chain.front_end.declarations
        )
        if is_the_function and (call := _reduction(context, chain)):
            yield Problem(
                site,
                f"`{spelling}` is not elementwise: `{call}` returns one scalar for all elements. "
                f"Name it `{spelling.replace('_elementwise_', '_')}`.",
                spelling,
            )


def _reduction(context: Context, chain: Chain) -> str | None:
    """A signature that shows the function to be one: DXC's, if it has the function."""
    if chain.facts:
        reduces = all(
            each.result.shape == "scalar"
            and any(p.shape in ("vector", "matrix", "any") for p in each.parameters)
            for each in signatures_of(chain.name)
        )
        return chain.facts.signatures[0] if reduces else None
    for declaration in chain.front_end.declarations:
        declared = read_overloads(context.source, declaration)
        for overload in declared.overloads if declared else ():
            result = overload.result
            is_scalar = result and not result.sizes and result.element != "void"
            if declared and is_scalar and any(each.sizes for each in overload.types):
                return declared.call(overload)
    return None
