"""The element types that a function's overloads are to cover."""

import tomllib
from functools import cache
from typing import Any

from hlsl_check.data import read_data
from hlsl_check.reference.signatures import Signature
from hlsl_check.source.overloads.types import NUMBERS


def owed_elements(signature: Signature) -> list[str]:
    """Of its first parameter: those that DXC takes as they are, and does not convert."""
    first = signature.parameters[0]
    # A scalar is an index or a flag, and an atomic's 64-bit types came with a later shader model.
    if first.shape == "scalar" or first.direction == "ref":
        return []
    return [each for each in NUMBERS if each in first.element_types]


def is_left_out_by_llvm(function: str, element: str) -> bool:
    return element in _differences().get(function, {}).get("without", ())


@cache
def _differences() -> dict[str, Any]:
    return tomllib.loads(read_data("differences.toml"))
