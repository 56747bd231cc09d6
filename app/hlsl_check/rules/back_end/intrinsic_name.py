"""A target intrinsic's name has no capitals.

The checklists ask for names such as `int_dx_InstanceIndex`, but reviewers reject them. The name
also becomes the IR name, and those are in lower case throughout LLVM.

Bad:

```tablegen llvm/include/llvm/IR/IntrinsicsDirectX.td
def int_dx_InstanceIndex : DefaultAttrsIntrinsic<[llvm_i32_ty], [], [IntrNoMem]>;
```

Good:

```tablegen llvm/include/llvm/IR/IntrinsicsDirectX.td
def int_dx_instance_index : DefaultAttrsIntrinsic<[llvm_i32_ty], [], [IntrNoMem]>;
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.blame import first_introduced
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.target import Target
from hlsl_check.trace.names import intrinsic_stem

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for name, intrinsic in context.source.intrinsics.items():
        # OpenCL has SPIR-V intrinsics too.
        if name.islower() or not (context.all_chains or Target.DIRECTX.owns(name)):
            continue
        if site := first_introduced(context, [intrinsic.site]):
            target, _, operation = name.partition("_")
            # No suggestion: it would leave every use of the name broken.
            yield Problem(
                site,
                f"`int_{name}` has capitals. Reviewers ask for lower case, such as "
                f"`int_{target}_{intrinsic_stem(operation)}`, even where the issue "
                "spells it otherwise.",
                topic=name,
            )
