"""An op record allows no shader stage that DXC forbids.

The list is what makes the back end refuse the op in the wrong kind of shader, before the validator
does. Fewer stages than DXC's are only a nit.

Bad:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def Discard : DXILOp<82, discard> {
  let arguments = [Int1Ty];
  let result = VoidTy;
  let stages = [Stages<DXIL1_0, [all_stages]>];
}
```

Good:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def Discard : DXILOp<82, discard> {
  let arguments = [Int1Ty];
  let result = VoidTy;
  let stages = [Stages<DXIL1_0, [pixel]>];
}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.reference.dxil_names import ALL_STAGES, STAGES, stage_names, version_name
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._changed import with_new
from hlsl_check.rules.dxil._entries import relisting
from hlsl_check.rules.dxil._fields import field_problem, setting
from hlsl_check.rules.dxil._vocabulary import has_undefined_name, if_defined
from hlsl_check.source.dxil import Versioned
from hlsl_check.source.dxil_text import entries_text
from hlsl_check.trace.wording import listed, titled

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    for changed, facts in with_new(context, "stages"):
        op, allowed, right = changed.op, set(facts.stages or STAGES), stage_names(facts)
        wrong = [entry for entry in op.stages if _stages_of(entry) - allowed]
        if wrong:
            own = [name for entry in wrong for name in entry.names if name not in allowed]
            message = (
                f"DXC allows {titled(facts)} only in {listed(right)}, not in {listed(own, 'or')}."
            )
            edits = relisting(op, "stages", dict.fromkeys(wrong, right))
            yield if_defined(context, field_problem(changed, "stages", message, edits), right)
        elif not op.stages:
            version = version_name(facts.shader_model)
            message = f"The record lists no stages. DXC allows {titled(facts)} in {listed(right)}."
            edits = setting(op, "stages", entries_text("stages", {version: right}))
            problem = field_problem(changed, "stages", message, edits)
            yield if_defined(context, problem, [version, *right])
        elif has_undefined_name(context, op.stages):
            continue
        elif absent := allowed.difference(*map(_stages_of, op.stages)):
            more = "every stage" if allowed == STAGES else listed(sorted(absent))
            message = f"DXC allows {titled(facts)} in {more}, and the record does not."
            yield field_problem(changed, "stages", message, severity=Severity.NIT)


def _stages_of(entry: Versioned) -> frozenset[str]:
    """Leaves out `removed`, and any stage that is newer than our tables."""
    return STAGES if ALL_STAGES in entry.names else STAGES.intersection(entry.names)
