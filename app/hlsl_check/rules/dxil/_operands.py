"""How a selector's intrinsic differs from what its op takes."""

from hlsl_check.expected.operands import operand_counts
from hlsl_check.plurals import plural
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.reference.operands import operand_facts
from hlsl_check.rules.context import Context
from hlsl_check.source.dxil import Selector
from hlsl_check.trace.signedness import all_twins
from hlsl_check.trace.wording import listed, spelt, titled


def operand_count(context: Context, selector: Selector, owners: list[Function]) -> int | None:
    """None if we do not see it, and if it is wrong itself, which `operand-count` reports."""
    intrinsic = context.source.intrinsics.get(selector.intrinsic)
    if not (intrinsic and intrinsic.signature):
        return None
    count = len(intrinsic.signature[1])
    return count if any(count in operand_counts(each) for each in owners) else None


def wrong_index(context: Context, selector: Selector, owners: list[Function]) -> str | None:
    indices = [index for kind, index in selector.arguments if kind == "index"]
    count = operand_count(context, selector, owners) if selector.arguments else None
    if count is None or None in indices:
        return None
    subject = f"`{spelt(selector.intrinsic)}`, of {listed(each.name for each in owners)},"
    for index in indices:
        if index not in range(count):
            return (
                f"{subject} has {plural(count, 'operand', zero='no')}, counted from 0, so "
                f"`IntrinArgIndex<{index}>` is out of range. The back end crashes on it."
            )
    for index in range(count):
        if index not in indices:
            twice = [each for each in indices if indices.count(each) > 1]
            instead = f", and passes operand {twice[0]} twice" if twice else ""
            return f"The selector of {subject} leaves out `IntrinArgIndex<{index}>`{instead}."
    return None


def wrong_sign(context: Context, selector: Selector, facts: DxilOp) -> str | None:
    for signed, unsigned in operand_facts().unsigned_ops.items():
        if facts.name not in (signed, unsigned):
            continue
        twins = all_twins(context.tracer).get(selector.intrinsic)
        if twins is None:
            return None
        sign, right, other_op = "signed", twins.signed, unsigned
        if facts.name == unsigned:
            sign, right, other_op = "unsigned", twins.unsigned, signed
        if selector.intrinsic != right:
            return (
                f"In DXC, {titled(facts)} is for {sign} operands, so its intrinsic is "
                f"`{spelt(right)}`. `{spelt(selector.intrinsic)}` goes with `{other_op}`."
            )
    return None
