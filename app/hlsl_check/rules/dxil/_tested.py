"""Which op a test means by a `dx.op` call."""

from functools import cached_property

from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context
from hlsl_check.source.lit import LitTest
from hlsl_check.trace.ops import OpIdentifier, opcode_of


class TestedOps:
    def __init__(self, context: Context, test: LitTest) -> None:
        self._source = context.source
        self._identifier = OpIdentifier(context.tracer)
        self._test = test

    def meant_by(self, op_class: str, opcode: int) -> DxilOp | None:
        mapped, is_all = self._mapped
        numbered = dxil_ops().get(opcode)
        in_class = [op for op in mapped if op.op_class == op_class]
        if numbered and numbered.op_class == op_class:
            is_neighbour = is_all and len(in_class) == 1 and numbered not in mapped
            return in_class[0] if is_neighbour else numbered
        # It repeats a record that is wrong.
        for record in self._source.ops:
            if (record.op_class, opcode_of(record)) == (op_class, opcode):
                return self._identifier.op_of(record)
        if numbered in mapped and not in_class:
            return numbered
        likely = in_class or [op for op in dxil_ops().values() if op.op_class == op_class]
        if not likely:
            return numbered
        return likely[0] if len(likely) == 1 and numbered not in mapped else None

    @cached_property
    def _mapped(self) -> tuple[list[DxilOp], bool]:
        """The ops of the intrinsics that the test calls, and whether it can lead to no other."""
        ops: dict[int, DxilOp] = {}
        is_all = self._source.tree.is_complete and self._test.is_ir
        for callee in self._test.callees:
            parts = callee.split(".")[1:]
            names = ("_".join(parts[:length]) for length in range(len(parts), 0, -1))
            name = next(filter(self._is_intrinsic, names), "")
            records = [record for record, _ in self._source.ops_by_intrinsic.get(name, ())]
            found = [op for op in map(self._identifier.op_of, records) if op]
            ops.update((op.opcode, op) for op in found)
            is_rewritten = any(
                self._source.place(place).cases(name) for place in ("dx-expansion", "dx-lowering")
            )
            is_all = is_all and bool(found) and not is_rewritten
        return list(ops.values()), is_all

    def _is_intrinsic(self, name: str) -> bool:
        return name in self._source.ops_by_intrinsic or name in self._source.intrinsics
