"""Joins a function's declarations, its lowering and its corrections into one row of facts."""

from collections.abc import Mapping, Sequence
from typing import Any

from hlsl_check.reference.model import DxilOp, ShaderModel
from hlsl_check.reference.refresh.corrections import require_known
from hlsl_check.reference.refresh.fact_file import Row, unless_empty
from hlsl_check.reference.refresh.lowering import LoweringTable, enum_values, spirv_intrinsics
from hlsl_check.reference.refresh.signatures import declaration_text
from hlsl_check.reference.refresh.upstream import Upstream

_FIRST_SHADER_MODEL = (6, 0)


class FunctionFacts:
    def __init__(self, dxc: Upstream, ops: Sequence[DxilOp]) -> None:
        self._ops = ops
        self._table = LoweringTable(dxc)
        self._spirv_intrinsics = spirv_intrinsics(dxc)
        self._enum_values = enum_values(dxc)

    def row(self, declarations: Sequence[Any], correction: Mapping[str, Any]) -> Row:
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
            "spirv": declarations[0].enum_name in self._spirv_intrinsics,
            "ops": {op.name: op.opcode for op in ops},
        } | unless_empty(
            own_ops=[op.name for op in own_ops],
            selectors=self._selectors(correction.get("selectors", {}), ops),
            stages=correction.get("stages") or _stages(ops, own_ops),
            signatures=[declaration_text(declaration) for declaration in declarations],
        )

    def _selectors(self, written: Mapping[str, list[str]], ops: Sequence[DxilOp]) -> Row:
        require_known("argument", written, {name for op in ops for name in op.argument_names})
        return {
            argument: {constant: self._value_of(constant) for constant in constants}
            for argument, constants in written.items()
        }

    def _value_of(self, constant: str) -> int:
        """Of `Enum::Name`, or of flags written as `Enum::One|Other`."""
        enum, _, names = constant.partition("::")
        flags = {f"{enum}::{name}" for name in names.split("|")}
        require_known("constant", flags, self._enum_values)
        return sum(self._enum_values[flag] for flag in flags)


def _shader_model(declarations: Sequence[Any], ops: Sequence[DxilOp]) -> ShaderModel:
    """The first in which some overload can be used."""
    # hctdb.py packs the major and the minor number into four bits each.
    declared: ShaderModel = divmod(min(each.min_shader_model for each in declarations), 16)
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
