"""Each overload of a function leads to the function's own builtin.

An overload that was copied from a sibling, and still aliases the sibling's builtin or calls its
helper, compiles and computes the sibling. One with no alias and no body is an undefined function.

Bad:

```tablegen clang/include/clang/Basic/HLSLIntrinsics.td
def hlsl_cos : HLSLOneArgBuiltin<"cos", "__builtin_elementwise_sin"> {
  let VaryingTypes = [HalfTy, FloatTy];
}
```

Good:

```tablegen clang/include/clang/Basic/HLSLIntrinsics.td
def hlsl_cos : HLSLOneArgBuiltin<"cos", "__builtin_elementwise_cos"> {
  let VaryingTypes = [HalfTy, FloatTy];
}
```
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hlsl_check.model import Edit, Severity, StepId
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._declarations import the_same_for, touched_declarations
from hlsl_check.rules.inherited import by_topic, not_inherited
from hlsl_check.source.overloads import read_overloads
from hlsl_check.rules.wiring import computes, use_instead
from hlsl_check.source.file import Site
from hlsl_check.source.header import Declaration
from hlsl_check.source.layout import layout
from hlsl_check.trace.chain import Chain, HeaderMiswire
from hlsl_check.trace.header_wiring import HeaderWiring
from hlsl_check.trace.wording import listed

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from not_inherited(context, _all_problems, by_topic)


def _all_problems(context: Context) -> Iterator[Problem]:
    for chain in context.reached_chains:
        by_callee = defaultdict(list)
        for miswire in chain.front_end.miswires:
            if context.is_changed(miswire.declaration.site):
                by_callee[miswire.callee].append(miswire)
        for miswires in by_callee.values():
            yield _leads_to_sibling(context, chain, miswires)
        if bare := _bare_declarations(context, chain):
            yield from _leads_nowhere(context, chain, bare)


def _leads_to_sibling(context: Context, chain: Chain, miswires: Sequence[HeaderMiswire]) -> Problem:
    declaration, callee, sibling, replacements = miswires[0]
    verb = "aliases" if declaration.builtin else "calls"
    message = f"`{chain.name}` {verb} `{callee}`, which {computes(callee, sibling)}."
    message += use_instead(replacements, "Give it a builtin or a body of its own.")
    mentions = [each for miswire in miswires for each in _mentions(context, miswire)]
    edits = [Edit(site.path, *span, replacements[0]) for site, span in mentions if replacements]
    return Problem(
        mentions[0][0] if mentions else declaration.site,
        message + the_same_for(len(miswires) - 1),
        f"{chain.name} {callee}",
        tuple(edits) if len(replacements) == 1 else (),
        causes=(declaration.site,),
    )


def _mentions(context: Context, miswire: HeaderMiswire) -> Iterator[tuple[Site, tuple[int, int]]]:
    """Where the declaration names the callee. A record names it in a string."""
    site = miswire.declaration.site
    if file := context.source.file(site.path):
        text = file.text if miswire.declaration.record else file.code
        extent = file.offset_of(site.first_line), file.offset_of(site.last_line + 1)
        for found in re.compile(rf"\b{miswire.callee}\b").finditer(text, *extent):
            yield file.site(site.symbol, found.start()), found.span()


def _bare_declarations(context: Context, chain: Chain) -> list[Declaration]:
    """Those with neither an alias nor a definition."""
    declarations = chain.front_end.declarations
    bare = [each for each in declarations if not (each.builtin or each.body)]
    if not bare:
        return []
    is_broken = context.damage is not None and chain.subject in context.damage.broken
    if is_broken and not context.analysis.verdict(chain.subject, StepId.HEADER).state.is_settled:
        # `regression` says it.
        return []
    defined = [read_overloads(context.source, each) for each in declarations if each not in bare]
    if None in defined:
        return []
    parameters = {overload.parameters for each in defined if each for overload in each.overloads}
    return [
        declared.overloads.declaration
        for declared in touched_declarations(context)
        if declared.overloads.declaration in bare
        and declared.shows_attributes
        and any(each.parameters not in parameters for each in declared.overloads.overloads)
    ]


def _leads_nowhere(
    context: Context, chain: Chain, bare: Sequence[Declaration]
) -> Iterator[Problem]:
    site, wiring = bare[0].site, HeaderWiring(context.source, context.tracer.meaning)
    builtins = listed(wiring.builtins_for(chain.name, layout().builtin_families[0]), "or")
    if not builtins and len(bare) == len(chain.front_end.declarations):
        # There is nothing to link it to yet, and the checklist says so.
        return
    advice = f"Make it an alias of {builtins}." if builtins else "Give it a body."
    yield Problem(
        site,
        f"This overload of `{chain.name}` aliases no builtin and has no body, so a call of it "
        f"stays a call of an undefined function. {advice}{the_same_for(len(bare) - 1)}",
        f"{chain.name} bare",
        # The alias may have stood on the line above.
        causes=(site._replace(first_line=site.first_line - 1),),
        functions=(chain.name,),
        explains_loss=True,
    )
