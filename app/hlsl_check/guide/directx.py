"""The DirectX part of a plan: TableGen to paste, and what stands in its way."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from hlsl_check.analysis import Analysis
from hlsl_check.expected.ops import all_ops, own_ops
from hlsl_check.guide.dxil_definitions import constant_definitions, lacking
from hlsl_check.guide.intrinsic import intrinsic_additions
from hlsl_check.guide.model import Addition
from hlsl_check.guide.notes import op_notes
from hlsl_check.guide.prerequisites import why_no_record
from hlsl_check.guide.record import added_selectors, has_signatures, new_record
from hlsl_check.guide.variants import OwedIntrinsic
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.source.dxil import OpRecord
from hlsl_check.trace.wording import listed, spelt, titled


@dataclass
class DirectXPlan:
    additions: list[Addition] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class DirectXPlanner:
    def __init__(self, analysis: Analysis) -> None:
        self._source = analysis.source
        identifier = analysis.op_identifier
        self._records = {op.opcode: r for r in self._source.ops.all if (op := identifier.op_of(r))}

    def plan(self, function: Function, intrinsics: Sequence[OwedIntrinsic]) -> DirectXPlan:
        source = self._source
        if doubt := source.place("dxil-ops").doubt:
            return DirectXPlan(obstacles=[doubt])
        possible = [each for each in intrinsics if self._is_possible(each.variant.op)]
        plan = DirectXPlan(intrinsic_additions(source, function, possible))
        plan.additions += constant_definitions(source, possible)
        for _, group in groupby(intrinsics, key=lambda owed: owed.variant.op.opcode):
            of_op = list(group)
            op = of_op[0].variant.op
            if record := self._records.get(op.opcode):
                self._extend(plan, record, of_op)
            else:
                self._create(plan, function, op, of_op)
            plan.notes += op_notes(source, function, of_op)
        if not function.is_direct:
            self._compose(plan, function)
        return plan

    def plan_method(self, method: Function) -> DirectXPlan:
        """Its records map no intrinsic, as methods are lowered by hand."""
        if doubt := self._source.place("dxil-ops").doubt:
            return DirectXPlan(obstacles=[doubt])
        plan = DirectXPlan()
        for op in own_ops(method) or all_ops(method):
            record = self._records.get(op.opcode)
            if record is None:
                self._create(plan, method, op, [])
            state = f"is there as `OpCode::{record.name}`" if record else "has no record yet"
            plan.notes.append(f"DXC lowers it to {titled(op)}, which {state}.")
        for argument, values in method.constant_arguments:
            plan.notes.append(f"DXC passes {listed(values, 'or')} as the op's `{argument}`.")
        return plan

    def _is_possible(self, op: DxilOp) -> bool:
        """If not, `blockers` says why."""
        return op.opcode in self._records or not any(why_no_record(self._source, op))

    def _extend(self, plan: DirectXPlan, record: OpRecord, intrinsics: list[OwedIntrinsic]) -> None:
        if addition := added_selectors(self._source, record, intrinsics):
            plan.additions.append(addition)
        constants = [each.variant.values for each in intrinsics]
        if same := [each.intrinsic for each in record.selectors if each.constants in constants]:
            plan.notes.append(
                f"`{record.name}` is reached from {listed(map(spelt, same))} already, in the same "
                "way. Emitting that may do instead of a new intrinsic."
            )

    def _create(
        self, plan: DirectXPlan, function: Function, op: DxilOp, intrinsics: list[OwedIntrinsic]
    ) -> None:
        if not self._is_possible(op):
            return
        for obstacle, definition in lacking(self._source, op):
            plan.obstacles.append(obstacle)
            plan.additions += [definition] if definition else []
        # A mapping of LLVM 19 cannot be written without an intrinsic.
        if intrinsics or has_signatures(self._source):
            plan.additions.append(new_record(self._source, function.name, op, intrinsics))

    def _compose(self, plan: DirectXPlan, function: Function) -> None:
        """For a function that is a formula over ops, or an access to a resource."""
        parts = []
        for op in all_ops(function):
            record = self._records.get(op.opcode)
            if record is None:
                self._create(plan, function, op, [])
                parts.append(f"`{op.name}` (no record yet)")
            elif record.selectors:
                intrinsics = listed((spelt(each.intrinsic) for each in record.selectors), "or")
                parts.append(f"`{op.name}` (from {intrinsics})")
            else:
                parts.append(f"`{op.name}` (`OpCode::{record.name}`)")
        if parts:
            plan.notes.append(
                "It does not map straight to an op, so it needs a body in the header, an expansion "
                f"or a lowering by hand. DXC builds it from {', '.join(parts)}."
            )
