"""Joins a function's declarations, its lowering and its corrections into one row of facts."""

from collections.abc import Mapping, Sequence
from typing import Any

from hlsl_check.reference.model import DxilOp, ShaderModel
from hlsl_check.reference.refresh.corrections import require_known
from hlsl_check.reference.refresh.fact_file import Row, unless_empty
from hlsl_check.reference.refresh.lowering import LoweringTable, enum_values, spirv_intrinsics
from hlsl_check.reference.refresh.upstream import Upstream

_FIRST_SHADER_MODEL = (6, 0)


class FunctionFacts:
    def __init__(self, dxc: Upstream, ops: Sequence[DxilOp]) -> None:
        self._ops = ops
        self._table = LoweringTable(dxc)
        self._spirv_intrinsics = spirv_intrinsics(dxc)
        self._enum_values = enum_values(dxc)

    def row(self, declarations: Sequence[Any], correction: Mapping[str, Any], file: str) -> Row:
        """`file` is where the correction is written. A subscript has no declarations."""
        intrinsics = {name for each in declarations for name in (each.enum_name, each.unsigned_op)}
        lowering = self._table.lowering_of(intrinsics - {""})
        names, own_names = lowering.ops, lowering.own_ops
        if "own_ops" in correction or "other_ops" in correction:
            own_names = frozenset(correction.get("own_ops", ()))
            names = own_names.union(correction.get("other_ops", ()))
        ops = [op for op in self._ops if op.name in names]
        own_ops = [op for op in ops if op.name in own_names]
        return {
            "shader_model": correction.get("shader_model") or _shader_model(declarations, ops),
            "dxil": correction.get("dxil", lowering.has_dxil),
            "spirv": all(each.enum_name in self._spirv_intrinsics for each in declarations),
            "ops": {op.name: op.opcode for op in ops},
        } | unless_empty(
            own_ops=[op.name for op in own_ops],
            selectors=self._selectors(correction.get("selectors", {}), ops, file),
            stages=correction.get("stages") or _stages(ops, own_ops),
        )

    def _selectors(self, written: Row, ops: Sequence[DxilOp], file: str) -> Row:
        arguments = {name for op in ops for name in op.argument_names}
        require_known("argument", written, arguments, file)
        return {
            argument: {str(constant): self._value_of(constant, file) for constant in constants}
            for argument, constants in written.items()
        }

    def _value_of(self, constant: str | int, file: str) -> int:
        """Of a number, of `Enum::Name`, or of flags written as `Enum::One|Other`."""
        if isinstance(constant, int):
            return constant
        enum, _, names = constant.partition("::")
        flags = {f"{enum}::{name}" for name in names.split("|")}
        require_known("constant", flags, self._enum_values, file)
        return sum(self._enum_values[flag] for flag in flags)


def declared_shader_model(declaration: Any) -> ShaderModel:
    """(0, 0) if it names none."""
    packed: int = declaration.min_shader_model
    # hctdb.py packs the major and the minor number into four bits each.
    return divmod(packed, 16)


def _shader_model(declarations: Sequence[Any], ops: Sequence[DxilOp]) -> ShaderModel:
    """The first in which some overload can be used."""
    declared = min(map(declared_shader_model, declarations), default=_FIRST_SHADER_MODEL)
    # Where DXC rewrites an op for earlier models, shaders can use the function there too.
    usable = (op.translated_shader_model or op.shader_model for op in ops)
    return max(declared, min(usable, default=_FIRST_SHADER_MODEL))


def _stages(ops: Sequence[DxilOp], own_ops: Sequence[DxilOp]) -> list[str]:
    """A function can be used where any variant can, and a formula only where all its parts can."""
    limits = [op.stages for op in own_ops or ops]
    stages = dict.fromkeys(stage for limit in limits for stage in limit)
    if own_ops:
        return list(stages) if all(limits) else []
    return [stage for stage in stages if all(stage in limit for limit in limits if limit)]
