"""The ops that a function owes, and the constants that it passes to them."""

from collections.abc import Collection, Mapping
from itertools import product
from typing import NamedTuple

from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.source.target import Target


class Constant(NamedTuple):
    # As DXC names it: `WaveOpKind::Sum`.
    name: str
    value: int


class Variant(NamedTuple):
    """One way in which DXC lowers a function, such as that for unsigned operands."""

    op: DxilOp
    # By position among the op's arguments.
    constants: Mapping[int, Constant]

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(constant.value for constant in self.constants.values())

    @property
    def is_unsigned(self) -> bool:
        return any(constant.name.endswith("::Unsigned") for constant in self.constants.values())


def all_ops(function: Function) -> list[DxilOp]:
    return [dxil_ops()[opcode] for opcode in function.opcodes]


def own_ops(function: Function) -> list[DxilOp]:
    """Those that are the function itself, not parts of a formula."""
    return [dxil_ops()[opcode] for opcode in function.own_opcodes]


def constant_choices(function: Function, op: DxilOp) -> dict[int, list[Constant]]:
    """By position among the op's arguments. Two choices are the signed and the unsigned one."""
    choices = {
        op.argument_names.index(argument): [Constant(*each) for each in values.items()]
        for argument, values in function.constant_arguments
        if argument in op.argument_names
    }
    return dict(sorted(choices.items()))


def constants_for_sign(choices: list[Constant], sign: str | None) -> list[Constant]:
    """Of a signed and an unsigned constant, the one for that sign, if it is known."""
    if len(choices) < 2 or sign is None:
        return choices
    return [each for each in choices if ("::U" in each.name) == (sign == "unsigned")]


def variants(function: Function) -> list[Variant]:
    """None unless the function maps straight to its ops."""
    found = []
    for op in own_ops(function) if function.is_direct else ():
        choices = constant_choices(function, op)
        for constants in product(*choices.values()):
            found.append(Variant(op, dict(zip(choices, constants, strict=True))))
    return found


def can_do_without_intrinsic(
    function: Function, target: Target, is_formula: bool, reached_opcodes: Collection[int]
) -> bool:
    """Whether it can be right that the function has no intrinsic of its own on the target.

    It is a formula if it is built from other functions, whose ops are `reached_opcodes`.
    """
    ops = own_ops(function)
    if not ops or not set(reached_opcodes).isdisjoint(function.own_opcodes):
        return True
    is_arithmetic = all(op.attribute == "ReadNone" and op.arguments and not op.flags for op in ops)
    if target is Target.SPIRV:
        # DXIL needs ops for what SPIR-V does with a cast, such as `asdouble`.
        return is_arithmetic or is_formula
    return is_arithmetic and is_formula
