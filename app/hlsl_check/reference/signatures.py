"""The types that DXC accepts for each function, in a form that overloads can be compared with."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

from hlsl_check.reference.facts import shipped_facts

SIGNATURES_FILE = "signatures.json"


class Parameter(NamedTuple):
    """A parameter or a result."""

    # Empty for the result.
    name: str
    # As DXC spells it, without sizes: `any_float`, `RayDesc`.
    type_name: str
    # `any` is a scalar, a vector or a matrix. DXC takes a scalar for a vector of a free size, too.
    shape: Literal["scalar", "vector", "matrix", "any", "object", "variadic", "void"]
    # Of bool, int16_t, uint16_t, int, uint, int64_t, uint64_t, half, float, double, int8_t4_packed
    # and uint8_t4_packed. The minimum-precision types are left out. Empty for an object.
    element_types: frozenset[str]
    # Whether DXC converts an argument of another element type, rather than refuse it.
    converts: bool
    # A vector's length, or a matrix's rows and columns. A name stands for a free size, which is
    # the same wherever the signature has that name.
    sizes: tuple[int | str, ...]
    # Indices into `Signature.parameters`: the first one that this must agree with.
    same_element_as: int | None
    same_shape_as: int | None
    # `ref` is the destination of an atomic operation. The result's is `out`.
    direction: Literal["in", "out", "inout", "ref"]


class Signature(NamedTuple):
    result: Parameter
    parameters: tuple[Parameter, ...]


@cache
def signatures_of(name: str) -> tuple[Signature, ...]:
    """In the order of `Function.signatures`; none for a name that DXC does not have."""
    return tuple(
        Signature(_parameter(row["result"]), tuple(map(_parameter, row["parameters"])))
        for row in shipped_facts(SIGNATURES_FILE)["signatures"]
        if row["function"] == name
    )


def _parameter(row: Mapping[str, Any]) -> Parameter:
    type_set = shipped_facts(SIGNATURES_FILE)["type_sets"].get(row["type"], {})
    return Parameter(
        name=row.get("name", ""),
        type_name=row["type"],
        shape=row["shape"],
        element_types=frozenset(type_set.get("elements", ())),
        converts=type_set.get("converts", False),
        sizes=tuple(row.get("sizes", ())),
        same_element_as=row.get("same_element_as"),
        same_shape_as=row.get("same_shape_as"),
        direction=row["direction"],
    )


def parameter_counts(function: str) -> set[int]:
    return {len(signature.parameters) for signature in signatures_of(function)}
