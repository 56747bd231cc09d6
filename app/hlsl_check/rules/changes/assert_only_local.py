"""A C++ local is read by more than an `assert`.

A release build drops the `assert`, and warns that the variable is unused. Builders that pass
`-Werror` then fail, though the author's build and the checks before merging have assertions on. An
object with a destructor draws no warning, nor does a local that is marked `[[maybe_unused]]`, cast
to `void` or declared under `#ifndef NDEBUG`.

Bad:

```diff clang/lib/CodeGen/CGHLSLBuiltins.cpp
   case Builtin::BI__builtin_hlsl_elementwise_rcp: {
+    QualType ArgTy = E->getArg(0)->getType();
+    assert(ArgTy->hasFloatingRepresentation() && "rcp takes floats");
```

Good:

```diff clang/lib/CodeGen/CGHLSLBuiltins.cpp
   case Builtin::BI__builtin_hlsl_elementwise_rcp: {
+    assert(E->getArg(0)->getType()->hasFloatingRepresentation() && "rcp takes floats");
```
"""

import re
from collections.abc import Iterator

from hlsl_check.change.relevance import mentions_hlsl
from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.cpp import CppFile
from hlsl_check.source.debug_locals import DebugLocal, debug_locals
from hlsl_check.source.file import Site, Span
from hlsl_check.source.layout import layout
from hlsl_check.trace.links import Link, links_of, supporting_links
from hlsl_check.trace.wording import subjects_listed

SEVERITY = Severity.WARNING

# How far above a hunk the declaration of a local that it stops using is sought, in characters.
_REACH = 4000


def check(context: Context) -> Iterator[Problem]:
    paths = [path for path in layout().files if context.is_edited(path)]
    for file in context.source.files.read([p for p in paths if p.endswith((".cpp", ".h"))]):
        if not isinstance(file, CppFile):
            continue
        for local in debug_locals(file, _spans(context, file)):
            if _is_brought_about(context, file, local):
                yield from _problem(context, file, local)


def _spans(context: Context, file: CppFile) -> Iterator[Span]:
    if context.change is None:
        yield 0, len(file.text)
        return
    for hunk in context.change.files[file.path].hunks:
        ends = (hunk.new_range.start, hunk.new_range.stop)
        start, end = (file.offset_of(min(max(line, 1), len(file.lines))) for line in ends)
        yield max(start - _REACH, 0), end


def _is_brought_about(context: Context, file: CppFile, local: DebugLocal) -> bool:
    """Whether the change adds the local, or removes another use of it."""
    if context.change is None or context.change.adds(file.path, file.line_at(local.scope[0])):
        return True
    return bool(re.search(rf"\b{local.name}\b", context.change.files[file.path].removed_text))


def _problem(context: Context, file: CppFile, local: DebugLocal) -> Iterator[Problem]:
    start = local.scope[0]
    site = file.site(local.name, start, local.scope)
    users = _users(context, site)
    # Most of these files serve other languages too. A change about a function answers for them all.
    if not users and context.change:
        users = [chain.name for chain in context.all_chains]
    if not users and (context.change or not mentions_hlsl(file.path)):
        return
    function = file.definition_above(start)
    where = f", in the code for {subjects_listed(users)}" if users else ""
    yield Problem(
        site,
        f"Only an assertion reads `{local.name}`{where}. A release build warns that it is unused, "
        "which breaks builders with `-Werror`. Move its value into the `assert`, or mark it "
        "`[[maybe_unused]]`.",
        topic=" ".join([local.name, *users[:1], function.name if function else ""]),
        edits=(file.edit(start, start, "[[maybe_unused]] "),),
        functions=tuple(users),
    )


def _users(context: Context, site: Site) -> list[str]:
    """The functions in whose own case the line is, or else those that run it in a helper."""

    def holds(link: Link) -> bool:
        return link.site.path == site.path and site.line in link.site.lines

    chains = context.all_reached_chains
    owners = [c for c in chains if any(link.is_own and holds(link) for link in links_of(c))]
    return [c.name for c in owners or (c for c in chains if any(map(holds, supporting_links(c))))]
