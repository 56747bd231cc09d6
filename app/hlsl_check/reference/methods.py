"""The methods of HLSL's built-in types and the `vk::` functions, with what DXC makes of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

from hlsl_check.reference.facts import shipped_facts
from hlsl_check.reference.functions import function_from_row
from hlsl_check.reference.model import Function, ShaderModel
from hlsl_check.reference.spirv_functions import SpirvFunction, spirv_function_from_row

METHODS_FILE = "methods.json"
OVERLOADS_FILE = "method_overloads.json"
SPIRV_METHODS_FILE = "spirv_methods.json"

SUBSCRIPT = "operator[]"
# Its functions are listed with the methods, as if it were a type.
VULKAN_NAMESPACE = "vk"


class MethodParameter(NamedTuple):
    """A parameter or a result."""

    # Empty for the result, and `...` for any further arguments.
    name: str
    # The result's is `out`.
    direction: Literal["in", "out", "inout"]
    # The scalar types that DXC takes unconverted, spelt as in `signatures.Parameter`. Empty for an
    # object, for void, and where a template argument decides.
    elements: frozenset[str]
    # 1 for a scalar, or a vector's length. None if it is free, or the type is neither.
    size: int | None
    # Such as `SamplerState`, or `void`.
    object_types: frozenset[str]


class MethodOverload(NamedTuple):
    result: MethodParameter
    parameters: tuple[MethodParameter, ...]
    shader_model: ShaderModel


@cache
def methods() -> Mapping[str, Function]:
    """By `Type::Method`, in the order of category, type and method."""
    return {
        name: function_from_row(name, category, row)
        for name, category, row in _rows_for_each_type(METHODS_FILE)
    }


@cache
def method_types() -> Mapping[str, str]:
    """Their whole names, by those without a namespace: `dx::HitObject` for `HitObject`."""
    names = (name for name in shipped_facts(METHODS_FILE)["types"] if name != VULKAN_NAMESPACE)
    return {name.rpartition("::")[2]: name for name in names}


@cache
def spirv_methods() -> Mapping[str, SpirvFunction]:
    """It lacks the methods for which DXC emits a formula, a plain access chain, or nothing."""
    rows = _rows_for_each_type(SPIRV_METHODS_FILE)
    return {name: spirv_function_from_row(row) for name, _, row in rows}


def method_overloads(name: str) -> tuple[MethodOverload, ...]:
    """In the order of `Function.signatures`; none for a name that DXC does not have."""
    return tuple(
        MethodOverload(
            result=_parameter("", "out", *row["result"]),
            parameters=tuple(_parameter(*each) for each in row["parameters"]),
            shader_model=tuple(row["shader_model"]),
        )
        for row in _rows_of(name, OVERLOADS_FILE)
    )


def needs_derivatives(name: str) -> bool:
    """Whether it computes derivatives implicitly, from the other lanes of its quad."""
    return any(row.get("derivatives", False) for row in _rows_of(name, METHODS_FILE))


def _parameter(name: str, direction: Any, type_name: str, *sizes: Any) -> MethodParameter:
    accepted = shipped_facts(OVERLOADS_FILE)["types"].get(type_name, {})
    if "elements" in accepted and not sizes:
        sizes = (1,)
    return MethodParameter(
        name=name,
        direction=direction,
        elements=frozenset(accepted.get("elements", ())),
        size=sizes[0] if len(sizes) == 1 and isinstance(sizes[0], int) else None,
        object_types=frozenset(accepted.get("objects", ())),
    )


def _rows_of(name: str, file: str) -> list[Any]:
    type_name, _, method = name.rpartition("::")
    return [row for row in _rows_by_type(file).get(type_name, ()) if row["name"] == method]


def _rows_for_each_type(file: str) -> Iterator[tuple[str, str, Any]]:
    """Each method's full name, category and row."""
    for type_name, facts in shipped_facts(METHODS_FILE)["types"].items():
        for row in _rows_by_type(file)[type_name]:
            yield f"{type_name}::{row['name']}", facts["category"], row


@cache
def _rows_by_type(file: str) -> Mapping[str, list[Any]]:
    """A type that has a twin, as the rasterizer-ordered ones do, shares the twin's rows."""
    rows = defaultdict(list)
    for row in shipped_facts(file)["methods"]:
        rows[row["type"]].append(row)
    types = shipped_facts(METHODS_FILE)["types"]
    return {name: rows[facts.get("twin", name)] for name, facts in types.items()}
