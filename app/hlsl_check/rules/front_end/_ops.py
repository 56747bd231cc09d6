"""What a function's DXIL ops ask of its declaration."""

from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.reference.model import DxilOp, Function, ShaderModel

FIRST_SHADER_MODEL = (6, 0)


def own_ops(facts: Function) -> list[DxilOp]:
    return [dxil_ops()[opcode] for opcode in facts.own_opcodes]


def has_flag(facts: Function, flag: str) -> bool:
    return any(flag in op.flags for op in own_ops(facts))


def owed_availability(facts: Function) -> ShaderModel | None:
    """Wave functions say 6.0, as older models lack them. Other functions of 6.0 say nothing."""
    is_late = facts.shader_model > FIRST_SHADER_MODEL
    return facts.shader_model if is_late or has_flag(facts, "wave") else None
