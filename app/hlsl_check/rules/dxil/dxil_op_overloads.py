"""An op record lists its overloads, and none that DXC lacks.

An overload too many turns a clear compiler error into a shader that the validator refuses. An op
with a single overload needs the list too: its call is `dx.op.instanceIndex.i32`, with the type.
Fewer overloads than DXC's are only a nit, unless the header declares a type that needs one and
nothing converts it on the way. That call fails to compile, which is a warning.

Bad:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def Sin : DXILOp<13, unary> {
  let arguments = [OverloadTy];
  let result = OverloadTy;
  let overloads = [Overloads<DXIL1_0, [HalfTy, FloatTy, DoubleTy]>];
  let stages = [Stages<DXIL1_0, [all_stages]>];
}
```

Good:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def Sin : DXILOp<13, unary> {
  let arguments = [OverloadTy];
  let result = OverloadTy;
  let overloads = [Overloads<DXIL1_0, [HalfTy, FloatTy]>];
  let stages = [Stages<DXIL1_0, [all_stages]>];
}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Edit, Severity
from hlsl_check.reference import dxil_names as names
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._changed import ChangedOp, with_new
from hlsl_check.rules.dxil._entries import relisting
from hlsl_check.rules.dxil._fields import dropping, field_problem, setting
from hlsl_check.rules.dxil._mapping_types import mapping_problems
from hlsl_check.rules.dxil._unlowered import unlowered_types
from hlsl_check.rules.dxil._vocabulary import if_defined
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.dxil_text import entries_text, list_text
from hlsl_check.trace.wording import listed, titled

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from mapping_problems(context, "overloads")
    unlowered = unlowered_types(context)
    for changed, facts in with_new(context, "overloads"):
        own = [name for entry in changed.op.overloads for name in entry.names]
        if facts.overloads == "v":
            if set(own) - {"VoidTy"}:
                message = f"In DXC, {titled(facts)} has no overloads, so it lists none."
                edits = dropping(changed.op, "overloads")
                yield field_problem(changed, "overloads", message, edits)
        elif names.overload_letters(facts) and "," not in facts.overloads:
            for problem in _compared(context, changed, facts, own):
                # One comment a record: an error's edit mends both, and a nit says less.
                warning = unlowered.pop(changed.op.name, None)
                yield warning if warning and problem.severity is Severity.NIT else problem
    yield from unlowered.values()


def _compared(
    context: Context, changed: ChangedOp, facts: DxilOp, own: list[str]
) -> Iterator[Problem]:
    op, history = changed.op, names.overload_history(facts)
    right = history[max(history)]
    has = f"In DXC, {titled(facts)} has the overload{'s' * (len(right) > 1)} `{list_text(right)}`"
    letters = {names.overload_letter(name) for name in own}
    extra = [name for name in own if _is_extra(name, facts)]
    if extra or not own:
        wrong = [entry for entry in op.overloads if not set(extra).isdisjoint(entry.names)]
        if wrong and len(history) == 1:
            edits, versions = relisting(op, "overloads", dict.fromkeys(wrong, right)), []
        else:
            entries = {names.version_name(model): history[model] for model in history}
            edits, versions = (
                setting(op, "overloads", entries_text("overloads", entries)),
                [*entries],
            )
        if extra:
            message = f"{has}, but not {listed(extra, 'or')}. The validator refuses such a call."
        else:
            message = f"{has}, and the record lists none. The call's name must end in one of them."
            edits += _overloading_result(op, facts) if edits else ()
        problem = field_problem(changed, "overloads", message, edits)
        yield if_defined(context, problem, [*right, *versions])
    elif None not in letters and (
        absent := [name for name in right if names.overload_letter(name) not in letters]
    ):
        message = f"DXC also allows {listed(absent)} for {titled(facts)}."
        yield field_problem(changed, "overloads", message, severity=Severity.NIT)


def _overloading_result(op: OpRecord, facts: DxilOp) -> tuple[Edit, ...]:
    """The back end refuses every call of an op that has overloads and no `OverloadTy`."""
    is_fixed = op.result == names.SCALARS.get(names.overload_letters(facts), "")
    is_needed = is_fixed and names.OVERLOAD not in op.arguments
    return setting(op, "result", names.OVERLOAD) if is_needed else ()


def _is_extra(name: str, facts: DxilOp) -> bool:
    """A struct may be an overload in disguise, as `ResRetFloatTy` is."""
    if letter := names.overload_letter(name):
        return letter not in names.overload_letters(facts)
    return names.is_known_type(name) and not names.spells(name, facts.result, "i")
