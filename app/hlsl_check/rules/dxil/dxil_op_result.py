"""An op record has the result type that DXC gives the op.

Many ops return one type whatever their overload: `FirstbitHi` of an `i64` is an `i32`. With a
single overload, `OverloadTy` and that type mean the same.

Bad:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def FirstbitHi : DXILOp<33, unaryBits> {
  let arguments = [OverloadTy];
  let result = OverloadTy;
  let overloads = [Overloads<DXIL1_0, [Int16Ty, Int32Ty, Int64Ty]>];
  let stages = [Stages<DXIL1_0, [all_stages]>];
}
```

Good:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def FirstbitHi : DXILOp<33, unaryBits> {
  let arguments = [OverloadTy];
  let result = Int32Ty;
  let overloads = [Overloads<DXIL1_0, [Int16Ty, Int32Ty, Int64Ty]>];
  let stages = [Stages<DXIL1_0, [all_stages]>];
}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.reference.dxil_names import type_name, type_prose
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._changed import with_new
from hlsl_check.rules.dxil._fields import field_problem, setting
from hlsl_check.rules.dxil._mapping_types import mapping_problems
from hlsl_check.rules.dxil._vocabulary import if_defined, is_type
from hlsl_check.trace.wording import titled

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from mapping_problems(context, "result")
    for changed, facts in with_new(context, "result"):
        op, right = changed.op, type_name(facts.result)
        if op.result and is_type(op.result, facts.result, op, facts):
            continue
        instead = f"not `{op.result}`" if op.result else "but the record sets none"
        message = (
            f"In DXC, {titled(facts)} returns {type_prose(facts.result)}. "
            f"Its `result` is `{right}`, {instead}."
        )
        problem = field_problem(changed, "result", message, setting(op, "result", right))
        yield if_defined(context, problem, [right])
