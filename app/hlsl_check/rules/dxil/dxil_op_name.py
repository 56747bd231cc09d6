"""A new op record has the name that DXC gives the op.

People and tools look ops up by that name, and the back end's errors quote it. Letter case does not
count. A name that still tells the op, such as its function's or its intrinsic's, is only a nit, and
so is any name in an audit.

Bad:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def LaneCount : DXILOp<112, waveGetLaneCount> {
  let result = Int32Ty;
  let stages = [Stages<DXIL1_0, [all_stages]>];
}
```

Good:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def WaveGetLaneCount : DXILOp<112, waveGetLaneCount> {
  let result = Int32Ty;
  let stages = [Stages<DXIL1_0, [all_stages]>];
}
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.reference.functions import functions
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._changed import judged_ops
from hlsl_check.rules.dxil._fields import is_spelt_out, template_of
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.file import Site
from hlsl_check.trace.names import name_key

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for changed, facts in judged_ops(context):
        op = changed.op
        if op.name.lower() == facts.name.lower() or not changed.is_new("name"):
            continue
        message = f"DXC names op {facts.opcode} `{facts.name}`. Use that name, not `{op.name}`."
        uses = tuple(_uses(context, op.name))
        if uses:
            message += f" `OpCode::{op.name}` must change with it."
        is_taken = any(each.name == facts.name for each in context.source.ops.entries)
        template = template_of(op)
        start = template.file.code.find(op.name, template.start + len("def"))
        can_rename = is_spelt_out(op) and not uses and not is_taken
        is_slight = context.change is None or _tells_the_op(op, facts)
        yield Problem(
            op.site,
            message,
            changed.topic,
            (template.file.edit(start, start + len(op.name), facts.name),) if can_rename else (),
            Severity.NIT if is_slight else None,
            related=uses,
        )


def _tells_the_op(op: OpRecord, facts: DxilOp) -> bool:
    """As `Frac` does for `Frc`, and `UpdateCounter` for `BufferUpdateCounter`."""
    names = [each.name for each in functions().values() if facts.opcode in each.own_opcodes]
    names += [each.intrinsic for each in op.selectors]
    key = name_key(op.name)
    return key in name_key(facts.name) or key in map(name_key, names)


def _uses(context: Context, name: str) -> Iterator[Site]:
    for place in ("dx-lowering", "dx-expansion"):
        for file in context.source.place(place).files:
            if use := re.search(rf"OpCode\s*::\s*{re.escape(name)}\b", file.code):
                yield file.site(name, use.end() - len(name))
