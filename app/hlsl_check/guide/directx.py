"""The DirectX part of a plan: TableGen to paste, and what stands in its way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from hlsl_check.guide.intrinsic import intrinsic_snippets, is_elementwise, marks_scalarizable
from hlsl_check.guide.model import Snippet
from hlsl_check.guide.prerequisites import constant_definitions, lacking
from hlsl_check.guide.record import added_selectors, new_record
from hlsl_check.guide.variants import Variant, has_selectors
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.source.dxil import OpRecord
from hlsl_check.trace.ops import OpIdentifier, opcode_of
from hlsl_check.trace.tracer import Tracer
from hlsl_check.trace.wording import listed, spelt


@dataclass
class DirectXPlan:
    snippets: list[Snippet] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class DirectXPlanner:
    def __init__(self, tracer: Tracer) -> None:
        self._source = tracer.source
        identifier = OpIdentifier(tracer)
        self._records = {op.opcode: r for r in self._source.ops if (op := identifier.op_of(r))}

    def plan(self, function: Function, variants: Sequence[Variant]) -> DirectXPlan:
        source = self._source
        if doubt := source.place("dxil-ops").doubt:
            return DirectXPlan(obstacles=[doubt])
        plan = DirectXPlan(intrinsic_snippets(source, function.name, variants))
        plan.snippets += constant_definitions(source, variants)
        for _, group in groupby(variants, key=lambda variant: variant.op.opcode):
            of_op = list(group)
            op = of_op[0].op
            if record := self._records.get(op.opcode):
                self._extend(plan, record, of_op)
            else:
                self._create(plan, function, of_op)
            plan.notes += self._notes(function, op)
        return plan

    def _extend(self, plan: DirectXPlan, record: OpRecord, variants: list[Variant]) -> None:
        if snippet := added_selectors(self._source, record, variants):
            plan.snippets.append(snippet)
        constants = [tuple(value for _, value in each.constants.values()) for each in variants]
        if same := [each.intrinsic for each in record.selectors if each.constants in constants]:
            plan.notes.append(
                f"`{record.name}` is reached from {listed(map(spelt, same))} already, in the same "
                "way. Emitting that may do instead of a new intrinsic."
            )

    def _create(self, plan: DirectXPlan, function: Function, variants: list[Variant]) -> None:
        op = variants[0].op
        for obstacle, definition in lacking(self._source, op):
            plan.obstacles.append(obstacle)
            plan.snippets += [definition] if definition else []
        plan.obstacles += (
            f"`{each.name}` has the opcode {op.opcode} by mistake; give it DXC's number first."
            for each in self._source.ops
            if opcode_of(each) == op.opcode
        )
        plan.snippets.append(new_record(self._source, function.name, variants))

    def _notes(self, function: Function, op: DxilOp) -> Iterator[str]:
        source = self._source
        if function.selectors and not has_selectors(source):
            for argument, values in function.selectors:
                constants = " or ".join(f"{value} (`{name}`)" for name, value in values.items())
                yield f"Records here pass no constants, so codegen passes {constants} as `{argument}`."
        shapes = {signature.result.shape for signature in signatures_of(function.name)}
        if op.result == "$o" and op.arguments and shapes <= {"vector", "matrix"}:
            yield f"`{op.name}` returns one element, chosen by {listed(op.argument_names)}."
        scalarizer, flags = source.place("dx-scalarizer"), source.place("dx-shader-flags")
        if is_elementwise(function.name) and scalarizer.files and not marks_scalarizable(source):
            yield f"List the intrinsic as trivially scalarizable in `{scalarizer.home}`."
        if "wave" in op.flags and any("dx_wave_" in file.code for file in flags.files):
            yield f"List the intrinsic among the wave ops in `{flags.home}`."
