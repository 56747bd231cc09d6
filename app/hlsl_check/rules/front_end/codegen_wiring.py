"""A function's codegen, and the getter that it calls, emit the function's own intrinsic.

A case or a getter that was copied from a sibling, and still names the sibling's intrinsic, builds
and computes the sibling. A formula that is made of other functions' intrinsics is fine.

Bad:

```diff clang/lib/CodeGen/CGHLSLRuntime.h
-  GENERATE_HLSL_INTRINSIC_FUNCTION(FirstBitLow, firstbitlow)
+  GENERATE_HLSL_INTRINSIC_FUNCTION(FirstBitLow, firstbituhigh)
```

Good:

```diff clang/lib/CodeGen/CGHLSLRuntime.h
-  GENERATE_HLSL_INTRINSIC_FUNCTION(FirstBitLow, firstbitlow)
+  GENERATE_HLSL_INTRINSIC_FUNCTION(FirstBitLow,
+                                   firstbitlow)
```
"""

from collections.abc import Iterator

from hlsl_check.model import Edit, Severity, StepId
from hlsl_check.rules.context import Context, LinkName, Problem
from hlsl_check.rules.inherited import by_topic, not_inherited
from hlsl_check.rules.wiring import computes, use_instead
from hlsl_check.source.file import Site
from hlsl_check.source.getters import Getter
from hlsl_check.trace.chain import Chain, CodegenMiswire
from hlsl_check.trace.meaning import stem_of
from hlsl_check.trace.wording import spelt

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from not_inherited(context, _all_problems, by_topic)


def _all_problems(context: Context) -> Iterator[Problem]:
    for chain in context.reached_chains:
        for route in chain.routes.values():
            for miswire in route.miswires:
                problem = _problem(context, chain, miswire)
                cases = tuple(case.site for case in miswire.builtin.codegen)
                link = LinkName(StepId.CODEGEN, miswire.builtin.spelling)
                users = _users_of(context, miswire.builtin.spelling)
                yield problem._replace(causes=cases, link=link, functions=users, explains_loss=True)


def _users_of(context: Context, builtin: str) -> tuple[str, ...]:
    """The functions that borrow it go wrong too."""
    return tuple(
        chain.name
        for chain in context.reached_chains
        if any(use.links.spelling == builtin for use in chain.front_end.builtins)
    )


def _problem(context: Context, chain: Chain, miswire: CodegenMiswire) -> Problem:
    called = miswire.builtin.emissions[miswire.target].getters
    for name, getter in context.source.getters.items():
        if getter.site in called and getter.intrinsics[miswire.target] == miswire.intrinsic:
            if context.tracer.meaning.function_of(getter.site.symbol) == miswire.sibling:
                return _calls_siblings_getter(context, chain, miswire, name)
            return _getter_names_sibling(context, chain, miswire, getter)
    rights = [spelt(each) for each in miswire.replacements]
    message = f"The codegen for `{chain.name}` emits {_described(miswire)}."
    site, edits = _mention(miswire, miswire.intrinsic, list(miswire.replacements))
    message += use_instead(rights, "Emit an intrinsic of its own.")
    return Problem(site, message, _topic(chain, miswire), edits)


def _calls_siblings_getter(
    context: Context, chain: Chain, miswire: CodegenMiswire, name: str
) -> Problem:
    rights = [
        each
        for each, getter in context.source.getters.items()
        if getter.intrinsics[miswire.target] in miswire.replacements
    ]
    site, edits = _mention(miswire, name, rights)
    message = f"The codegen for `{chain.name}` calls `{name}`, and so emits {_described(miswire)}."
    message += use_instead(rights, "Generate a getter of its own, and call that.")
    return Problem(site, message, _topic(chain, miswire), edits)


def _getter_names_sibling(
    context: Context, chain: Chain, miswire: CodegenMiswire, getter: Getter
) -> Problem:
    site, edits = getter.site, []
    rights = [each.removeprefix(f"{miswire.target}_") for each in miswire.replacements]
    wrong = miswire.intrinsic.removeprefix(f"{miswire.target}_")
    for file in context.source.place("getters").files if len(rights) == 1 else ():
        offsets = [each for each in file.mentions(wrong) if file.line_at(each) in site.lines]
        edits += [file.edit(each, each + len(wrong), rights[0]) for each in offsets]
    message = f"The getter `{site.symbol}` gives `{chain.name}` {_described(miswire)}."
    message += use_instead(rights, "Name an intrinsic of its own.")
    return Problem(site, message, _topic(chain, miswire), tuple(edits))


def _mention(
    miswire: CodegenMiswire, word: str, rights: list[str]
) -> tuple[Site, tuple[Edit, ...]]:
    """Where the case or its helpers have the word. It is replaced only in the case itself."""
    builtin = miswire.builtin
    for fragment in builtin.emissions[miswire.target].code:
        file = fragment.file
        for offset in file.mentions(word):
            if fragment.start <= offset < fragment.end:
                site = file.site(builtin.spelling, offset)
                is_own = any(site.line in c.site.lines and not c.siblings for c in builtin.codegen)
                if is_own and len(rights) == 1:
                    return site, (file.edit(offset, offset + len(word), rights[0]),)
                return site, ()
    # A `ClangBuiltin` links it with no case.
    return (builtin.codegen or builtin.linked_intrinsics)[0].site, ()


def _described(miswire: CodegenMiswire) -> str:
    return f"`{spelt(miswire.intrinsic)}`, which {computes(miswire.intrinsic, miswire.sibling)}"


def _topic(chain: Chain, miswire: CodegenMiswire) -> str:
    """The same for both targets, and for a sibling's signed and unsigned intrinsics."""
    return f"{chain.name} {miswire.sibling or stem_of(miswire.intrinsic)}"
