"""The IR types of each call that DXC accepts of a function, and of an op."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from hlsl_check.reference.dxil_names import (
    SCALARS,
    ir_name,
    overload_letters,
    result_fields,
    type_name,
)
from hlsl_check.reference.model import DxilOp
from hlsl_check.reference.signatures import Parameter, Signature
from hlsl_check.source.intrinsic_types import IrType
from hlsl_check.source.overloads.types import ELEMENTS, Type

_IR_ELEMENTS = {
    "bool": "i1",
    **dict.fromkeys(("int16_t", "uint16_t"), "i16"),
    **dict.fromkeys(("int", "uint", "int8_t4_packed", "uint8_t4_packed"), "i32"),
    **dict.fromkeys(("int64_t", "uint64_t"), "i64"),
}
# DXC's overload letter for each element type.
OVERLOAD_LETTERS = {
    **{"bool": "1", "half": "h", "float": "f", "double": "d"},
    **{"int16_t": "w", "uint16_t": "w", "int": "i", "uint": "i", "int64_t": "l", "uint64_t": "l"},
}
# Stands for a vector of any length. No record is likely to name this one alone.
_SOME_LENGTH = 3


class Instance(NamedTuple):
    """The types of one call. A type that is None is one that we cannot tell."""

    results: tuple[IrType | None, ...]
    operands: tuple[IrType | None, ...]
    # Of a function's first parameter, as HLSL spells it.
    element: str = ""


def ir_type_of(given: Type) -> IrType:
    """IR has no matrices: one is a vector of all its elements."""
    length = prod(map(int, given.sizes)) if given.sizes else 0
    return IrType(_IR_ELEMENTS.get(given.element, given.element), length)


def function_instances(signature: Signature) -> Iterator[Instance]:
    """One for each element type of the first parameter, as a vector and as a scalar."""
    first = signature.parameters[0] if signature.parameters else signature.result
    is_free = first.shape == "any" or any(isinstance(size, str) for size in first.sizes)
    elements = [each for each in ELEMENTS if each in first.element_types]
    results = [] if signature.result.shape == "void" else [signature.result]
    for length in (_SOME_LENGTH, 0) if is_free else (0,):
        for element in elements or [""]:
            yield Instance(
                tuple(_ir_type(each, first, element, length) for each in results),
                tuple(_ir_type(each, first, element, length) for each in signature.parameters),
                element,
            )


def _ir_type(parameter: Parameter, first: Parameter, element: str, length: int) -> IrType | None:
    is_tied = parameter is first or parameter.same_element_as == 0
    elements = {element} if is_tied else parameter.element_types
    names = {_IR_ELEMENTS.get(each, each) for each in elements}
    if len(names) != 1 or parameter.direction in ("ref", "inout"):
        return None
    match parameter.shape, parameter.sizes:
        case "scalar", _:
            return IrType(names.pop())
        case "vector", (int(size),):
            return IrType(names.pop(), size)
        case "vector" | "any", _ if parameter is first or parameter.same_shape_as == 0:
            return IrType(names.pop(), length)
    return None


def op_instances(op: DxilOp) -> Iterator[Instance]:
    """One for each overload. A struct is its fields, as an intrinsic returns it."""
    for letter in overload_letters(op) or "v":
        yield Instance(
            tuple(_op_type(each, letter) for each in result_fields(op.result)),
            tuple(_op_type(each, letter) for each in op.arguments),
        )


def _op_type(dxc_type: str, letter: str) -> IrType | None:
    name = SCALARS.get(letter, "") if dxc_type == "$o" else type_name(dxc_type)
    return IrType(ir_name(name)) if name in SCALARS.values() else None
