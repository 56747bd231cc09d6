"""The overloads that a new function gets, and how their types vary."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from hlsl_check.expected.differences import owed_calls, why_left_out
from hlsl_check.expected.overloads import Call, cells_of
from hlsl_check.model import Shape
from hlsl_check.reference.signatures import Parameter, signatures_of
from hlsl_check.source.overloads.types import Type


class Varies(Enum):
    """How a result's or a parameter's type follows the leading parameter's."""

    NOT = auto()
    ALIKE = auto()
    # `bool3` for `float3`.
    IN_SHAPE = auto()


class Column(NamedTuple):
    """The result, or one parameter, in each overload."""

    types: tuple[Type, ...]
    varies: Varies


def calls_to_declare(function: str) -> list[Call]:
    """Scalars and vectors. Empty unless it has one signature, which only takes in numbers."""
    signature, *others = signatures_of(function)
    parts = (signature.result, *signature.parameters)
    if others or any(each.direction != "in" for each in signature.parameters):
        return []
    result, *arguments = map(_sole_type, parts)
    if result and all(arguments):
        return [Call(tuple(filter(None, arguments)), result, (), ())]
    calls = [
        call
        for cell in cells_of(function)
        if cell.shape in (Shape.SCALAR, Shape.VECTOR) and not why_left_out(function, cell)
        for call in owed_calls(function, cell)
    ]
    return [call._replace(result=result or call.result) for call in calls]


def columns(calls: Sequence[Call]) -> list[Column]:
    """The result's comes first."""
    result, *parameters = zip(*((call.result, *call.arguments) for call in calls), strict=True)
    leader = max(parameters, key=lambda types: len(set(types)), default=result)

    def column(types: tuple[Type, ...]) -> Column:
        if len(set(types)) == 1:
            return Column(types, Varies.NOT)
        return Column(types, Varies.ALIKE if types == leader else Varies.IN_SHAPE)

    return list(map(column, (result, *parameters)))


def _sole_type(part: Parameter) -> Type | None:
    if part.shape == "void":
        return Type("void")
    is_free = part.shape == "any" or any(isinstance(size, str) for size in part.sizes)
    if is_free or len(part.element_types) != 1:
        return None
    return Type(min(part.element_types), part.sizes)
