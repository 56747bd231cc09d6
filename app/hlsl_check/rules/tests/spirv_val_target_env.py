"""A new Vulkan test that is a whole shader is validated by Vulkan's rules.

Without `--target-env`, `spirv-val` applies only the rules that all of SPIR-V shares, and lets
through widths and capabilities that Vulkan forbids. Vulkan has no linkage, so a test that exports a
function cannot be validated that way, and is left alone.

Bad:

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/isnan-builtin.ll
; RUN: %if spirv-tools %{ llc -mtriple=spirv-unknown-vulkan1.3-compute %s -o - -filetype=obj \\
; RUN:   | spirv-val %}
define void @main() #0 {
  %is = call i1 @llvm.spv.isnan.f32(float 1.0)
  ret void
}
attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
```

Good:

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/isnan-builtin.ll
; RUN: %if spirv-tools %{ llc -mtriple=spirv-unknown-vulkan1.3-compute %s -o - -filetype=obj \\
; RUN:   | spirv-val --target-env vulkan1.3 %}
define void @main() #0 {
  %is = call i1 @llvm.spv.isnan.f32(float 1.0)
  ret void
}
attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import is_new, tests_in_scope, this_test
from hlsl_check.source.lit import LitTest

SEVERITY = Severity.NIT

_ENTRY_GROUP = re.compile(r'^attributes (#\d++) = .{0,1000}?"hlsl\.shader"', re.MULTILINE)
_EXPORTED = re.compile(r"^define (?!internal |private ).*", re.MULTILINE)


def check(context: Context) -> Iterator[Problem]:
    for test in tests_in_scope(context):
        if "target-env" in test.commands or not is_new(context, test):
            continue
        runs = [r for r in test.run_lines if "spirv-val" in r.command and "vulkan" in r.command]
        if runs and _exports_only_entry_points(test):
            yield Problem(
                test.site_of_run(runs[0], "spirv-val"),
                f"`spirv-val` does not hold {this_test(context, test)} to Vulkan's rules, though "
                "it is a whole shader. Pass `--target-env vulkan1.3`, with a triple such as "
                "`spirv-unknown-vulkan1.3-compute`.",
                topic="target environment",
            )


def _exports_only_entry_points(test: LitTest) -> bool:
    groups = set(_ENTRY_GROUP.findall(test.text))
    heads = _EXPORTED.findall(test.text)
    return bool(heads) and all(not groups.isdisjoint(head.split()) for head in heads)
