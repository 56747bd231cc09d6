"""Which op a test means by a `dx.op` call. The intrinsics that it calls say so, not its numbers."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from hlsl_check.expected.ops import own_ops
from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.rules.context import Context
from hlsl_check.source.lit import LitTest
from hlsl_check.source.suites import names_of
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Way


class OpCall(NamedTuple):
    op_class: str
    opcode: int

    @classmethod
    def of(cls, op: DxilOp) -> OpCall:
        return cls(op.op_class, op.opcode)


class _Reached(NamedTuple):
    """The ops that the intrinsics of a test lead to."""

    ops: list[DxilOp]
    # False if an expansion, or an intrinsic that we cannot follow, may lead to others.
    is_all: bool


class TestedOps:
    def __init__(self, context: Context, test: LitTest, expected: Collection[OpCall]) -> None:
        """`expected` are all the calls that the test checks for."""
        self._analysis = context.analysis
        self._test = test
        self._expected = expected

    def is_right(self, call: OpCall) -> bool:
        """Whether DXC has the call, and the test's intrinsics can lead to it."""
        numbered = dxil_ops().get(call.opcode)
        if numbered is None or OpCall.of(numbered) != call:
            return False
        if numbered in self._reached.ops or not self._reached.is_all:
            return True
        # Then it is the lowering that differs from DXC's.
        return bool(self.functions_with(numbered))

    def functions_with(self, op: DxilOp) -> list[str]:
        """Of those whose intrinsics the test calls, the ones that DXC lowers to the op."""
        return [function.name for function in self._functions if op.opcode in function.opcodes]

    @cached_property
    def _functions(self) -> list[Function]:
        declared, identifier = self._analysis.source.intrinsics, self._analysis.op_identifier
        callees = sorted(self._test.callees) if self._test.is_ir else ()
        names = dict.fromkeys(name for each in callees for name in names_of(each, declared))
        owners = (identifier.functions_of(name) for name in filter(self._has_lowering, names))
        return list({each.name: each for functions in owners for each in functions}.values())

    def meant_by(self, call: OpCall) -> DxilOp | None:
        """For a call that is not right. None unless one op is evidently meant."""
        ops = self._reached.ops
        unchecked = [op for op in ops if OpCall.of(op) not in self._expected]
        guesses = [
            self._of_the_records_that_it_repeats(call),
            [op for op in ops if op.op_class == call.op_class],
            [op for op in unchecked if op.op_class == call.op_class],
            [op for op in ops if op.opcode == call.opcode],
            unchecked if self._reached.is_all else [],
            ops if self._reached.is_all else self._of_its_class(call),
        ]
        return next((guess[0] for guess in guesses if len(guess) == 1), None)

    def _of_the_records_that_it_repeats(self, call: OpCall) -> list[DxilOp]:
        records = self._analysis.source.ops.numbered(call.opcode)
        same = (record for record in records if record.op_class == call.op_class)
        ops = map(self._analysis.op_identifier.op_of, same)
        return [op for op in ops if op and (op in self._reached.ops or not self._reached.is_all)]

    def _of_its_class(self, call: OpCall) -> list[DxilOp]:
        return [op for op in dxil_ops().values() if op.op_class == call.op_class]

    @cached_property
    def _reached(self) -> _Reached:
        source = self._analysis.source
        callees = self._test.callees if self._test.is_ir else ()
        each_callee = [self._reached_by(callee) for callee in sorted(callees)]
        ops = {op.opcode: op for reached in each_callee for op in reached.ops}
        is_all = bool(each_callee) and all(reached.is_all for reached in each_callee)
        return _Reached(list(ops.values()), is_all and source.can_see(self._test.path))

    def _reached_by(self, callee: str) -> _Reached:
        analysis, identifier = self._analysis, self._analysis.op_identifier
        names = list(names_of(callee, analysis.source.intrinsics))
        for name in names:
            if self._has_lowering(name):
                lowering = analysis.tracer.lowering(name, Target.DIRECTX)
                ops = [op for op in map(identifier.op_of, lowering.all_ops) if op]
                is_mapped = lowering.way is Way.OP_RECORD and not self._is_rewritten(name)
                # Arithmetic is lowered in one place, but a resource access in several passes.
                is_known = bool(ops) if is_mapped else lowering.is_finished and _is_arithmetic(ops)
                is_in_sight = analysis.source.place("dx-expansion").is_in_sight
                return _Reached(ops, is_all=is_known and is_in_sight)
        # No record maps it yet, or a diff does not show one.
        for name in filter(Target.DIRECTX.owns, names):
            if functions := identifier.namesakes_of(name):
                return _Reached([op for each in functions for op in own_ops(each)], is_all=False)
        return _Reached([], is_all=False)

    def _has_lowering(self, intrinsic: str) -> bool:
        return bool(self._analysis.source.ops.mappings(intrinsic)) or self._is_rewritten(intrinsic)

    def _is_rewritten(self, intrinsic: str) -> bool:
        place = self._analysis.source.place
        return any(place(name).cases(intrinsic) for name in ("dx-expansion", "dx-lowering"))


def _is_arithmetic(ops: list[DxilOp]) -> bool:
    return all(op.attribute == "ReadNone" and "res" not in (op.result, *op.arguments) for op in ops)
