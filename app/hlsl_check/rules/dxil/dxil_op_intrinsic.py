"""A generic LLVM intrinsic is mapped to the op that computes the same.

Names mislead here: DXIL's `Round_ne` is `llvm.roundeven` and not `llvm.round`, and its `Exp` is
`llvm.exp2`. A wrong mapping builds, validates, and gives wrong results.

Bad:

```diff llvm/lib/Target/DirectX/DXIL.td
-  let intrinsics = [IntrinSelect<int_sin>];
+  let intrinsics = [IntrinSelect<int_sin>, IntrinSelect<int_sinh>];
```

Good:

```diff llvm/lib/Target/DirectX/DXIL.td
-  let intrinsics = [IntrinSelect<int_sin>];
+  let intrinsics = [IntrinSelect<int_sin, [IntrinArgIndex<0>]>];
```
"""

from collections.abc import Iterator

from hlsl_check.expected.meanings import meanings
from hlsl_check.model import Severity
from hlsl_check.reference.functions import functions
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._changed import judged_ops
from hlsl_check.rules.dxil._constants import selector_problem
from hlsl_check.source.target import is_target_intrinsic
from hlsl_check.trace.meaning import how_it_differs
from hlsl_check.trace.wording import listed, spelt, titled

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    for changed, facts in judged_ops(context):
        old = [each.intrinsic for each in changed.before.selectors] if changed.before else []
        for selector in changed.op.selectors:
            intrinsic = selector.intrinsic
            if is_target_intrinsic(intrinsic) or intrinsic in old:
                continue
            if difference := _difference(context, intrinsic, facts):
                users = [f.name for f in functions().values() if facts.opcode in f.own_opcodes]
                op = f"{titled(facts)}, the op of {listed(users)}" if users else titled(facts)
                message = f"`{spelt(intrinsic)}` {difference}, so it cannot map to {op}."
                if rights := meanings().ops.get(facts.name):
                    message += f" That needs `int_{rights[0]}`."
                yield selector_problem(selector, message)


def _difference(context: Context, intrinsic: str, facts: DxilOp) -> str | None:
    """What the intrinsic does, if we know that this is not what the op does."""
    for op, intrinsics in meanings().ops.items():
        if intrinsic in intrinsics:
            return None if op == facts.name else f"is DXIL's `{op}`"
    function = functions().get(context.tracer.meaning.function_of(intrinsic) or "")
    if function and facts.opcode not in function.own_opcodes:
        return f"computes `{function.name}`"
    return how_it_differs(intrinsic)
