"""The SPIR-V test checks for the instruction or built-in that the function's issue names.

If it does not, either the test does not show the lowering, or the lowering is not the one that was
asked for. Issues are sometimes wrong, so this is only a nit.

Bad:

```markdown issue.md
# Implement the `firstbitlow` HLSL Function
## SPIR-V
### FindILsb
```

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/firstbitlow.ll
; RUN: llc -O0 -mtriple=spirv-unknown-vulkan %s -o - | FileCheck %s
; CHECK: OpExtInst
define i32 @lowest(i32 %x) {
  %bit = call i32 @llvm.spv.firstbitlow.i32(i32 %x)
  ret i32 %bit
}
```

Good:

```markdown issue.md
# Implement the `firstbitlow` HLSL Function
## SPIR-V
### FindILsb
```

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/firstbitlow.ll
; RUN: llc -O0 -mtriple=spirv-unknown-vulkan %s -o - | FileCheck %s
; CHECK: OpExtInst %[[#]] %[[#]] FindILsb
define i32 @lowest(i32 %x) {
  %bit = call i32 @llvm.spv.firstbitlow.i32(i32 %x)
  ret i32 %bit
}
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.reference.spirv import Entry, spirv_grammar
from hlsl_check.rules.blame import first_introduced, first_losing
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import are_all_seen, lowering_tests
from hlsl_check.source.filecheck import check_lines
from hlsl_check.source.target import Target

SEVERITY = Severity.NIT


def check(context: Context) -> Iterator[Problem]:
    for chain in context.chains:
        checklist = context.analysis.checklists.get(chain.name)
        name = checklist.spirv_name if checklist else None
        if not name or not (entry := _entry(name)):
            continue
        uses = lowering_tests(context, chain, Target.SPIRV)
        uses = uses or context.tests.named_back_end_tests(chain, Target.SPIRV)
        own = [use.definition.site for use in chain.routes[Target.SPIRV].own if use.definition]
        pattern = rf"\b(?:{'|'.join((entry.name, *entry.aliases))})\b"
        checks = (line.pattern for use in uses for line in check_lines(use.test))
        if not are_all_seen(context, uses, own) or re.search(pattern, "\n".join(checks)):
            continue
        sites = [use.site for use in uses if not use.test.expects_failure]
        if site := first_introduced(context, sites) or first_losing(context, sites, pattern):
            yield Problem(
                site,
                f"The issue maps `{chain.name}` to `{name}`, but no SPIR-V test checks for it. "
                "Add a check, or say why the lowering differs.",
                topic=chain.name,
            )


def _entry(name: str) -> Entry | None:
    grammar = spirv_grammar()
    tables = (grammar.instructions, grammar.glsl_instructions, grammar.built_ins)
    return next((table[name] for table in tables if name in table), None)
