"""Turns hctdb.py's DXIL ops into rows of facts."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from hlsl_check.reference.refresh.fact_file import Row, unless_empty
from hlsl_check.reference.refresh.upstream import Upstream

OPERATIONS = "lib/DXIL/DxilOperations.cpp"

# hctdb.py has neither the class as a call spells it (`cbufferLoad`) nor the attribute's name.
_PROPERTIES = re.compile(r'"(\w+)",\s*OCC::\w+,\s*"(\w+)",\s*Attribute::(\w+)')
_FLAGS = {
    "wave": "is_wave",
    "gradient": "is_gradient",
    "derivative": "is_deriv",
    "convergent": "is_convergent",
    "barrier": "is_barrier",
    "feedback": "is_feedback",
}


def op_rows(dxc: Upstream, ops: Sequence[Any], later_overloads: Mapping[str, Any]) -> list[Row]:
    properties = {name: rest for name, *rest in _PROPERTIES.findall(dxc.read_code(OPERATIONS))}
    rows = []
    for op in ops:
        if op.name not in properties:
            raise dxc.not_understood(OPERATIONS, f"its table of ops lacks {op.name}")
        op_class, attribute = properties[op.name]
        rows.append(_row(op, op_class, attribute, later_overloads.get(op.name)))
    return rows


def _row(op: Any, op_class: str, attribute: str, later_overloads: object) -> Row:
    result, _opcode, *arguments = op.ops
    return {
        "opcode": op.dxil_opid,
        "name": op.name,
        "class": op_class,
        "result": result.llvm_type,
        "arguments": {argument.name: argument.llvm_type for argument in arguments},
        "overloads": op.oload_types,
        "shader_model": op.shader_model,
    } | unless_empty(
        attribute=attribute != "None" and attribute,
        constants=[argument.name for argument in arguments if argument.is_const],
        flags=[flag for flag, member in _FLAGS.items() if getattr(op, member, False)],
        translated_shader_model=op.shader_model_translated,
        later_overloads=later_overloads,
        stages=op.shader_stages,
    )
