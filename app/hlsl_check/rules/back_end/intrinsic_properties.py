"""An intrinsic's memory and convergence properties match what its function does.

Without `IntrConvergent`, a wave, quad or barrier call may be moved to where other lanes are active.
With `IntrNoMem`, a call that has effects is merged or deleted. A pure call without it only misses
those optimizations, which is a nit. DXC's table of ops says which kind a function is.

Bad:

```tablegen llvm/include/llvm/IR/IntrinsicsDirectX.td
def int_dx_wave_match : DefaultAttrsIntrinsic<[llvm_v4i32_ty], [llvm_any_ty], [IntrNoMem]>;
```

Good:

```tablegen llvm/include/llvm/IR/IntrinsicsDirectX.td
def int_dx_wave_match
    : DefaultAttrsIntrinsic<[llvm_v4i32_ty], [llvm_any_ty], [IntrNoMem, IntrConvergent]>;
```
"""

from collections.abc import Iterator

from hlsl_check.expected.intrinsic import CONVERGENT
from hlsl_check.model import Severity
from hlsl_check.rules.back_end._intrinsics import changed_definitions
from hlsl_check.rules.back_end._properties import (
    adding,
    properties_of,
    properties_site,
    wrong_properties,
)
from hlsl_check.rules.context import Context, Problem
from hlsl_check.trace.wording import listed

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for owned, intrinsic in changed_definitions(context):
        wrong, name = dict(wrong_properties(owned, intrinsic)), intrinsic.record.name
        site = properties_site(intrinsic)
        for extra in wrong.keys() & properties_of(intrinsic):
            message = f"`{name}` must not have `{extra}`: {wrong.pop(extra)}."
            yield Problem(site, message, topic=f"{name} has {extra}")
        if wrong:
            yield Problem(
                site,
                f"`{name}` needs {listed(wrong)}: {', and '.join(wrong.values())}.",
                topic=f"{name} lacks properties",
                edits=adding(intrinsic, *wrong),
                severity=None if CONVERGENT in wrong else Severity.NIT,
            )
