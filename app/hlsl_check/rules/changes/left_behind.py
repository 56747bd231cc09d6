"""A function that moves to another route leaves no unused builtin or DirectX intrinsic behind.

They still compile and their tests still pass, so nothing else will ever point them out. A SPIR-V
intrinsic may stay, for a combiner to make out of what the header spells out.

Bad:

```diff clang/include/clang/Basic/HLSLIntrinsics.td
-def hlsl_rcp : HLSLOneArgBuiltin<"rcp", "__builtin_hlsl_elementwise_rcp"> {
+def hlsl_rcp : HLSLOneArgInlineBuiltin<"rcp"> {
+  let Body = "return 1 / p0;";
   let VaryingTypes = AllFloatTypes;
```

Good:

```diff clang/include/clang/Basic/HLSLIntrinsics.td
-def hlsl_rcp : HLSLOneArgBuiltin<"rcp", "__builtin_hlsl_elementwise_rcp"> {
+def hlsl_rcp : HLSLOneArgInlineBuiltin<"rcp"> {
+  let Body = "return __builtin_hlsl_elementwise_rcp(p0);";
   let VaryingTypes = AllFloatTypes;
```
"""

from collections.abc import Iterator

from hlsl_check.comparison.remains import left_behind
from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.file import Site
from hlsl_check.source.layout import layout
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.wording import file_name, listed

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    sides = context.sides
    if sides is None or context.damage is None:
        return
    # Only the declarations and codegen choose a route.
    choosing = (*layout().declaring_paths, *layout().method_paths, *layout().codegen_paths)
    if not any(file.removed_lines for file in sides.files if file.path.startswith(choosing)):
        return
    # Methods that shared a link leave it together.
    leaving: dict[tuple[Site, ...], list[Subject]] = {}
    for subject in sides.reached_by_removals:
        if subject not in context.damage.broken and (left := left_behind(sides, subject)):
            leaving.setdefault(tuple(left), []).append(subject)
    for sites, subjects in leaving.items():
        subject = subjects[0]
        symbols = [site.symbol for site in sites if site.symbol.startswith(("__", "int_"))]
        files = listed(file_name(site.path) for site in sites)
        yield Problem(
            sites[0],
            f"`{subject}` no longer uses {listed(symbols or [sites[0].symbol])}, and no other "
            f"function does. If that is meant, remove what is left in {files}.",
            str(subject),
            related=sites[1:],
            subjects=tuple(subjects),
        )
