"""Codegen gets a target's intrinsic from the generated getter, and not from a switch of its own.

`GENERATE_HLSL_INTRINSIC_FUNCTION` in `CGHLSLRuntime.h` chooses between a `dx` and an `spv`
intrinsic of the same name. A branch on the target is fine where the targets need different code, or
only one of them has an unsigned variant.

Bad:

```diff clang/lib/CodeGen/CGHLSLBuiltins.cpp
-    return emitOne(*this, E, RT.getIsNaNIntrinsic());
+    if (CGM.getTriple().isDXIL())
+      return emitOne(*this, E, Intrinsic::dx_isnan);
+    return emitOne(*this, E, Intrinsic::spv_isnan);
```

Good:

```diff clang/lib/CodeGen/CGHLSLBuiltins.cpp
-    return emitOne(*this, E, RT.getIsNaNIntrinsic());
+    Intrinsic::ID ID = CGM.getHLSLRuntime().getIsNaNIntrinsic();
+    return emitOne(*this, E, ID);
```
"""

import re
from collections.abc import Iterator, Sequence

from hlsl_check.change.model import FileChange
from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._builtins import own_builtins
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.file import Site
from hlsl_check.source.target import Target
from hlsl_check.trace.wording import listed

SEVERITY = Severity.WARNING

_INTRINSIC = re.compile(r"(?:llvm::)?Intrinsic\s*::\s*(dx|spv)_(\w+)")
_TARGET_TEST = re.compile(r"\bTriple\s*::|\bis(?:DXIL|SPIR)", re.IGNORECASE)


def check(context: Context) -> Iterator[Problem]:
    # Most changes call a getter, and spell out no intrinsic.
    if context.change and not any(map(_names_intrinsic, context.change.files.values())):
        return
    for _, links in own_builtins(context):
        dx, spv = (links.emissions[target].code for target in Target)
        dx_sites, spv_sites = _named(dx, Target.DIRECTX), _named(spv, Target.SPIRV)
        if not dx_sites or dx_sites.keys() != spv_sites.keys():
            continue
        sites = [*dx_sites.values(), *spv_sites.values()]
        changed = next(filter(context.is_changed, sites), None)
        if not changed or _gist(dx) != _gist(spv):
            continue
        lines = [site.line for site in sites]
        if context.source.can_see(changed.path, min(lines), max(lines)):
            suffix = next(iter(dx_sites))
            name = suffix.title().replace("_", "")
            twins = listed(site.symbol for site in sites)
            yield Problem(
                changed,
                f"This branches on the target only to choose among {twins}. Call a getter that "
                f"`CGHLSLRuntime.h` generates: `GENERATE_HLSL_INTRINSIC_FUNCTION({name}, {suffix})`"
                f"{', and so on' if len(dx_sites) > 1 else ''}.",
                suffix,
            )


def _names_intrinsic(file: FileChange) -> bool:
    return file.path.startswith("clang/") and bool(_INTRINSIC.search(file.added_text))


def _named(code: Sequence[Fragment], target: Target) -> dict[str, Site]:
    """The target's intrinsics that the code spells out, by their names without the prefix."""
    return {
        found[2]: each.file.site(f"{target}_{found[2]}", found.start())
        for each in code
        for found in _INTRINSIC.finditer(each.file.code, each.start, each.end)
        if found[1] == target
    }


def _gist(code: Sequence[Fragment]) -> set[str]:
    """The statements, without the target's name and the tests for it."""
    return {
        "".join(_INTRINSIC.sub(r"\2", each.code).split())
        for each in code
        if _INTRINSIC.search(each.code) or not _TARGET_TEST.search(each.code)
    } - {"break;"}
