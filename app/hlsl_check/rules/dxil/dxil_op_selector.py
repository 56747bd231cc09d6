"""A selector leads to the op, and passes the constants, that DXC has for its function.

Several functions share one op, and a constant tells them apart. With a neighbour's constant,
`WaveActiveMax` compiles, validates, and computes a sum. An intrinsic in the record of another op
than its function's is a warning, as only its name tells whose it is. The `IntrinArgIndex` list
passes each operand of the intrinsic once, and an unsigned intrinsic goes to the unsigned op.

Bad:

```diff llvm/lib/Target/DirectX/DXIL.td
   let intrinsics = [
+    IntrinSelect<int_dx_wave_reduce_max,
+                 [IntrinArgIndex<0>, IntrinArgI8<WaveOpKind_Sum>,
+                  IntrinArgI8<SignedOpKind_Signed>]>,
     IntrinSelect<int_dx_wave_reduce_sum,
```

Good:

```diff llvm/lib/Target/DirectX/DXIL.td
   let intrinsics = [
+    IntrinSelect<int_dx_wave_reduce_max,
+                 [IntrinArgIndex<0>, IntrinArgI8<3>,
+                  IntrinArgI8<SignedOpKind_Signed>]>,
     IntrinSelect<int_dx_wave_reduce_sum,
```
"""

from collections.abc import Iterator

from hlsl_check.expected.ops import all_ops
from hlsl_check.model import Severity
from hlsl_check.reference.dxil_names import argument_kind, type_prose
from hlsl_check.reference.functions import functions
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._changed import judged_ops, mappings
from hlsl_check.rules.dxil._constants import (
    constant_problems,
    expected_constants,
    selector_problem,
    wrong_constants_in,
)
from hlsl_check.rules.dxil._operands import operand_count, wrong_index, wrong_sign
from hlsl_check.source.dxil import OpRecord, Selector
from hlsl_check.source.target import Target
from hlsl_check.trace.names import name_key
from hlsl_check.trace.wording import listed, spelt, titled

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    identifier = context.analysis.op_identifier
    for changed, facts in judged_ops(context):
        op, old = changed.op, mappings(changed.before) if changed.before else []
        mistakes = []
        for selector in op.selectors:
            if (selector.intrinsic, selector.arguments) in old:
                continue
            owners = identifier.functions_of(selector.intrinsic)
            owners = [each for each in owners if facts.opcode in each.opcodes]
            sharers = [each for each in owners if each.constant_arguments]
            if message := _misplaced(context, selector, facts):
                yield selector_problem(selector, message)._replace(severity=Severity.WARNING)
            elif message := (
                wrong_sign(context, selector, facts)
                or _misfit(context, op, selector, facts, owners)
                or wrong_index(context, selector, owners)
            ):
                yield selector_problem(selector, message)
            elif selector.arguments and len(sharers) == 1:
                expected = expected_constants(op, selector, sharers[0], facts)
                mistakes.append(wrong_constants_in(context, op, selector, sharers[0], expected))
        yield from constant_problems(filter(None, mistakes))


def _misplaced(context: Context, selector: Selector, facts: DxilOp) -> str | None:
    intrinsic = selector.intrinsic
    names = context.tracer.namesakes.exactly(intrinsic)
    function = functions().get(names[0]) if len(names) == 1 else None
    is_named_after_op = name_key(intrinsic) == name_key(facts.name)
    if not (function and function.is_direct and Target.DIRECTX.owns(intrinsic)):
        return None
    if is_named_after_op or facts.opcode in function.opcodes:
        return None
    right = " or ".join(map(titled, all_ops(function)))
    return (
        f"DXC lowers `{function.name}` to {right}, not to {titled(facts)}. "
        f"`{spelt(intrinsic)}` belongs in the record of that op."
    )


def _misfit(
    context: Context, op: OpRecord, selector: Selector, facts: DxilOp, owners: list[Function]
) -> str | None:
    """How the number or the widths of the arguments differ from the op's."""
    subject, count = f"`{spelt(selector.intrinsic)}`", len(selector.arguments)
    if not count:
        own = operand_count(context, selector, owners)
        # C++ may spread a vector over several arguments.
        lowering = context.source.place("dx-lowering")
        may_spread = lowering.doubt or lowering.cases(selector.intrinsic)
        needs_constants = any(each.constant_arguments for each in owners)
        if own is None or (may_spread and not needs_constants):
            return None
        count = own
    # If it agrees with the record's own arguments, those are what is wrong.
    if count != len(facts.arguments) and (count != len(op.arguments) or not count):
        takes = listed(facts.argument_names) or "no argument"
        return f"In DXC, {titled(facts)} takes {takes}, but {subject} passes {count} to it."
    triples = zip(selector.arguments, facts.arguments, facts.argument_names, strict=False)
    for (kind, _), dxc_type, name in triples:
        if kind in ("i8", "i32") and kind != argument_kind(dxc_type):
            takes = f"In DXC, `{name}` of {titled(facts)} is {type_prose(dxc_type)}"
            return f"{takes}, but {subject} passes an `{kind}` constant."
    return None
