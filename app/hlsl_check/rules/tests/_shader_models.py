"""The shader model that a test's triple names, and the one that a function's op needs."""

import re

from hlsl_check.expected.declaration import FIRST_SHADER_MODEL
from hlsl_check.expected.ops import all_ops
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain

TRIPLE = re.compile(r"(?:dxilv1\.(?P<dxil>\d{1,2})-\w*-)?shadermodel6\.(?P<minor>\d{1,2})\b")


def late_op(context: Context, chain: Chain) -> DxilOp | None:
    """The function's earliest op, if that came after 6.0 and nothing stands in for it before."""
    facts = chain.facts
    if facts is None or not facts.is_direct:
        return None
    op = min(all_ops(facts), key=lambda op: op.shader_model)
    if op.shader_model == FIRST_SHADER_MODEL or facts.shader_model < op.shader_model:
        return None
    expansion = context.source.place("dx-expansion")
    is_emulated = any(expansion.cases(use.name) for use in chain.routes[Target.DIRECTX].own)
    return None if is_emulated else op
