"""How many operands a function's intrinsic has, and in which order its op takes them."""

from collections.abc import Sequence
from typing import NamedTuple

from hlsl_check.expected.ops import constant_choices, own_ops
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.reference.operands import operand_facts
from hlsl_check.reference.signatures import Parameter, Signature, signatures_of


class Operand(NamedTuple):
    """One of a call's arguments, or one element of it."""

    argument: int
    element: int | None = None

    def named(self, parameters: Sequence[Parameter]) -> str:
        name = parameters[self.argument].name
        return name if self.element is None else f"{name}[{self.element}]"


def signature_with(function: Function, count: int) -> Signature | None:
    """The first that has that many parameters."""
    signatures = signatures_of(function.name)
    return next((each for each in signatures if len(each.parameters) == count), None)


def operand_counts(function: Function) -> set[int]:
    """Those that fit the function, or else its op."""
    counts = set()
    for signature in signatures_of(function.name):
        inputs = [each for each in signature.parameters if each.direction != "out"]
        counts.add(len(inputs))
    for op in own_ops(function):
        counts.add(len(op.arguments) - len(constant_choices(function, op)))
    return counts


def op_operands(function: Function, op: DxilOp, signature: Signature) -> list[Operand] | None:
    """What DXC passes to the op, apart from constants. None if that is not just the arguments."""
    names = [each.name for each in signature.parameters]
    order = operand_facts().order.get(op.name, names)
    if sorted(order) != sorted(names):
        return None
    whole = [Operand(names.index(name)) for name in order]
    elements = [part for each in whole for part in _elements(each, signature)]
    count = len(op.arguments) - len(constant_choices(function, op))
    return next((each for each in (whole, elements) if len(each) == count), None)


def is_in_order(function: Function, passed: Sequence[Operand], right: Sequence[Operand]) -> bool:
    """Allows for operands that commute. An element counts only where both sides name one."""
    orders = [[each.argument for each in right]]
    if function.name in operand_facts().commutative:
        orders.append([{0: 1, 1: 0}.get(argument, argument) for argument in orders[0]])
    if [each.argument for each in passed] not in orders:
        return False
    pairs = ((ours.element, theirs.element) for ours, theirs in zip(passed, right, strict=True))
    return all(ours is None or theirs in (None, ours) for ours, theirs in pairs)


def _elements(operand: Operand, signature: Signature) -> list[Operand]:
    match signature.parameters[operand.argument].sizes:
        case (int(length),):
            return [operand._replace(element=element) for element in range(length)]
    return [operand]
