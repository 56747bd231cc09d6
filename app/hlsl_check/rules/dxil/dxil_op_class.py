"""An op record has the class that DXC gives the op.

The class is the name of the function that the shader calls, `dx.op.unaryBits`. With another one,
the validator refuses the shader.

Bad:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def FirstbitHi : DXILOp<33, unary> {
  let arguments = [OverloadTy];
  let result = Int32Ty;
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
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._changed import judged_ops
from hlsl_check.rules.dxil._fields import field_problem, setting
from hlsl_check.rules.dxil._vocabulary import if_defined
from hlsl_check.trace.wording import titled

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    for changed, facts in judged_ops(context):
        op = changed.op
        if op.op_class != facts.op_class and changed.is_new("op_class"):
            problem = field_problem(
                changed,
                "OpClass",
                f"DXC gives {titled(facts)} the class `{facts.op_class}`, not `{op.op_class}`. "
                f"The class names the call, which must be `dx.op.{facts.op_class}`.",
                setting(op, "OpClass", facts.op_class),
            )
            yield if_defined(context, problem, [facts.op_class])
