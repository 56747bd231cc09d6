"""An op record has the argument types that DXC gives the op, in DXC's order.

That order may differ from the HLSL function's, and the leading opcode is not listed. With a single
overload, `OverloadTy` and that type mean the same.

Bad:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def Unpack4x8 : DXILOp<219, unpack4x8> {
  let arguments = [Int32Ty, Int8Ty];
  let result = OverloadTy;
  let overloads = [Overloads<DXIL1_6, [Int16Ty, Int32Ty]>];
  let stages = [Stages<DXIL1_6, [all_stages]>];
}
```

Good:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def Unpack4x8 : DXILOp<219, unpack4x8> {
  let arguments = [Int8Ty, Int32Ty];
  let result = OverloadTy;
  let overloads = [Overloads<DXIL1_6, [Int16Ty, Int32Ty]>];
  let stages = [Stages<DXIL1_6, [all_stages]>];
}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.plurals import plural
from hlsl_check.reference.dxil_names import type_name
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._changed import with_new
from hlsl_check.rules.dxil._fields import field_problem, setting
from hlsl_check.rules.dxil._mapping_types import mapping_problems
from hlsl_check.rules.dxil._vocabulary import if_defined, is_type
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.dxil_text import list_text
from hlsl_check.trace.wording import titled

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from mapping_problems(context, "arguments")
    for changed, facts in with_new(context, "arguments"):
        op = changed.op
        right = [_spelling(op, facts, position) for position in range(len(facts.arguments))]
        if list(op.arguments) != right:
            message = f"{_difference(op, facts, right)} Its `arguments` are `{list_text(right)}`."
            edits = setting(op, "arguments", list_text(right))
            yield if_defined(context, field_problem(changed, "arguments", message, edits), right)


def _spelling(op: OpRecord, facts: DxilOp, position: int) -> str:
    """The record's own, where that is right."""
    dxc_type = facts.arguments[position]
    own = op.arguments[position : position + 1]
    return own[0] if own and is_type(own[0], dxc_type, op, facts) else type_name(dxc_type)


def _difference(op: OpRecord, facts: DxilOp, right: list[str]) -> str:
    if len(op.arguments) != len(right):
        count = plural(len(right), "argument")
        return f"In DXC, {titled(facts)} takes {count} after the opcode, not {len(op.arguments)}."
    triples = zip(facts.argument_names, op.arguments, right, strict=True)
    name, own, expected = next(each for each in triples if each[1] != each[2])
    return f"In DXC, the argument `{name}` of {titled(facts)} is `{expected}`, not `{own}`."
