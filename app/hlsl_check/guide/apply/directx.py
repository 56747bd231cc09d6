"""The DirectX intrinsics, and the op record or the selectors that map them."""

from collections.abc import Iterator

from hlsl_check.expected.operands import op_operands
from hlsl_check.expected.ops import own_ops
from hlsl_check.guide.apply.draft import CannotWriteError, Draft
from hlsl_check.guide.apply.names import mapped, unmapped
from hlsl_check.guide.apply.op_calls import op_calls
from hlsl_check.guide.apply.placing import intrinsic_edit
from hlsl_check.guide.directx import DirectXPlanner
from hlsl_check.guide.intrinsic import intrinsic_additions
from hlsl_check.model import Edit, StepId
from hlsl_check.reference.signatures import Signature, signatures_of
from hlsl_check.source.target import Target, is_target_intrinsic


def dx_intrinsics(draft: Draft) -> Iterator[Edit]:
    if not (draft.owes(StepId.DX_INTRINSIC) or draft.owes(StepId.DXIL_OP)):
        return
    owed = [*mapped(draft), *unmapped(draft)]
    for addition in intrinsic_additions(draft.source, draft.function, owed):
        if not _takes_its_arguments(draft):
            raise CannotWriteError("Its op takes other operands than the function's arguments.")
        yield intrinsic_edit(draft, owed[0].name, addition.edit.text.rstrip("\n"))


def op_record(draft: Draft) -> Iterator[Edit]:
    if not draft.owes(StepId.DXIL_OP):
        return
    draft.place("dxil-ops")
    owed, own = unmapped(draft), {use.name for use in draft.own(Target.DIRECTX)}
    for each in filter(lambda each: is_target_intrinsic(each.name), owed):
        if each.name not in draft.source.intrinsics:
            raise CannotWriteError(f"It needs `int_{each.name}` first.")
        if each.name not in own and draft.analysis.tracer.emitters_of(each.name):
            raise CannotWriteError(f"`int_{each.name}` is another function's.")
        if not op_calls(draft, each):
            raise CannotWriteError(f"`int_{each.name}` has other types than its op.")
    if owed or not (draft.function.is_direct or own):
        plan = DirectXPlanner(draft.analysis).plan(draft.function, owed)
        yield from (addition.edit for addition in plan.additions)


def _takes_its_arguments(draft: Draft) -> bool:
    """With no arguments, an op may take the index of the element that it returns."""
    result, parameters = signatures_of(draft.function.name)[0]
    inputs = Signature(result, tuple(each for each in parameters if each.direction != "out"))
    operands = (op_operands(draft.function, op, inputs) for op in own_ops(draft.function))
    return not parameters or None not in operands
