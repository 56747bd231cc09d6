"""What a function's DXIL ops ask of its declaration."""

from hlsl_check.expected.ops import own_ops
from hlsl_check.reference.model import DxilOp, Function, ShaderModel
from hlsl_check.reference.signatures import signatures_of

FIRST_SHADER_MODEL = (6, 0)


def owed_availability(function: Function) -> ShaderModel | None:
    """Wave functions say 6.0, as older models lack them. Other functions of 6.0 say nothing."""
    is_late = function.shader_model > FIRST_SHADER_MODEL
    is_wave = any("wave" in op.flags for op in own_ops(function))
    return function.shader_model if is_late or is_wave else None


def emulated_op(function: Function) -> DxilOp | None:
    """Its op, if that came after the function, as DXC rewrites it for the models in between."""
    first = min(own_ops(function), key=lambda op: op.shader_model, default=None)
    return first if first and first.shader_model > function.shader_model else None


def needs_computation(function: Function) -> bool:
    """Whether a body that returns its argument, or nothing, cannot be all that the function is."""
    signature = signatures_of(function.name)[0]
    result = signature.result
    if result.shape == "void":
        return bool(function.opcodes)
    # Converting a number to `bool` compares it with zero.
    takes_bool = any("bool" in each.element_types for each in signature.parameters)
    return bool(function.own_opcodes) or takes_bool or result.element_types != {"bool"}
