"""An op record has the number that DXC gives the op, and no other record has it.

The number is all that tells a driver which op to run, and those in the issues are often wrong. A
record is judged as the op that its name, its class and the function of its intrinsic point to. A
number past the end of our copy of DXC's tables is only a nit.

Bad:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def InstanceIndex : DXILOp<141, instanceIndex> {
  let result = OverloadTy;
  let overloads = [Overloads<DXIL1_3, [Int32Ty]>];
  let stages = [Stages<DXIL1_3, [library, intersection, anyhit, closesthit]>];
}
```

Good:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def InstanceIndex : DXILOp<142, instanceIndex> {
  let result = OverloadTy;
  let overloads = [Overloads<DXIL1_3, [Int32Ty]>];
  let stages = [Stages<DXIL1_3, [library, intersection, anyhit, closesthit]>];
}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.reference.dxil import dxc_commit, dxil_ops, is_newer_than_tables, reserved_opcodes
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._changed import ChangedOp, changed_ops
from hlsl_check.rules.dxil._fields import field_problem, setting, site_of
from hlsl_check.source.dxil import OpRecord
from hlsl_check.trace.ops import opcode_of
from hlsl_check.trace.wording import titled

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    renumbered = [changed for changed in changed_ops(context) if changed.is_new("opcode")]
    identifier = context.analysis.op_identifier
    # These give up their numbers, on a finding of their own.
    leaving = {changed.op.name for changed in renumbered if not _has_its_number(changed)}
    for changed in renumbered:
        op, opcode = changed.op, opcode_of(changed.op)
        if changed.original:
            yield _taken(changed, changed.original, "An op has one record; add to that one.")
        elif len(changed.candidates) == 1:
            facts = changed.candidates[0]
            holders = [
                each
                for each in identifier.others(op, facts.opcode)
                if each.name not in leaving and identifier.op_of(each) is not facts
            ]
            if opcode != facts.opcode:
                yield _misnumbered(changed, facts, holders)
            elif holders:
                yield _taken(changed, holders[0], "That record is the one with the wrong number.")
        elif changed.candidates:
            likely = " or ".join(map(titled, changed.candidates))
            message = f"In DXC, {_meaning(opcode)}, but `{op.name}` looks like {likely}."
            yield field_problem(changed, "OpCode", message)
        elif earlier := [
            each for each in identifier.others(op, opcode) if each.site.line < op.site.line
        ]:
            yield _taken(changed, earlier[0], "Look up both numbers in DXC's `hctdb.py`.")
        else:
            yield _unknown(changed, opcode)


def _has_its_number(changed: ChangedOp) -> bool:
    return [facts.opcode for facts in changed.candidates] == [opcode_of(changed.op)]


def _misnumbered(changed: ChangedOp, facts: DxilOp, holders: list[OpRecord]) -> Problem:
    op = changed.op
    message = (
        f"DXC gives `{facts.name}` the opcode {facts.opcode}, not {op.opcode}. "
        f"There, {_meaning(opcode_of(op))}."
    )
    if holders:
        message += f" `{holders[0].name}` has to give up {facts.opcode} first."
    edits = () if holders else setting(op, "OpCode", str(facts.opcode))
    return field_problem(changed, "OpCode", message, edits)


def _taken(changed: ChangedOp, holder: OpRecord, advice: str) -> Problem:
    other = "another record of that name" if holder.name == changed.op.name else f"`{holder.name}`"
    message = f"`{changed.op.name}` needs opcode {holder.opcode}, which {other} has. {advice}"
    return Problem(site_of(changed.op, "OpCode"), message, changed.topic, related=(holder.site,))


def _unknown(changed: ChangedOp, opcode: int) -> Problem:
    if is_newer_than_tables(opcode):
        message = (
            f"Opcode {opcode} is newer than our copy of DXC's tables (commit "
            f"`{dxc_commit()[:10]}`), so `{changed.op.name}` is not checked against them."
        )
        return field_problem(changed, "OpCode", message, severity=Severity.NIT)
    message = (
        f"In DXC, {_meaning(opcode)}. Look up the number of `{changed.op.name}` in `hctdb.py`."
    )
    return field_problem(changed, "OpCode", message)


def _meaning(opcode: int) -> str:
    if opcode in dxil_ops():
        return f"{opcode} is `{dxil_ops()[opcode].name}`"
    return f"{opcode} is reserved" if opcode in reserved_opcodes() else f"no op has {opcode}"
