"""Wave, quad and barrier functions are declared `convergent`.

What they do depends on which threads reach the call together, so the optimizer must not move a
call across control flow. DXC's table says which ops are of these kinds.

Bad:

```diff clang/include/clang/Basic/HLSLIntrinsics.td
   let VaryingTypes = AllNumericTypes;
-  let IsConvergent = 1;
```

Good:

```tablegen clang/include/clang/Basic/HLSLIntrinsics.td
def hlsl_wave_active_sum :
    HLSLOneArgBuiltin<"WaveActiveSum", "__builtin_hlsl_wave_active_sum"> {
  let VaryingTypes = AllNumericTypes;
  let IsConvergent = 1;
  let Availability = SM6_0;
}
```
"""

from collections.abc import Iterator

from hlsl_check.expected.ops import own_ops
from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._declarations import Fault, merged, touched_declarations
from hlsl_check.source.overloads.model import Part

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    faults = []
    for facts, declared, allowed, shows_attributes in touched_declarations(context):
        if not facts or not shows_attributes or all(o.is_convergent for o in allowed):
            continue
        kinds = [(op, f) for op in own_ops(facts) for f in op.flags if f in ("wave", "barrier")]
        for op, kind in kinds[:1]:
            message = (
                f"`{declared.call(allowed[0])}` is not declared `convergent`. "
                f"Its DXIL op `{op.name}` is a {kind} op in DXC, so a call must not be moved "
                "across control flow."
            )
            faults.append(Fault(declared, Part.CONVERGENCE, message, declared.with_convergence()))
    yield from merged(context, faults)
