"""Each FileCheck prefix in a test is used by one of its RUN lines.

FileCheck ignores a line whose prefix it was not given, so the test passes whatever that line says.
A misspelt suffix, such as `CHECK-NXT`, has the same effect. At most 10 prefixes are reported in a
file; the rest follow once those are mended.

Bad:

```llvm llvm/test/CodeGen/DirectX/sin.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
; CHECK-LABEL: @sine
define float @sine(float %x) {
  ; CHECK: call float @dx.op.unary.f32(i32 13, float %x)
  %y = call float @llvm.sin.f32(float %x)
  ; DXIL: ret float
  ret float %y
}
```

Good:

```llvm llvm/test/CodeGen/DirectX/sin.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s \\
; RUN:   | FileCheck %s --check-prefixes=CHECK,DXIL
; CHECK-LABEL: @sine
define float @sine(float %x) {
  ; CHECK: call float @dx.op.unary.f32(i32 13, float %x)
  %y = call float @llvm.sin.f32(float %x)
  ; DXIL: ret float
  ret float %y
}
```
"""

from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

from hlsl_check.model import Severity
from hlsl_check.rules.blame import first_losing
from hlsl_check.rules.checks._refused import mistaken_prefixes_in
from hlsl_check.rules.checks._unchecked import explained_lines
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import tests_in_scope, whole_test
from hlsl_check.source.directives import misspellings
from hlsl_check.source.file import Site
from hlsl_check.source.filecheck import (
    SUFFIX,
    SUFFIXES,
    check_lines,
    prefixes_in_use,
    prefixes_named,
)
from hlsl_check.source.lit import LitTest
from hlsl_check.trace.wording import listed

SEVERITY = Severity.WARNING

# More would only bury the review.
_MOST_IN_A_FILE = 10


def check(context: Context) -> Iterator[Problem]:
    for test in tests_in_scope(context):
        # We join all the values of a substitution, so its prefixes on one RUN line are uncertain.
        if not test.run_lines or "DEFINE:" in test.text or not context.source.can_see(test.path):
            continue
        yield from islice(_problems(context, test), _MOST_IN_A_FILE)


def _problems(context: Context, test: LitTest) -> Iterator[Problem]:
    unused = _unused(test)
    edit = first_losing(context, [whole_test(test)], "FileCheck|-check-prefix") if unused else None
    removed = context.change.files[test.path].removed_text if context.change and edit else ""
    dropped = {*prefixes_named(removed), *(["CHECK"] if "FileCheck" in removed else [])}
    for prefix, sites in unused.items():
        changed = next(filter(context.is_changed, sites), None)
        if not (changed or prefix in dropped):
            continue
        if explained_lines(context).isdisjoint((site.path, site.line) for site in sites):
            lines = "this line is" if len(sites) == 1 else f"its {len(sites)} lines are"
            reason, advice = _explanation(prefix, sorted(prefixes_in_use(test)))
            yield Problem(
                changed or sites[0],
                f"{reason}, so {lines} never checked. {advice}.",
                topic=prefix,
                causes=(edit,) if edit and not changed else (),
            )


def _explanation(prefix: str, in_use: list[str]) -> tuple[str, str]:
    if (meant := prefix.rstrip("-")) in in_use:
        return f"`{prefix}:` has a dash with no suffix", f"Write `{meant}:`, or add the suffix"
    if (meant := SUFFIX.sub("", prefix)) in in_use:
        return (
            f"FileCheck takes one suffix after `{meant}`, and `{prefix}` is followed by another",
            "Keep one of the two",
        )
    return f"No RUN line uses the prefix `{prefix}`", _advice(prefix, in_use)


def _advice(prefix: str, in_use: list[str]) -> str:
    if not in_use:
        return "Pipe the output to FileCheck"
    directives = [f"{each}-{suffix}" for each in in_use for suffix in SUFFIXES]
    # Sorted, `CHECK-LABEL-SPIRV` has the same parts as `CHECK-SPIRV-LABEL`.
    meant = [each for each in directives if sorted(each.split("-")) == sorted(prefix.split("-"))]
    if meant := meant or get_close_matches(prefix, directives, n=1, cutoff=0.9):
        return f"It looks like a misspelling of `{meant[0]}`"
    return f"The RUN lines use {listed(in_use)}"


def _unused(test: LitTest) -> dict[str, list[Site]]:
    # A RUN line that is turned off for now still explains its checks.
    explained = set(prefixes_named(test.text))
    lines = [each for each in check_lines(test) if not each.is_in_use]
    # `mistyped-check` and `filecheck-error` say more about these.
    misspelt = {test.line_at(each.span[0]) for each in misspellings(test)} if lines else set()
    explained.update(each.written for each in (mistaken_prefixes_in(test) if lines else ()))
    sites = defaultdict(list)
    for line in lines:
        if line.prefix not in explained and line.site.line not in misspelt:
            sites[line.prefix].append(line.site)
    return sites
