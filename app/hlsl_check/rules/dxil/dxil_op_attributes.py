"""An op record claims no more about the op's effects than DXC does.

`ReadNone` on a wave op lets an optimiser merge or move calls whose result depends on the lanes
that are active. Claiming less than DXC is only a nit.

Bad:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def WaveIsFirstLane : DXILOp<110, waveIsFirstLane> {
  let result = Int1Ty;
  let stages = [Stages<DXIL1_0, [all_stages]>];
  let attributes = [Attributes<DXIL1_0, [ReadNone]>];
}
```

Good:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def WaveIsFirstLane : DXILOp<110, waveIsFirstLane> {
  let result = Int1Ty;
  let stages = [Stages<DXIL1_0, [all_stages]>];
}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Edit, Severity
from hlsl_check.reference.dxil_names import version_name
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._changed import with_new
from hlsl_check.rules.dxil._entries import relisting
from hlsl_check.rules.dxil._fields import dropping, field_problem, setting
from hlsl_check.rules.dxil._vocabulary import has_undefined_name, if_defined
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.dxil_text import entries_text
from hlsl_check.trace.wording import listed, titled

SEVERITY = Severity.ERROR

# What may be claimed of an op, by DXC's attribute. Older trees have others, such as `IsWave`.
_TRUE_CLAIMS = {
    "ReadNone": {"ReadNone", "ReadOnly"},
    "ReadOnly": {"ReadOnly"},
    "NoDuplicate": {"NoDuplicate"},
    "NoReturn": {"NoReturn"},
}


def check(context: Context) -> Iterator[Problem]:
    for changed, facts in with_new(context, "attributes"):
        op, attribute = changed.op, facts.attribute or ""
        own = [name for entry in op.attributes for name in entry.names]
        claims = [name for name in own if name in _TRUE_CLAIMS]
        is_spellable = attribute in _TRUE_CLAIMS and not context.source.lacks_dxil_name(attribute)
        right = [attribute] * is_spellable + [name for name in own if name not in claims]
        says = f"DXC gives {titled(facts)} {listed([attribute]) if attribute else 'no attribute'}"
        if false := [name for name in claims if name not in _TRUE_CLAIMS.get(attribute, ())]:
            message = f"{says}. {listed(false)} claims more than that, and optimisers act on it."
            severity = SEVERITY
        elif has_undefined_name(context, op.attributes):
            continue
        elif is_spellable and attribute not in claims:
            message, severity = f"{says}, which the record leaves out.", Severity.NIT
        else:
            continue
        problem = field_problem(changed, "attributes", message, _edits(op, facts, right), severity)
        is_new_entry = right and len(op.attributes) != 1
        yield if_defined(
            context, problem, [version_name(facts.shader_model)] if is_new_entry else []
        )


def _edits(op: OpRecord, facts: DxilOp, right: list[str]) -> tuple[Edit, ...]:
    if not right:
        return dropping(op, "attributes")
    if len(op.attributes) == 1:
        return relisting(op, "attributes", {op.attributes[0]: right})
    entries = {version_name(facts.shader_model): right}
    return setting(op, "attributes", entries_text("attributes", entries))
