"""An intrinsic that selects an instruction only GLSL has is tested with an OpenCL triple too.

The selector serves both environments. The test shows that OpenCL gets an error and no crash, or
another lowering.

Bad:

```llvm llvm/test/CodeGen/SPIRV/opencl/firstbitlow-error.ll
; RUN: not llc -O0 -mtriple=spirv-unknown-vulkan %s -o /dev/null 2>&1 | FileCheck %s
; CHECK: only supported with the GLSL extended instruction set
define i32 @lowest(i32 %x) {
  %bit = call i32 @llvm.spv.firstbitlow.i32(i32 %x)
  ret i32 %bit
}
```

Good:

```llvm llvm/test/CodeGen/SPIRV/opencl/firstbitlow-error.ll
; RUN: not llc -O0 -mtriple=spirv64-unknown-unknown %s -o /dev/null 2>&1 | FileCheck %s
; CHECK: only supported with the GLSL extended instruction set
define i32 @lowest(i32 %x) {
  %bit = call i32 @llvm.spv.firstbitlow.i32(i32 %x)
  ret i32 %bit
}
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity, StepId
from hlsl_check.rules.blame import first_introduced, first_losing
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import (
    are_all_seen,
    chains_in_scope,
    lowering_tests,
    tests_in_folder,
    whole_test,
)
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import IntrinsicUse
from hlsl_check.trace.wording import spelt

SEVERITY = Severity.NIT

_GLSL_INSTRUCTION = re.compile(r"\bGL::(\w+)")
_OPENCL_TRIPLE = re.compile(r"\bspirv(?:32|64)(?!\S{0,40}vulkan)")


def check(context: Context) -> Iterator[Problem]:
    for chain in chains_in_scope(context):
        for use in chain.routes[Target.SPIRV].own:
            instruction = _glsl_only_instruction(use)
            # With no test at all, the step is open and says so.
            uses = lowering_tests(context, chain, Target.SPIRV) if instruction else []
            if not (uses and use.definition and are_all_seen(context, uses, [use.definition.site])):
                continue
            opencl = tests_in_folder(context, StepId.SPV_TEST, "opencl").calling(use.name)
            tests = [*(each.test for each in uses), *(test for test, _ in opencl)]
            if any(_OPENCL_TRIPLE.search(test.commands) for test in tests):
                continue
            lost = first_losing(context, map(whole_test, tests), _OPENCL_TRIPLE.pattern)
            if site := first_introduced(context, use.lowering.sites) or lost:
                yield Problem(
                    site,
                    f"`{chain.name}` selects GLSL's `{instruction}` and no OpenCL instruction, "
                    f"but no test compiles `{spelt(use.name)}` with an OpenCL triple. Add one in "
                    "`opencl/`, which expects an error if OpenCL has no equivalent.",
                    topic=chain.name,
                    related=(uses[0].site,),
                )


def _glsl_only_instruction(use: IntrinsicUse) -> str | None:
    """Only where the case itself names it: a helper may choose by the environment."""
    cases = use.lowering.cases if use.lowering.is_finished else ()
    code = "\n".join(case.body.code for case in cases)
    found = _GLSL_INSTRUCTION.search(code)
    return found[1] if found and "CL::" not in code else None
