"""An op record starts at the DXIL version in which the op came.

`DXIL1_3` goes with shader model 6.3. A record copied from a neighbour keeps `DXIL1_0`, and the back
end then emits the op for drivers that do not know it. A later version than DXC's is only a nit.
An overload may be newer than its op: half `IsInf` is from 6.9, and needs an expansion before that.

Bad:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def InstanceIndex : DXILOp<142, instanceIndex> {
  let result = OverloadTy;
  let overloads = [Overloads<DXIL1_0, [Int32Ty]>];
  let stages = [Stages<DXIL1_0, [library, intersection, anyhit, closesthit]>];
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
from hlsl_check.reference.dxil_names import overload_letter, version_name
from hlsl_check.reference.model import VECTOR_SHADER_MODEL, DxilOp
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._changed import ChangedOp, judged_ops
from hlsl_check.rules.dxil._entries import redating
from hlsl_check.rules.dxil._fields import field_problem
from hlsl_check.rules.dxil._vocabulary import if_defined
from hlsl_check.source.dxil import OpRecord, Versioned
from hlsl_check.trace.wording import titled

SEVERITY = Severity.ERROR

# These refuse the op below their first version. Attributes that start early do no harm.
_GATES = ("overloads", "stages")
_FIELDS = (*_GATES, "attributes")


def check(context: Context) -> Iterator[Problem]:
    for changed, facts in judged_ops(context):
        fields = [each for each in _FIELDS if _entries(changed.op, each) and changed.is_new(each)]
        problem = (
            _too_early(context, changed, facts, fields)
            or _early_overload(context, changed, facts, fields)
            or _too_late(changed, facts, fields)
        )
        if problem:
            yield problem


def _too_early(
    context: Context, changed: ChangedOp, facts: DxilOp, fields: list[str]
) -> Problem | None:
    op, first, right = changed.op, facts.shader_model[1], version_name(facts.shader_model)
    early = {field: [e for e in _entries(op, field) if e.version[1] < first] for field in fields}
    gates = [field for field in _GATES if early.get(field)]
    if not gates:
        return None
    message = (
        f"{_since(facts)}, so its entries start at `{right}`, "
        f"not `{version_name(early[gates[0]][0].version)}`."
    )
    edits = {field: redating(op, field, early[field], right) for field in fields}
    # Two entries cannot have the same version.
    is_certain = all(edits[field] for field in gates) and all(
        sum(entry.version[1] <= first for entry in _entries(op, field)) <= 1 for field in fields
    )
    problem = field_problem(changed, gates[0], message, sum(edits.values(), ()) * is_certain)
    return if_defined(context, problem, [right])


def _early_overload(
    context: Context, changed: ChangedOp, facts: DxilOp, fields: list[str]
) -> Problem | None:
    for entry in changed.op.overloads if "overloads" in fields else ():
        for name in entry.names:
            model = facts.shader_model_of(overload_letter(name) or "")
            is_early = entry.version[1] < model[1]
            if is_early and not (name == "HalfTy" and _is_expanded(context, changed.op)):
                message = (
                    f"DXC allows {titled(facts)} on `{name}` only from shader model 6.{model[1]}. "
                    f"List it in an entry for `{version_name(model)}`."
                )
                return field_problem(changed, "overloads", message, severity=Severity.WARNING)
    return None


def _is_expanded(context: Context, op: OpRecord) -> bool:
    """Below 6.9, LLVM turns a half `isinf` into a test of its bits, which never gets to the op."""
    place = context.source.place("dx-expansion")
    return bool(place.doubt) or all(place.cases(each.intrinsic) for each in op.selectors)


def _too_late(changed: ChangedOp, facts: DxilOp, fields: list[str]) -> Problem | None:
    is_for_vectors = facts.vector_overloads and not facts.scalar_overloads
    first = max(facts.shader_model, VECTOR_SHADER_MODEL) if is_for_vectors else facts.shader_model
    for field in fields:
        version = min(entry.version for entry in _entries(changed.op, field))
        if version[1] > first[1]:
            message = f"{_since(facts)}, but its `{field}` start at `{version_name(version)}`."
            return field_problem(changed, field, message, severity=Severity.NIT)
    return None


def _entries(op: OpRecord, field: str) -> tuple[Versioned, ...]:
    return tuple(getattr(op, field))


def _since(facts: DxilOp) -> str:
    return f"DXC has {titled(facts)} from shader model 6.{facts.shader_model[1]}"
